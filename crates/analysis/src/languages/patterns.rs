//! The patterns by which test runners pick files.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

/// A pattern that is not well formed matches nothing.
pub fn any_of<S: AsRef<str>>(patterns: impl IntoIterator<Item = S>) -> GlobSet {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        if let Ok(glob) =
            GlobBuilder::new(pattern.as_ref()).literal_separator(true).empty_alternates(true).build()
        {
            set.add(glob);
        }
    }
    set.build().unwrap_or_default()
}
