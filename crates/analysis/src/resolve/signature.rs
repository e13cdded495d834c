//! Whether arguments fit parameters, by number and by name.

use super::value::Symbol;
use crate::outline::{Expr, Flags, Form, Outline};

pub struct Signature<'a> {
    pub parameters: Vec<Parameter<'a>>,
    pub flags: Flags,
}

#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub symbol: Symbol,
    pub name: &'a str,
    pub flags: Flags,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misfit {
    TooFew,
    TooMany,
    UnknownKeyword,
}

impl<'a> Signature<'a> {
    pub(super) fn new(parameters: impl Iterator<Item = (Symbol, &'a str, Flags)>, flags: Flags) -> Self {
        Self {
            parameters: parameters.map(|(symbol, name, flags)| Parameter { symbol, name, flags }).collect(),
            flags,
        }
    }

    pub fn positional(&self) -> impl Iterator<Item = &Parameter<'a>> {
        self.parameters.iter().filter(|it| !it.flags.contains(Flags::KEYWORD_ONLY))
    }

    /// How many arguments it needs, and how many parameters it has.
    pub fn counts(&self) -> (usize, usize) {
        let required =
            self.parameters.iter().filter(|it| !it.flags.intersects(Flags::OPTIONAL | Flags::REST));
        (required.count(), self.parameters.len())
    }

    pub fn at(&self, position: usize) -> Option<Symbol> {
        let rest = self.positional().take(position + 1).find(|it| it.flags.contains(Flags::REST));
        rest.or(self.positional().nth(position)).map(|it| it.symbol)
    }

    pub fn named(&self, name: &str) -> Option<Symbol> {
        self.parameters
            .iter()
            .find(|it| it.name == name && !it.flags.intersects(Flags::REST | Flags::POSITIONAL_ONLY))
            .map(|it| it.symbol)
    }

    pub fn takes_any_keyword(&self) -> bool {
        self.parameters.iter().any(|it| it.flags.contains(Flags::REST | Flags::KEYWORD_ONLY))
    }

    pub fn taking(&self, caller: &Outline, argument: Expr, position: usize) -> Option<Symbol> {
        match caller[argument].form {
            Form::Keyword(label, _) => self.named(caller.spelling(label)),
            _ => self.at(position),
        }
    }

    /// `None` if they fit, or if that cannot be told.
    pub fn misfit(&self, caller: &Outline, arguments: &[Expr]) -> Option<Misfit> {
        let mut filled = Vec::new();
        let mut is_spread = false;
        for (position, &argument) in arguments.iter().enumerate() {
            match (caller[argument].form, self.taking(caller, argument, position)) {
                (Form::Spread(_), _) => is_spread = true,
                (Form::Keyword(..), None) if self.takes_any_keyword() => {}
                (Form::Keyword(..), None) => return Some(Misfit::UnknownKeyword),
                (Form::Keyword(..), Some(parameter)) if filled.contains(&parameter) => {
                    return Some(Misfit::TooMany);
                }
                (Form::Keyword(..), Some(parameter)) => filled.push(parameter),
                _ if is_spread => {}
                (_, None) => return Some(Misfit::TooMany),
                (_, Some(parameter)) if filled.last() != Some(&parameter) => filled.push(parameter),
                _ => {}
            }
        }
        let is_missing = |it: &Parameter| {
            !it.flags.intersects(Flags::OPTIONAL | Flags::REST) && !filled.contains(&it.symbol)
        };
        (!is_spread && self.parameters.iter().any(is_missing)).then_some(Misfit::TooFew)
    }
}
