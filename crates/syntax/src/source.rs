//! One file, read.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use crate::imports::{self, Import, Imported};
use crate::language::Language;
use crate::outline::{self, Definition, Kind};
use crate::tokens::Tokens;

/// Where a name is declared as a local variable or a parameter, each with its scope.
pub(crate) type Declarations = Rc<[(usize, Range<usize>)]>;

pub struct Source {
    pub tokens: Tokens,
    pub definitions: Vec<Definition>,
    pub imports: Vec<Import>,
    pub(crate) locals: RefCell<HashMap<String, Declarations>>,
}

impl Source {
    pub fn new(language: Language, text: String) -> Self {
        let tokens = Tokens::new(language, text);
        let imports = imports::imports(&tokens);
        let mut definitions = outline::definitions(&tokens);
        // `const name = require(…)` defines nothing.
        definitions.retain(|it| it.kind != Kind::Value || import_around(&imports, it.at).is_none());
        Self { tokens, definitions, imports, locals: RefCell::default() }
    }

    pub fn language(&self) -> Language {
        self.tokens.language
    }

    /// The definitions that a token is in, from the innermost on.
    pub fn around(&self, at: usize) -> impl Iterator<Item = &Definition> + use<'_> {
        let mut around: Vec<_> = self.definitions.iter().filter(|outer| outer.extent.contains(&at)).collect();
        around.sort_by_key(|outer| Reverse(outer.extent.start));
        around.into_iter()
    }

    /// The definition whose name this token is.
    pub fn defined_at(&self, at: usize) -> Option<&Definition> {
        let found = self.definitions.binary_search_by_key(&at, |definition| definition.at).ok()?;
        self.definitions.get(found)
    }

    pub fn named<'a>(
        &'a self,
        owner: Option<&'a str>,
        name: &'a str,
    ) -> impl Iterator<Item = &'a Definition> {
        self.definitions.iter().filter(move |found| found.name == name && found.owner.as_deref() == owner)
    }

    pub fn top_level<'a>(&'a self, name: &'a str) -> Option<&'a Definition> {
        self.named(None, name).find(|found| !found.is_local)
    }

    pub fn is_in_import(&self, at: usize) -> bool {
        import_around(&self.imports, at).is_some()
    }

    /// The names under which other files can import a definition.
    pub fn exported_names<'a>(&'a self, definition: &'a Definition) -> Vec<&'a str> {
        let is_its = |export: &&Import| {
            export.module.is_empty()
                && matches!(&export.imported, Imported::Name(name) if *name == definition.name)
        };
        let own = if definition.is_default { "default" } else { &definition.name };
        let listed = self.imports.iter().filter(is_its).map(|export| export.alias.as_str());
        definition.is_exported.then_some(own).into_iter().chain(listed).collect()
    }

    /// Each name that the file is meant to give to others: its own, and those that it passes on.
    pub fn exports(&self) -> Vec<&str> {
        let own = self.definitions.iter().filter(|it| it.owner.is_none() && !it.is_local);
        let is_python = self.language() == Language::Python;
        let passed_on =
            self.imports.iter().filter(|import| (import.is_export || is_python) && !import.alias.is_empty());
        own.flat_map(|it| self.exported_names(it))
            .chain(passed_on.map(|import| import.alias.as_str()))
            .collect()
    }

    /// A Go or Java file's package.
    pub fn package(&self) -> String {
        let Some(keyword) = self.tokens.occurrences("package").next() else { return String::new() };
        (keyword + 1..=self.tokens.path_end(keyword + 1)).map(|at| self.tokens.at(at)).collect()
    }

    /// Whether two definitions have the same code after their names. Comments and spacing do not count.
    pub fn has_same_code(&self, own: &Definition, other: &Self, its: &Definition) -> bool {
        let text = |source: &Self, it: &Definition| {
            source.tokens.offset(it.at + 1)..source.tokens.offset(it.extent.end)
        };
        self.tokens.text.get(text(self, own)) == other.tokens.text.get(text(other, its))
            || self.code_of(own).eq(other.code_of(its))
    }

    fn code_of(&self, definition: &Definition) -> impl Iterator<Item = &str> + use<'_> {
        let code = (definition.at + 1..definition.extent.end).filter(|at| {
            let is_docstring = self.tokens.before(*at) == ":" && self.tokens.at(*at).starts_with("\"\"\"");
            !is_docstring && !matches!(self.tokens.at(*at), ";" | ",")
        });
        code.flat_map(|at| self.tokens.at(at).lines())
    }

    /// Where a Rust file's own tests begin, as a position in its text.
    pub fn inline_tests(text: &str) -> Option<usize> {
        let first = text.find("#[test]").or_else(|| text.find("::test]"))?;
        Some(text[..first].rfind("#[cfg(test)]").unwrap_or(first))
    }
}

fn import_around(imports: &[Import], at: usize) -> Option<&Import> {
    imports
        .get(imports.partition_point(|import| import.statement.end <= at))
        .filter(|it| it.statement.contains(&at))
}
