use crate::layout::FileId;
use crate::outline::Expr;

/// What is wrong with a name. Each has the words that the reader needs to mend it.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub enum Fault {
    /// Nothing defines or imports it.
    Undefined {
        nearest: Option<String>,
    },
    /// As `Undefined`, and another file defines it, or imports it from a library.
    NotImported {
        home: Option<String>,
    },
    /// It is read before any path has bound it.
    Unbound,
    /// An import leads to no file.
    NoModule,
    /// As `NoModule`, of a library that nothing supplies.
    UnknownPackage {
        package: String,
    },
    /// A module or a type lacks it.
    NoMember {
        owner: String,
        nearest: Option<String>,
    },
    /// Nothing defines a member of this name, and its object seems to be of the class. Only its proof finds that.
    Invented {
        object: String,
        class: String,
        nearest: Option<String>,
    },
    TooFewArguments {
        missing: Vec<String>,
    },
    TooManyArguments,
    UnknownKeyword {
        keyword: String,
        nearest: Option<String>,
    },
    /// A literal of the type lacks these.
    MissingFields {
        missing: Vec<String>,
    },
    /// It is defined before, at this place.
    Duplicate {
        first: String,
    },
    /// Another file of its folder says that it is of this package.
    OtherPackage {
        package: String,
        file: String,
    },
    /// Its import leads back to one that asks a half-loaded module for a name that it has not defined yet.
    /// It is certain if that happens whichever of the modules is imported first.
    Cycle {
        module: String,
        wanted: String,
        is_certain: bool,
    },
    /// It leads to this file, which imports the importer's package.
    PackageCycle {
        through: String,
    },
}

impl Fault {
    pub fn is_of_a_call(&self) -> bool {
        matches!(self, Self::TooFewArguments { .. } | Self::TooManyArguments | Self::UnknownKeyword { .. })
    }
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub file: FileId,
    pub at: u32,
    pub name: String,
    pub fault: Fault,
    /// The name, the member or the callee.
    pub mention: Option<Expr>,
}

impl Diagnostic {
    /// It leaves out the place, and any other place that its fault names, so it survives shifted lines and moved code.
    pub fn identity(&self) -> (String, Fault) {
        let fault = match &self.fault {
            Fault::NoMember { owner, .. } => Fault::NoMember { owner: owner.clone(), nearest: None },
            Fault::Duplicate { .. } => Fault::Duplicate { first: String::new() },
            Fault::PackageCycle { .. } => Fault::PackageCycle { through: String::new() },
            other => other.clone(),
        };
        (self.name.clone(), fault)
    }
}
