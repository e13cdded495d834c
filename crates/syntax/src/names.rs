//! What a name is at one place: a variable, a key, or the end of a path.

use std::ops::Range;

use crate::imports;
use crate::language::Language;
use crate::outline::Definition;
use crate::source::{Declarations, Source};
use crate::tokens::{LOOK_AHEAD, Tokens};

impl Source {
    /// Whether something stands before it, as in `a.name` or `a::name`.
    pub fn is_qualified(&self, at: usize) -> bool {
        matches!(self.tokens.before(at), "." | "?." | "::")
    }

    /// The names before it, if there is nothing but names. A loaded module counts as one, in quotes.
    pub fn path_before(&self, at: usize) -> Option<Vec<&str>> {
        let tokens = &self.tokens;
        let mut path = Vec::new();
        let mut part = at;
        while self.is_qualified(part) {
            let outer = part.checked_sub(2).filter(|_| tokens.before(part) == tokens.path_mark())?;
            if !tokens.is_word(outer) {
                let open = tokens.partner(outer);
                let loaded =
                    imports::loaded_at(tokens, open.wrapping_sub(1)).or(imports::loaded_at(tokens, open + 1));
                path.push(tokens.at(loaded.filter(|_| tokens.at(outer) == ")")?.1.wrapping_sub(2)));
                break;
            }
            path.push(tokens.at(outer));
            part = Some(outer).filter(|_| path.len() < LOOK_AHEAD)?;
        }
        path.reverse();
        Some(path)
    }

    /// A Rust path as it would be written at the top of the file.
    pub fn path_from_top(&self, at: usize, path: Vec<&str>) -> String {
        imports::from_top(&self.tokens, at, path)
    }

    /// Whether it only labels a field or an argument.
    pub fn is_label(&self, at: usize) -> bool {
        let tokens = &self.tokens;
        let begins_item =
            matches!(tokens.before(at), "{" | "(" | "," | ";" | "readonly" | "pub") || tokens.begins_line(at);
        let is_in_brackets = tokens.parent(at).is_some();
        match (self.language(), tokens.after(at)) {
            (Language::Python, after) => after == "=" && is_in_brackets,
            (Language::Java, _) => false,
            (_, ":") => begins_item && is_in_brackets && tokens.before(at) != "?",
            (Language::Script, "?") => begins_item && matches!(tokens.at(at + 2), ":" | "("),
            // An attribute of a JSX element, or a method of an object or a type.
            (Language::Script, "=") => {
                tokens.is_word(at.wrapping_sub(1)) || tokens.is_literal(at.wrapping_sub(1))
            }
            (Language::Script, "(") => {
                begins_item && matches!(tokens.at(tokens.skip(at + 1)), "{" | ":") && is_in_brackets
            }
            _ => false,
        }
    }

    /// Whether what stands before a qualified name begins with something that is imported or loaded.
    pub fn may_be_in_module(&self, at: usize) -> bool {
        let is_imported = |first: &&str| {
            first.starts_with(['"', '\'', '`']) || self.imports.iter().any(|import| import.alias == *first)
        };
        self.path_before(at).is_some_and(|path| {
            matches!(self.language(), Language::Rust | Language::Java)
                || path.first().is_some_and(is_imported)
        })
    }

    /// Whether the name is used as no method can be.
    pub fn is_field_access(&self, at: usize) -> bool {
        let (before, after) = (self.tokens.before(at), self.tokens.after(at));
        let may_be_field = before == "." || (self.language() == Language::Java && before != "::");
        self.language().keeps_fields_apart()
            && may_be_field
            && !matches!(after, "(" | "::")
            && !self.is_in_import(at)
    }

    pub fn is_in_arguments(&self, at: usize) -> bool {
        let tokens = &self.tokens;
        tokens.parent(at).is_some_and(|open| tokens.at(open) == "(" && tokens.is_word(open.wrapping_sub(1)))
    }

    /// Whether the call at `at` in `caller` passes the object as its first argument, as `Cart.total(cart)` does.
    pub fn is_handed_receiver(&self, method: &Definition, caller: &Tokens, at: usize) -> bool {
        let takes_self = || method.parameters.is_some_and(|open| self.tokens.after(open) == "self");
        let is_on_class = || {
            caller.before(at) == "."
                && caller.at(at.wrapping_sub(2)).trim_start_matches('_').starts_with(char::is_uppercase)
        };
        method.has_receiver
            && match self.language() {
                Language::Rust => caller.before(at) == "::",
                _ => caller.at(at) == method.name && takes_self() && is_on_class(),
            }
    }

    /// Whether the bare name at `at` is a local variable or a parameter.
    pub fn is_local(&self, at: usize) -> bool {
        let declarations = self.declarations(self.tokens.at(at));
        declarations.iter().any(|(declared, scope)| *declared == at || scope.contains(&at))
    }

    pub(crate) fn declarations(&self, name: &str) -> Declarations {
        let find = || {
            let places =
                self.tokens.occurrences(name).filter(|at| !self.is_qualified(*at) && !self.is_in_import(*at));
            places.filter_map(|at| Some((at, self.scope_declared_at(at)?))).collect()
        };
        self.locals.borrow_mut().entry(name.into()).or_insert_with(find).clone()
    }

    fn scope_declared_at(&self, at: usize) -> Option<Range<usize>> {
        let tokens = &self.tokens;
        let (before, after) = (tokens.before(at), tokens.after(at));
        let function = || self.around(at).find(|outer| outer.is_callable() && outer.at != at);
        let block_end = || {
            let block = tokens.parents(at).find(|open| tokens.at(*open) == "{");
            block.map(|open| tokens.partner(open))
        };
        let begins_item = matches!(before, "(" | "," | "..." | "{" | "[" | "*" | "**" | "mut");
        let list = tokens.parent(at);
        let as_parameter =
            || function().filter(|outer| outer.parameters == list).map(|outer| outer.extent.clone());
        if self.defined_at(at).is_some_and(|defined| defined.is_local && defined.owner.is_none()) {
            return match self.language() {
                Language::Python => function().map(|outer| outer.extent.clone()),
                _ => list.map(|open| tokens.inside(open)),
            };
        }
        match self.language() {
            Language::Script if after == "=>" => Some(at..tokens.statement_end(at)),
            Language::Script if matches!(before, "const" | "let" | "var") => Some(at..block_end()?),
            Language::Script if begins_item => {
                let is_pattern =
                    |open: &usize| matches!(tokens.before(*open), "(" | "," | "[") && tokens.at(*open) != "(";
                let outer = tokens.parents(at).find(|open| !is_pattern(open))?;
                let is_parameters = tokens.at(outer) == "("
                    && (tokens.at(tokens.skip(outer)) == "=>"
                        || matches!(tokens.before(outer), "function" | "catch")
                        || function().is_some_and(|function| function.parameters == Some(outer)));
                if matches!(tokens.before(outer), "const" | "let" | "var") && after != ":" {
                    Some(at..tokens.partner(tokens.parent(outer)?))
                } else {
                    let end = || {
                        function()
                            .filter(|function| function.parameters == Some(outer))
                            .map(|function| function.extent.end)
                    };
                    is_parameters.then(|| outer..end().unwrap_or_else(|| tokens.statement_end(outer)))
                }
            }
            Language::Python if list.is_some() && begins_item => as_parameter(),
            Language::Python
                if matches!(before, "for" | "as" | "lambda")
                    || (tokens.begins_line(at) && list.is_none() && matches!(after, "=" | ":" | ",")) =>
            {
                function().map(|outer| outer.extent.clone())
            }
            Language::Go
                if before == "var" || after == ":=" || (after == "," && tokens.at(at + 3) == ":=") =>
            {
                Some(tokens.statement_end(at + 2).min(at + 4)..block_end()?)
            }
            Language::Go
                if begins_item && before != "*" && (tokens.is_word(at + 1) || matches!(after, "*" | "[")) =>
            {
                let list = list.filter(|open| tokens.at(*open) == "(")?;
                let is_header = tokens.before(list) == "func" || as_parameter().is_some();
                is_header.then(|| list..function().map_or(list, |outer| outer.extent.end))
            }
            Language::Rust if after == ":" && begins_item && tokens.at(list?) == "(" => as_parameter(),
            Language::Rust
                if tokens.at(at).starts_with(char::is_lowercase) && !matches!(after, "(" | "::" | "!") =>
            {
                let is_in_pattern = list.is_some_and(|open| {
                    matches!(tokens.at(tokens.skip(open)), "=" | "=>" | "in") && tokens.at(open) != "["
                });
                if matches!(before, "let" | "mut") {
                    Some(tokens.statement_end(at)..block_end()?)
                } else {
                    (is_in_pattern || before == "for" || before == "|" || after == "|")
                        .then_some(at..block_end()?)
                }
            }
            Language::Java
                if matches!(after, "=" | ";" | "," | ")" | ":")
                    && (tokens.is_word(at.wrapping_sub(1)) || matches!(before, ">" | "]")) =>
            {
                function()
                    .filter(|_| {
                        !matches!(
                            before,
                            "return" | "instanceof" | "throws" | "extends" | "implements" | "case"
                        )
                    })
                    .map(|outer| at..outer.extent.end)
            }
            _ => None,
        }
    }
}
