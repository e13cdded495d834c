use std::ops::Range;

use crate::tokens::{LOOK_AHEAD, Tokens};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Function,
    Method,
    Constructor,
    /// A class, struct, enum or namespace.
    Class,
    /// An interface or trait.
    Interface,
    Alias,
    /// A variable or constant of the file.
    Value,
    Field,
}

/// Its numbers are positions of tokens.
#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    pub kind: Kind,
    /// The type that it is a member of.
    pub owner: Option<String>,
    /// Its name.
    pub at: usize,
    pub extent: Range<usize>,
    /// The bracket that opens its parameters.
    pub parameters: Option<usize>,
    /// What a type extends or implements. For a Rust method, the trait that it implements.
    pub bases: Vec<usize>,
    /// It is inside a function, so no other file can name it.
    pub is_local: bool,
    pub is_exported: bool,
    pub is_default: bool,
    /// It says that a supertype has it too.
    pub is_override: bool,
    /// Its first parameter is the object that it is called on.
    pub has_receiver: bool,
}

impl Definition {
    pub(super) fn new(tokens: &Tokens, kind: Kind, at: usize, end: usize) -> Self {
        Self {
            name: tokens.at(at).into(),
            kind,
            owner: None,
            at,
            extent: at..end.max(at + 1),
            parameters: None,
            bases: Vec::new(),
            is_local: false,
            is_exported: true,
            is_default: false,
            is_override: false,
            has_receiver: false,
        }
    }

    pub(super) fn member_of(self, owner: &Self) -> Self {
        Self { owner: Some(owner.name.clone()), is_local: owner.is_local, ..self }
    }

    pub fn is_callable(&self) -> bool {
        matches!(self.kind, Kind::Function | Kind::Method | Kind::Constructor)
    }

    pub fn is_type(&self) -> bool {
        matches!(self.kind, Kind::Class | Kind::Interface)
    }

    /// With its owner, as in `Cart.total`.
    pub fn full_name(&self) -> String {
        self.owner.as_ref().map_or_else(|| self.name.clone(), |owner| format!("{owner}.{}", self.name))
    }
}

/// Reads a class's header from after its name: the supertypes, and the bracket that opens its body.
pub(super) fn class_header(tokens: &Tokens, from: usize) -> Option<(Vec<usize>, usize)> {
    let mut bases = Vec::new();
    let mut is_listing = false;
    let mut at = from;
    for _ in 0..LOOK_AHEAD {
        match tokens.at(at) {
            "{" => return Some((bases, at)),
            "" | ";" | "=" | ")" | "}" | ":" => break,
            "extends" | "implements" => is_listing = true,
            "permits" => is_listing = false,
            _ if is_listing && tokens.is_word(at) && tokens.after(at) != "." => bases.push(at),
            _ => {}
        }
        at = tokens.skip_angles(at).max(tokens.skip(at));
    }
    None
}
