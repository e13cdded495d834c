use crate::diagnostics::Fault;
use crate::references::Site;

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    Renamed(String),
    /// To the file at this path.
    MovedTo(String),
    Removed,
    Unexported,
    Private,
    Parameters,
    Required,
    /// A new variant, which some matches lack.
    Unmatched,
    Property,
    Method,
    Async,
    NotAsync,
    Results,
    /// A type no longer has the methods of these interfaces.
    Unimplemented(Vec<String>),
    /// A type that has lost a method is passed for a library's interface, whose methods are not known.
    MayNotImplement,
    /// A module's file is gone.
    Deleted,
    /// Only one of its twins for several builds has got this name.
    InSomeBuilds,
    /// Its file is on disk, and not among what is being committed.
    Unstaged,
    /// A type or a modifier in its head has changed, in a way that we cannot judge.
    Head,
    /// The place is wrong by itself, whatever made it so.
    Fault(Fault),
}

#[derive(Clone, Debug)]
pub struct Break {
    /// `Cart.total`, or the path of a deleted file.
    pub name: String,
    pub cause: Cause,
    /// The changed files that cause it.
    pub origins: Vec<String>,
    /// In the order of their paths and lines.
    pub sites: Vec<Site>,
    /// Further files with a weaker sign: the bare name, or an import from a re-export that is among the sites.
    pub faint_files: Vec<String>,
}

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Alteration {
    Removed,
    Changed,
    Added,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChangedSymbol {
    pub path: String,
    pub name: String,
    /// Of a removed one, in the earlier text.
    pub line: u32,
    pub alteration: Alteration,
}
