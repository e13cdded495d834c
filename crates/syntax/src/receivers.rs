//! What the text says of the object that a method is called on.

use crate::language::Language;
use crate::outline::{Definition, Kind};
use crate::source::Source;
use crate::tokens::LOOK_AHEAD;

/// Types that lend their methods to what they hold, or that may be left out.
const WRAPPERS: [&str; 13] = [
    "Optional", "Type", "type", "Final", "Promise", "Readonly", "Box", "Arc", "Rc", "Option", "Result",
    "Pin", "Cow",
];

/// Its numbers are positions of names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// `this` or `self`, at this place.
    Own(usize),
    /// `super`, at this place.
    Inherited(usize),
    /// It has the type of this name.
    Typed(usize),
    /// This name's value or, if it is called, its result. The name is no local variable.
    Named(usize),
    /// A Python parameter with no type.
    Parameter(usize),
    /// A string, a number or a list.
    Builtin,
    Unknown,
}

impl Source {
    /// What stands before the `.` before `at`.
    pub fn receiver_of(&self, at: usize) -> Value {
        self.value_ending_at(at.wrapping_sub(2), 0)
    }

    fn value_ending_at(&self, last: usize, depth: usize) -> Value {
        const DEEPEST: usize = 8;
        let tokens = &self.tokens;
        let open = tokens.partner(last);
        let name = self.name_before(open);
        let within = |last| self.value_ending_at(last, depth + 1);
        match tokens.at(last) {
            _ if depth > DEEPEST => Value::Unknown,
            "this" | "self" | "cls" | "Self" => Value::Own(last),
            "super" => Value::Inherited(last),
            "!" | "?" => within(last.wrapping_sub(1)),
            ">" if self.language() == Language::Rust => {
                self.name_before(last + 1).map_or(Value::Unknown, Value::Named)
            }
            ")" | "}" => match name {
                Some(name) if tokens.at(name) == "super" => Value::Inherited(name),
                Some(name)
                    if matches!(tokens.at(name), "unwrap" | "expect" | "clone")
                        && self.language() == Language::Rust =>
                {
                    within(name.wrapping_sub(2))
                }
                Some(name) if tokens.at(name) == "Self" => Value::Own(name),
                Some(name) if !matches!(tokens.at(name), "return" | "await") => Value::Named(name),
                _ if tokens.at(last) == ")" && tokens.at(last.wrapping_sub(2)) == "as" => {
                    self.written_type(last - 1)
                }
                _ if tokens.at(last) == ")" && matches!(tokens.after(open), "await" | "new" | "&" | "*") => {
                    within(last - 1)
                }
                _ => Value::Unknown,
            },
            "]" if name.is_none() && !matches!(tokens.before(open), ")" | "]") => Value::Builtin,
            _ if tokens.is_literal(last) && !self.is_qualified(last) => Value::Builtin,
            _ if !tokens.is_word(last) => Value::Unknown,
            "await" if self.is_qualified(last) => within(last.wrapping_sub(2)),
            _ if self.is_qualified(last) => Value::Named(last),
            variable => {
                let declarations = self.declarations(variable);
                let earlier = &declarations[..declarations.partition_point(|(at, _)| *at < last)];
                match earlier.iter().rev().take(LOOK_AHEAD).find(|(_, scope)| scope.contains(&last)) {
                    Some((declared, _)) => self.declared_value(*declared, depth + 1),
                    None => Value::Named(last),
                }
            }
        }
    }

    /// The name before a bracket, and before any type arguments.
    fn name_before(&self, open: usize) -> Option<usize> {
        let tokens = &self.tokens;
        let mut at = open;
        if tokens.before(open) == ">" {
            at = (open.saturating_sub(LOOK_AHEAD / 10)..open)
                .find(|start| tokens.at(*start) == "<" && tokens.skip_angles(*start) == open)?;
            at -= usize::from(tokens.before(at) == "::");
        }
        at.checked_sub(1).filter(|name| tokens.is_word(*name))
    }

    /// What the variable, parameter or field that is declared at `name` holds.
    fn declared_value(&self, name: usize, depth: usize) -> Value {
        let tokens = &self.tokens;
        let next = name + 1 + usize::from(matches!(tokens.after(name), "?" | "!"));
        match (self.language(), tokens.at(next)) {
            (Language::Java, _) if tokens.before(name) != "var" => {
                self.name_before(name).map_or(Value::Unknown, Value::Typed)
            }
            // It takes a later one of several results.
            (Language::Go, "=" | ":=" | ",") if tokens.before(name) == "," => Value::Unknown,
            (Language::Go, "=" | ":=" | ",") | (_, "=") => {
                let first = tokens
                    .siblings(next)
                    .take(4)
                    .find(|at| matches!(tokens.at(*at), "=" | ":="))
                    .map_or(tokens.len(), |at| at + 1);
                self.expression_value(first, depth)
            }
            (Language::Go, _) => self.written_type(next),
            (_, ":") => self.written_type(next + 1),
            (Language::Python, "," | ")") if tokens.parent(name).is_some() => Value::Parameter(name),
            _ => Value::Unknown,
        }
    }

    fn expression_value(&self, first: usize, depth: usize) -> Value {
        let tokens = &self.tokens;
        let ends = |at: &usize| {
            *at > first
                && (matches!(tokens.at(*at), ";" | ",") || (tokens.begins_line(*at) && tokens.at(*at) != "."))
        };
        let parts: Vec<_> = tokens.siblings(first).take(LOOK_AHEAD).take_while(|at| !ends(at)).collect();
        let has_choice = parts
            .iter()
            .any(|at| matches!(tokens.at(*at), "if" | "match" | "||" | "or" | ":" | "=>" | "+" | "range"));
        match parts.last() {
            Some(last) if tokens.before(*last) == "as" => self.written_type(*last),
            Some(last) if !has_choice => self.value_ending_at(tokens.partner(*last), depth),
            _ => Value::Unknown,
        }
    }

    fn written_type(&self, mut at: usize) -> Value {
        let tokens = &self.tokens;
        for _ in 0..LOOK_AHEAD {
            let name = tokens.path_end(at);
            let after = tokens.skip_angles(name + 1);
            match tokens.at(name) {
                "&" | "*" | "mut" | "dyn" | "impl" | "(" => at += 1,
                "Self" | "this" => return Value::Own(name),
                "any" | "unknown" | "Any" | "object" => break,
                "[" | "map" => return Value::Builtin,
                lifetime if lifetime.starts_with('\'') && self.language() == Language::Rust => at += 1,
                wrapper if WRAPPERS.contains(&wrapper) && matches!(tokens.after(name), "<" | "[") => {
                    at = name + 2
                }
                _ if tokens.at(after) == "[" && tokens.after(after) == "]" => return Value::Builtin,
                _ if matches!(tokens.at(after), "|" | "&")
                    && !matches!(tokens.after(after), "None" | "null" | "undefined") =>
                {
                    break;
                }
                _ if tokens.is_word(name) => return Value::Typed(name),
                _ => break,
            }
        }
        Value::Unknown
    }

    /// What a function returns, or a variable or a field holds.
    pub fn value_of(&self, definition: &Definition) -> Value {
        let tokens = &self.tokens;
        if !definition.is_callable() {
            return match definition.kind {
                Kind::Alias => self.written_type(tokens.skip_angles(definition.at + 1) + 1),
                _ => self.declared_value(definition.at, 0),
            };
        }
        let after = tokens.skip(definition.parameters.unwrap_or(definition.at + 1));
        match (self.language(), tokens.at(after)) {
            (Language::Java, _) => self.name_before(definition.at).map_or(Value::Unknown, Value::Typed),
            (Language::Go, _) if !tokens.begins_line(after) => {
                let is_named = tokens.at(after) == "("
                    && tokens.is_word(after + 1)
                    && !matches!(tokens.at(after + 2), "," | "." | ")");
                self.written_type(after + if is_named { 2 } else { 0 })
            }
            (Language::Script, ":") | (_, "->") => self.written_type(after + 1),
            (Language::Script | Language::Python, _) => {
                let mut results =
                    definition.extent.clone().filter(|at| matches!(tokens.at(*at), "return" | "yield"));
                let only = results.next().filter(|_| results.next().is_none());
                only.map_or(Value::Unknown, |keyword| self.expression_value(keyword + 1, 0))
            }
            _ => Value::Unknown,
        }
    }

    /// What a class's code puts in `this.name`, or takes for it in its constructor.
    pub fn assigned_field(&self, class: &Definition, name: &str) -> Value {
        let tokens = &self.tokens;
        let is_assignment = |at: &usize| {
            let is_own =
                matches!(tokens.at(at.wrapping_sub(2)), "this" | "self") && tokens.before(*at) == ".";
            let is_parameter = matches!(tokens.before(*at), "private" | "protected" | "public" | "readonly");
            class.extent.contains(at) && (is_own || is_parameter) && matches!(tokens.after(*at), "=" | ":")
        };
        let values = tokens.occurrences(name).filter(is_assignment).map(|at| self.declared_value(at, 0));
        values.into_iter().find(|value| *value != Value::Unknown).unwrap_or(Value::Unknown)
    }
}
