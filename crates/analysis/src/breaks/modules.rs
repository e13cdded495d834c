//! Imports of a file that was deleted or moved.

use super::comparison::Comparison;
use super::report::Cause;
use crate::outline::{Form, Region};
use crate::references::{Hit, Role, Verdict};
use crate::resolve::Value;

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
}
