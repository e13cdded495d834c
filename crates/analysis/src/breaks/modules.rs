//! Imports of a file that was deleted or moved.

use super::comparison::Comparison;
use super::report::Cause;
use crate::coverage::{Coverage, Gap};
use crate::layout::FileId;
use crate::outline::{Form, Region};
use crate::references::{Hit, Module, Role, Search, Spelling, Verdict};
use crate::resolve::Value;

impl Comparison<'_> {
    pub fn check_importers(&self) {
        let (before, r) = (self.before, self.after);
        let path = r.path(self.file);
        let spellings = (r.language(self.file).spellings)(before.layout(), path);
        let module = Module::of(before, self.file);
        // Strings and manifests name a place, which a file of another extension may have taken.
        let mut hits =
            if module.has_heir(r) { Vec::new() } else { module.uses(before, &mut Coverage::default()) };
        hits.retain(|it| {
            matches!(it.role, Role::InString | Role::Text)
                && it.file != self.file
                && r.layout().exists(it.file)
        });
        hits.retain(|it| {
            r.parsed(it.file).is_none()
                || Spelling::at(r.outline(it.file).source(), it.at, module.name).is_in_whole_string()
        });
        let importers = before.importers(self.file);
        let parsed = self.parsed_in_time(importers.clone());
        // A file that is past the parser's limits may import it wherever it spells its name.
        let unparsed = |files: &mut Vec<FileId>| {
            files.retain(|it| {
                importers.contains(it)
                    && !parsed.contains(it)
                    && r.workspace.outline(*it).is_err_and(|gap| gap == Some(Gap::NotParsed))
            });
        };
        if let Some(name) = spellings.first().filter(|_| parsed.len() < importers.len()) {
            hits.extend(Search::among(r, name, &[], &unparsed).hits);
        }
        // A file that git now ignores has only stopped being tracked, and a build may write it.
        let may_be_built = r.workspace.is_ignored(path);
        for &file in &parsed {
            let outline = r.outline(file);
            for expr in outline.expression_ids() {
                let may_name_it = match outline[expr].form {
                    Form::Module => true,
                    Form::Member(..) | Form::Name(_) => {
                        spellings.iter().any(|it| it == outline.spelling(expr))
                    }
                    _ => false,
                };
                let Some(at) = outline.start_of(expr).filter(|_| may_name_it) else { continue };
                let verdict = match before.value(file, expr) {
                    Value::Module(imported, _)
                        if imported == self.file && !matches!(r.value(file, expr), Value::Module(..)) =>
                    {
                        if may_be_built || outline.region_at(at) == Some(Region::String) {
                            Verdict::Possible
                        } else {
                            Verdict::Sure
                        }
                    }
                    Value::Lost
                        if outline[expr].form == Form::Module
                            && !outline.spelling(expr).starts_with('.')
                            && module.is_at_end_of(outline.spelling(expr)) =>
                    {
                        Verdict::Possible
                    }
                    _ => continue,
                };
                hits.push(Hit::new(file, at, verdict, Role::Import));
            }
        }
        self.report(path.into(), Cause::Deleted, hits, Vec::new());
    }
}
