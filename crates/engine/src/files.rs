//! Reads a project's files by paths that the repository chose.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

/// The error for a path that a link leads out of the project.
pub const OUTSIDE: io::ErrorKind = io::ErrorKind::CrossesDevices;
/// Larger source files are generated ones.
const MAX_TEXT_BYTES: u64 = 4 << 20;

/// The real place of `path`, if that is in the project. `root` is a real place itself.
pub fn inside(root: &Path, path: &str) -> io::Result<PathBuf> {
    if !Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
        return Err(io::ErrorKind::NotFound.into());
    }
    let real = dunce::canonicalize(root.join(path))?;
    if real.starts_with(root) { Ok(real) } else { Err(OUTSIDE.into()) }
}

pub fn read_text(root: &Path, path: &str) -> Option<String> {
    let file = inside(root, path).ok()?;
    // Opening anything but a plain file could block.
    file.metadata().ok().filter(|found| found.is_file() && found.len() <= MAX_TEXT_BYTES)?;
    Some(encoding_rs::UTF_8.decode(&fs::read(file).ok()?).0.into_owned())
}

/// `path` as the index would spell it.
pub fn relative(root: &Path, path: &Path) -> Option<String> {
    let parts = path.strip_prefix(root).ok()?.iter().map(|part| part.to_str());
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}

/// A submodule also has a `.git` file, but only a worktree's points to a folder with a `commondir`.
pub fn is_worktree(folder: &Path) -> bool {
    let pointer = read_text(folder, ".git").unwrap_or_default();
    pointer
        .strip_prefix("gitdir:")
        .is_some_and(|git_dir| folder.join(git_dir.trim()).join("commondir").is_file())
}

#[cfg(test)]
mod tests {
    use super::*;
    use testing::Scratch;

    #[test]
    fn a_submodule_is_not_a_worktree() {
        let scratch = Scratch::new();
        scratch.write("sub/.git", "gitdir: ../.git/modules/sub\n");
        scratch.write(".git/modules/sub/HEAD", "");
        assert!(!is_worktree(&scratch.path.join("sub")));
        scratch.write(".git/modules/sub/commondir", "../..");
        assert!(is_worktree(&scratch.path.join("sub")));
    }
}
