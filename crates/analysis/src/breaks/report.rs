use crate::references::Site;

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    Renamed(String),
    Removed,
    Unexported,
    Private,
    Parameters,
    Required,
    Async,
    NotAsync,
    Results,
    /// A type no longer has the methods of these interfaces.
    Unimplemented(Vec<String>),
    /// A module's file is gone.
    Deleted,
}

#[derive(Clone, Debug)]
pub struct Break {
    /// `Cart.total`, or the path of a deleted file.
    pub name: String,
    pub cause: Cause,
    /// In the order of their paths and lines.
    pub sites: Vec<Site>,
    /// Further places that have the name, but no other sign of meaning this symbol.
    pub faint_places: usize,
}
