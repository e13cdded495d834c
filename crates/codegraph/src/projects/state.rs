//! The one state of a project, from which the tools, the guidance, the footer, status and doctor all derive.

use std::path::Path;

use text::{count, display_path};

#[derive(Clone, Debug, PartialEq)]
pub enum State {
    None,
    Empty,
    Damaged,
    Unwritable(&'static str),
    /// The index is above the folder, but leaves it out.
    NotCovering,
    /// The folder is in a git worktree, and the index is of the checkout around it.
    OtherCheckout,
    /// With no sync under way, it is an empty index that the next call will fill.
    Syncing {
        files: usize,
        is_under_way: bool,
    },
    Ready,
}

impl State {
    pub fn is_usable(&self) -> bool {
        matches!(self, Self::Syncing { .. } | Self::Ready)
    }

    /// For the footer.
    pub fn in_brief(&self) -> String {
        match self {
            Self::None => "no index".into(),
            Self::Empty => "index empty".into(),
            Self::Damaged => "index damaged".into(),
            Self::Unwritable(_) => "index unwritable".into(),
            Self::NotCovering => "folder not covered".into(),
            Self::OtherCheckout => "worktree has no index".into(),
            Self::Syncing { files, is_under_way: true } => format!("syncing {}", count(*files, "file")),
            Self::Syncing { files, is_under_way: false } => format!("{} to sync", count(*files, "file")),
            Self::Ready => "ready".into(),
        }
    }

    /// The cause and the remedy, unless the state is a usable one.
    pub fn problem(&self, root: &Path, folder: &Path) -> Option<String> {
        let root = display_path(root);
        let folder = display_path(folder);
        Some(match self {
            Self::None => format!("{folder} has no CodeGraph index. /codegraph init builds one."),
            Self::Empty => format!(
                "The index of {root} is empty: there is no code in a language that codegraph reads, or .gitignore \
                 hides it. /codegraph init builds it again, and says which."
            ),
            Self::Damaged => format!("The index of {root} is damaged. /codegraph init builds it again."),
            Self::Unwritable(reason) => format!(
                "codegraph must write in the index of {root} even to answer, but {reason}. Mend that, or work in a \
                 copy that can be written."
            ),
            Self::NotCovering => format!(
                "The index of {root} does not cover {folder}, which that project ignores. /codegraph init there \
                 gives it an index of its own."
            ),
            Self::OtherCheckout => {
                format!(
                    "{folder} is a git worktree with no index of its own. /codegraph init there builds one."
                )
            }
            Self::Syncing { .. } | Self::Ready => return None,
        })
    }
}
