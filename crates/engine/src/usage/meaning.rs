//! What a name stands for.

use std::rc::Rc;

use syntax::{Definition, Kind, Source};

use super::sources::File;

/// Tells a symbol from its namesakes, in any version of its file. Overloads share one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub path: String,
    pub owner: Option<String>,
    pub name: String,
}

impl Key {
    pub fn full_name(&self) -> String {
        self.owner.as_ref().map_or_else(|| self.name.clone(), |owner| format!("{owner}.{}", self.name))
    }
}

#[derive(Clone)]
pub struct Symbol {
    pub file: Rc<File>,
    index: usize,
}

impl Symbol {
    pub fn new(file: &Rc<File>, definition: &Definition) -> Self {
        let index = file.source.definitions.partition_point(|other| other.at < definition.at);
        Self { file: file.clone(), index }
    }

    pub fn source(&self) -> &Source {
        &self.file.source
    }

    pub fn definition(&self) -> &Definition {
        &self.file.source.definitions[self.index]
    }

    pub fn key(&self) -> Key {
        let Definition { owner, name, .. } = self.definition();
        Key { path: self.file.path.clone(), owner: owner.clone(), name: name.clone() }
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.definition().kind == kind
    }
}

#[derive(Clone)]
pub enum Meaning {
    Symbol(Symbol),
    /// What it meant before the edit. Now it means nothing.
    Gone(Key),
    /// A file, a folder, or a Java package's folder from its first name on.
    Module(String),
    /// Surely nothing that the project defines at the top of a file or in a type.
    Foreign,
    Unknown,
}

impl Meaning {
    pub fn of(file: &Rc<File>, definition: &Definition) -> Self {
        Self::Symbol(Symbol::new(file, definition))
    }

    pub fn key(&self) -> Option<Key> {
        match self {
            Self::Symbol(symbol) => Some(symbol.key()),
            Self::Gone(key) => Some(key.clone()),
            _ => None,
        }
    }

    pub fn symbol(self) -> Option<Symbol> {
        if let Self::Symbol(symbol) = self { Some(symbol) } else { None }
    }

    /// The first that exists, or else the first that did.
    pub fn first_of(candidates: impl Iterator<Item = Self>) -> Option<Self> {
        let mut gone = None;
        for candidate in candidates {
            match candidate {
                Self::Symbol(_) | Self::Module(_) => return Some(candidate),
                Self::Gone(_) => gone = gone.or(Some(candidate)),
                Self::Foreign | Self::Unknown => {}
            }
        }
        gone
    }
}
