use std::cell::RefCell;

use super::difference::Difference;
use super::report::{Break, Cause};
use crate::coverage::{Coverage, Gap};
use crate::files::Pace;
use crate::language::Habits;
use crate::layout::{FileId, stem};
use crate::outline::{DEFAULT, DefinitionId, Outline, Region, WHOLE};
use crate::references::{Hit, Search, sites};
use crate::resolve::{Resolver, Symbol};

/// One changed file, and the project with each of its versions.
pub struct Comparison<'a> {
    pub file: FileId,
    pub old: &'a Outline,
    pub new: &'a Outline,
    pub before: &'a Resolver<'a>,
    pub after: &'a Resolver<'a>,
    pub difference: &'a Difference<'a>,
    /// Whether a file was changed too, so that its calls may already be meant for the new parameters.
    pub is_rewritten: &'a dyn Fn(&str, &str) -> bool,
    pub breaks: RefCell<Vec<Break>>,
    pub coverage: RefCell<Coverage>,
}

impl Comparison<'_> {
    pub fn symbol(&self, id: DefinitionId) -> Symbol {
        Symbol { file: self.file, id }
    }

    pub fn has(&self, habit: Habits) -> bool {
        self.after.has_habit(self.file, habit)
    }

    pub fn search(
        &self,
        resolver: &Resolver,
        ids: &[DefinitionId],
        is_wanted: &dyn Fn(FileId) -> bool,
    ) -> Vec<Hit> {
        let targets: Vec<_> = ids.iter().map(|&id| self.symbol(id)).collect();
        let choose = |files: &mut Vec<FileId>| files.retain(|&file| is_wanted(file));
        let search = Search::among(resolver, resolver.name(targets[0]), &targets, &choose);
        self.coverage.borrow_mut().merge(search.coverage);
        // A link in a comment is a use, but it breaks no build.
        let is_link = |hit: &Hit| {
            !self.has(Habits::DYNAMIC)
                && hit.mention.is_some()
                && resolver.outline(hit.file).region_at(hit.at) == Some(Region::Comment)
        };
        search.hits.into_iter().filter(|hit| !is_link(hit)).collect()
    }

    /// Those of the files that are of this family and can be parsed in time. The others go into the coverage.
    pub fn parsed_in_time(&self, mut files: Vec<FileId>) -> Vec<FileId> {
        let (r, workspace) = (self.after, self.after.workspace);
        files.retain(|&file| {
            r.language(file).family == r.language(self.file).family && workspace.layout.exists(file)
        });
        workspace.prepare(&files);
        files.retain(|&file| {
            let is_parsed = workspace.is_parsed(file) && r.parsed(file).is_some();
            if !is_parsed {
                let known = (workspace.pace() == Pace::Go).then(|| workspace.outline(file).err().flatten());
                let gap = known.flatten().unwrap_or(Gap::NotSearched);
                self.coverage.borrow_mut().add(gap, r.path(file));
            }
            is_parsed
        });
        files
    }

    /// The hits are places in the files as they are now.
    pub fn report(&self, name: String, cause: Cause, mut hits: Vec<Hit>, mut faint_files: Vec<String>) {
        hits.iter_mut().for_each(|hit| hit.target = 0);
        hits.sort_by_key(|hit| (hit.file, hit.at));
        let sites = sites(self.after, &hits);
        faint_files.sort();
        faint_files.dedup();
        faint_files.retain(|path| sites.binary_search_by(|site| site.path.cmp(path)).is_err());
        if !sites.is_empty() || !faint_files.is_empty() {
            let module = stem(self.after.path(self.file));
            let name = match name.split_once('.') {
                None if matches!(name.as_str(), DEFAULT | WHOLE) => format!("The default export of {module}"),
                Some((DEFAULT | WHOLE, member)) => format!("{module}.{member}"),
                _ => name,
            };
            let origins = vec![self.after.path(self.file).into()];
            self.breaks.borrow_mut().push(Break { name, cause, origins, sites, faint_files });
        }
    }
}
