//! Imports of a file that was deleted or moved, and that file's own.

use rustc_hash::FxHashSet;

use super::comparison::Comparison;
use super::report::Cause;
use crate::layout::FileId;
use crate::outline::{Expr, Form, Outline, Region};
use crate::references::{Hit, Role, Verdict};
use crate::resolve::{Resolver, Value};

impl Comparison<'_> {
    pub fn check_importers(&self) {
        let (before, r) = (self.before, self.after);
        let path = r.path(self.file);
        let spellings = (r.language(self.file).spellings)(before.layout(), path);
        let mut hits = Vec::new();
        for file in self.parsed_in_time(before.importers(self.file)) {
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
                    Value::Module(module, _)
                        if module == self.file && !matches!(r.value(file, expr), Value::Module(..)) =>
                    {
                        if outline.region_at(at) == Some(Region::String) {
                            Verdict::Possible
                        } else {
                            Verdict::Sure
                        }
                    }
                    Value::Lost
                        if outline[expr].form == Form::Module
                            && !outline.spelling(expr).starts_with('.')
                            && spellings
                                .first()
                                .is_some_and(|it| outline.spelling(expr).ends_with(&format!("/{it}"))) =>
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

    /// `heir` is a new file that may be this deleted one in another place.
    pub fn check_imports_of(&self, heir: FileId) {
        let (before, r, outline) = (self.before, self.after, self.after.outline(heir));
        let leads_somewhere = |r: &Resolver, file, import| matches!(r.value(file, import), Value::Module(..));
        let followed: FxHashSet<_> = relative_imports(self.old)
            .filter(|&it| leads_somewhere(before, self.file, it))
            .map(|it| self.old.spelling(it))
            .collect();
        let lost = relative_imports(outline)
            .filter(|&it| followed.contains(outline.spelling(it)) && !leads_somewhere(r, heir, it));
        let hits =
            lost.filter_map(|it| Some(Hit::new(heir, outline.start_of(it)?, Verdict::Sure, Role::Import)));
        self.report(r.path(self.file).into(), Cause::Moved, hits.collect(), Vec::new());
    }
}

fn relative_imports(outline: &Outline) -> impl Iterator<Item = Expr> {
    outline
        .expression_ids()
        .filter(|&it| outline[it].form == Form::Module && outline.spelling(it).starts_with('.'))
}
