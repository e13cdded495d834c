//! Decides what each entry is, and how much of it to give.

use super::entry::{lines_in, split_path};
use super::found::{Excerpt, Found, Shape, Shown};
use super::names::{Candidate, Indexed, meant};
use super::neighbours::{calls, files_of_rare, users};
use super::page::Page;
use super::text::matches;
use crate::coverage::{Coverage, Gap};
use crate::files::Pace;
use crate::languages::is_parsed;
use crate::languages::other::is_source;
use crate::layout::{FileId, inside};
use crate::project::Workspace;
use crate::references::{Defined, Query, definitions_in};
use crate::resolve::Resolver;
use crate::threads::with_deep_stack;

/// Namesakes with more lines than this between them get a line each.
const MAX_LINES_OF_NAMESAKES: u32 = 120;
const MAX_NAMESAKES: usize = 8;
const MATCHES: usize = 40;
/// Beside a near miss, which is likelier to be what was meant.
const FEW_MATCHES: usize = 5;
const MAX_FILES_OF_A_FOLDER: usize = 40;
const NAMED_FILES: usize = 10;

pub struct Wishes<'a> {
    pub is_brief: bool,
    /// The workspace holds only the files that are named, so users cannot be told and nothing else is looked for.
    pub is_narrow: bool,
    pub indexed: Indexed<'a>,
}

struct Finder<'a> {
    r: &'a Resolver<'a>,
    wishes: &'a Wishes<'a>,
    coverage: Coverage,
}

pub fn show(workspace: &Workspace, entries: &[String], wishes: &Wishes) -> Shown {
    with_deep_stack(|| {
        let r = &Resolver::new(workspace);
        // One name's files are too few to keep the threads busy.
        let names = entries.iter().filter(|_| !wishes.is_brief).filter_map(|entry| Query::parse(entry));
        let mut files: Vec<_> = names.flat_map(|it| files_of_rare(r, &it.name)).flatten().collect();
        files.sort_unstable();
        files.dedup();
        workspace.prepare(&files);
        let mut finder = Finder { r, wishes, coverage: Coverage::default() };
        let (mut found, named): (Vec<_>, Vec<_>) = entries.iter().map(|entry| finder.find(entry)).unzip();
        for (at, found) in found.iter_mut().enumerate() {
            finder.add_definitions(found, at, &named);
        }
        let mut coverage = finder.coverage;
        coverage.is_cut_short |= workspace.pace() == Pace::Stop;
        Shown { found, coverage }
    })
}

/// The likeliest definitions of a name or, if the flag is set, of a name that is nearly it.
pub fn definitions_meant(workspace: &Workspace, query: &Query, indexed: Indexed) -> (Vec<Defined>, bool) {
    with_deep_stack(|| {
        let (mut named, is_near_miss) =
            meant(&Resolver::new(workspace), query, indexed, &mut Coverage::default());
        named.retain(|it| !it.is_attribute || query.owner.is_some());
        let best = named.first().map(|it| it.rank);
        (named.into_iter().filter(|it| Some(it.rank) == best).map(|it| it.defined).collect(), is_near_miss)
    })
}

fn as_folder(path: &str) -> &str {
    path.trim_start_matches("./").trim_end_matches('/')
}

fn refusal(problem: String) -> Found {
    Found { problem: Some(problem), ..Found::default() }
}

impl Finder<'_> {
    fn find(&mut self, entry: &str) -> (Found, Vec<Candidate>) {
        let (r, (path, rest)) = (self.r, split_path(entry));
        let lines = lines_in(rest);
        match &self.files_named(path)[..] {
            _ if !rest.is_empty() && lines.is_none() => {}
            [] if rest.is_empty() && path.contains('/') && r.layout().is_folder(as_folder(path)) => {
                return (self.of_folder(as_folder(path)), Vec::new());
            }
            [] => {}
            [file] => return (self.of_file(*file, lines), Vec::new()),
            files => {
                let names: Vec<_> = files.iter().take(NAMED_FILES).map(|&file| r.path(file)).collect();
                return (
                    refusal(format!(
                        "{} files are named so. Choose one, such as {}.",
                        files.len(),
                        names.join(", ")
                    )),
                    Vec::new(),
                );
            }
        }
        let query = Query::parse(entry);
        let (mut named, is_near_miss) = query
            .as_ref()
            .map(|query| meant(r, query, self.wishes.indexed, &mut self.coverage))
            .unwrap_or_default();
        let is_bare = query.as_ref().is_some_and(|it| it.owner.is_none() && it.path.is_none());
        if is_bare && named.iter().all(|it| it.is_attribute) {
            named.clear();
        }
        if (named.is_empty() || is_near_miss) && !entry.is_empty() && r.layout().is_folder(as_folder(entry)) {
            return (self.of_folder(as_folder(entry)), Vec::new());
        }
        let mut found = Found { is_near_miss: is_near_miss && !named.is_empty(), ..Found::default() };
        if !self.wishes.is_narrow && (named.is_empty() || is_near_miss) {
            let text = query
                .as_ref()
                .filter(|it| is_bare || named.is_empty() && it.path.is_some())
                .map_or(entry, |it| &it.name);
            found.matches = matches(
                r.workspace,
                text,
                if named.is_empty() { MATCHES } else { FEW_MATCHES },
                !named.is_empty(),
                &mut self.coverage,
            );
            self.name_holders(&mut found);
        }
        self.coverage.merge(r.workspace.unsearched());
        (found, named)
    }

    /// By its whole path, or by the end of it.
    fn files_named(&self, path: &str) -> Vec<FileId> {
        let layout = self.r.layout();
        let ending = format!("/{}", path.trim_start_matches("./"));
        match layout.find(&ending[1..]) {
            _ if !path.contains(['.', '/']) => Vec::new(),
            Some(file) => vec![file],
            None => layout.under("").filter(|&file| self.r.path(file).ends_with(&ending)).collect(),
        }
    }

    fn with_page<T>(&self, file: FileId, cut: impl FnOnce(&Page) -> T) -> Result<T, Option<Gap>> {
        let path = self.r.path(file);
        Ok(match self.r.parsed(file) {
            Some(outline) => {
                cut(&Page::new(path, outline.source(), Some(outline), definitions_in(path, outline)))
            }
            None => cut(&Page::new(path, &self.r.workspace.read(file)?, None, (self.wishes.indexed)(path))),
        })
    }

    fn of_file(&self, file: FileId, lines: Option<(u32, Option<u32>)>) -> Found {
        let cut = |page: &Page| match lines {
            None => Ok(page.overview()),
            Some((from, to)) if to.map_or(from, |to| to.min(from)) > page.length() => {
                Err(format!("The file ends at line {}.", page.length()))
            }
            Some((line, None)) => Ok(page.around(line.max(1))),
            Some((from, Some(to))) => {
                Ok(page.range(from.min(to).max(1)..=from.max(to).clamp(1, page.length())))
            }
        };
        match self.with_page(file, cut) {
            Ok(Ok(excerpt)) => Found { excerpts: vec![excerpt], ..Found::default() },
            Ok(Err(problem)) => refusal(problem),
            Err(Some(Gap::Unreadable)) => refusal("It cannot be read.".into()),
            Err(_) => refusal("It is binary or too large, so it is not shown.".into()),
        }
    }

    /// The outlines of its own source files, and the names of all else that it holds.
    fn of_folder(&self, path: &str) -> Found {
        let layout = self.r.layout();
        let sources =
            layout.in_folder(path).filter(|&it| is_source(layout.path(it)) || is_parsed(layout.path(it)));
        let files: Vec<_> = sources.take(MAX_FILES_OF_A_FOLDER).collect();
        self.r.workspace.prepare(&files);
        let outlines = files.iter().filter_map(|&it| self.with_page(it, |page| page.overview()).ok());
        let excerpts: Vec<_> = outlines.filter(|it| it.shape == Shape::FileOutline).collect();
        let others = layout
            .under(path)
            .map(|it| layout.path(it))
            .filter(|&it| excerpts.iter().all(|own| own.path != it));
        let mut also_holds: Vec<String> =
            others.filter_map(|it| inside(path, it)?.split_inclusive('/').next()).map(String::from).collect();
        also_holds.dedup();
        Found { excerpts, also_holds, ..Found::default() }
    }

    fn name_holders(&self, found: &mut Found) {
        let sites = &mut found.matches.sites;
        let files: Vec<_> = sites
            .chunk_by(|a, b| a.path == b.path)
            .filter_map(|it| self.r.layout().find(&it[0].path))
            .collect();
        self.r.workspace.prepare(&files);
        for sites in sites.chunk_by_mut(|a, b| a.path == b.path) {
            let Some(file) = self.r.layout().find(&sites[0].path) else { continue };
            let _ = self.with_page(file, |page| {
                sites
                    .iter_mut()
                    .for_each(|site| site.within = page.holder_of(site.line).map(|it| it.full_name()));
            });
        }
    }

    /// `all` has the definitions of each entry, and this one's are `at` there.
    fn add_definitions(&self, found: &mut Found, at: usize, all: &[Vec<Candidate>]) {
        let (named, r) = (&all[at], self.r);
        let count = if self.wishes.is_brief {
            named.iter().take(MAX_NAMESAKES).take_while(|it| it.rank == named[0].rank).count()
        } else {
            how_many(named)
        };
        let (shown, listed) = named.split_at(count);
        let is_overload = |it: &Candidate| {
            shown.iter().any(|one| (one.file, &one.defined.owner) == (it.file, &it.defined.owner))
        };
        let listed = listed.iter().filter(|it| !(self.wishes.is_brief && is_overload(it)));
        found.listed = listed.map(|it| it.defined.clone()).collect();
        for it in shown {
            let cut = |page: &Page| {
                if self.wishes.is_brief {
                    let others = all.iter().enumerate().filter(|other| other.0 != at);
                    let lines = others.flat_map(|(_, callees)| calls(r, page, it, callees));
                    let place = it.defined.first_line..=it.defined.last_line;
                    return vec![page.excerpt(it.defined.full_name(), place, Shape::Calls, page.rows(lines))];
                }
                let is_only = shown.iter().filter(|other| other.rank == it.rank).count() == 1
                    && it.rank == shown[0].rank;
                let users = if is_only && !self.wishes.is_narrow { users(r, it) } else { (Vec::new(), 0) };
                let methods = it.defined.kind.has_members().then(|| page.methods_of(&it.defined)).flatten();
                std::iter::once(Excerpt { users, ..page.definition(&it.defined) }).chain(methods).collect()
            };
            match self.with_page(it.file, cut) {
                Ok(excerpts) => found.excerpts.extend(excerpts),
                Err(_) => found.listed.push(it.defined.clone()),
            }
        }
    }
}

/// All if they are short, or else those of the best rank if they are short or are overloads of one another.
fn how_many(named: &[Candidate]) -> usize {
    let is_short = |some: &[Candidate]| {
        let lines: u32 = some.iter().map(|it| it.defined.last_line - it.defined.first_line + 1).sum();
        some.len() <= MAX_NAMESAKES && lines <= MAX_LINES_OF_NAMESAKES
    };
    let best = named.chunk_by(|a, b| a.rank == b.rank).next().unwrap_or_default();
    let is_one_thing =
        best.iter().all(|it| it.file == best[0].file && it.defined.owner == best[0].defined.owner);
    match () {
        () if is_short(named) => named.len(),
        () if is_short(best) || is_one_thing => best.len(),
        () => 0,
    }
}
