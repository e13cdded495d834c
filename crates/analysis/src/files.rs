/// The project, as the analysis sees it. Paths are relative, with `/` between their parts.
pub trait Files: Send + Sync {
    fn paths(&self) -> Vec<String>;

    /// Prose, which only a search for text reads.
    fn documents(&self) -> Vec<String>;

    /// Something that changes whenever the file does. `None` if that cannot be promised.
    fn stamp(&self, path: &str) -> Option<u64>;

    fn read(&self, path: &str) -> Result<String, Unread>;

    /// Asked often. It never goes back.
    fn pace(&self) -> Pace;
}

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Pace {
    Go,
    /// Time is nearly up: what remains is only searched as text.
    Hurry,
    Stop,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Unread {
    /// Gone, or not text: it holds no code.
    NoText,
    TooLarge,
    Failed,
}
