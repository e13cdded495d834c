//! Reads a project's files by paths that the repository chose.

use std::path::{Component, Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use percent_encoding::percent_decode_str;

/// The error for a path that a link leads out of the project.
pub const OUTSIDE: io::ErrorKind = io::ErrorKind::CrossesDevices;
/// The coarsest clock of any file system. Two writes within it can leave a file's times the same.
pub const CLOCK_STEP: Duration = Duration::from_secs(2);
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

/// Whether `path` is a plain file with no link on the way.
pub fn is_plain(root: &Path, path: &str) -> bool {
    inside(root, path).is_ok_and(|real| real == root.join(path) && real.is_file())
}

pub fn read_text(root: &Path, path: &str) -> Option<String> {
    let file = inside(root, path).ok()?;
    // Opening anything but a plain file could block.
    file.symlink_metadata().ok().filter(|found| found.is_file() && found.len() <= MAX_TEXT_BYTES)?;
    Some(encoding_rs::UTF_8.decode(&fs::read(file).ok()?).0.into_owned())
}

/// A file of a project as the model's own tools take it, which start from the session's folder.
pub fn as_seen_from(folder: &Path, root: &Path, path: &str) -> String {
    text::one_line(&path_from(folder, root, path))
}

/// As [`as_seen_from`], for a program: nothing in it is replaced.
pub fn path_from(folder: &Path, root: &Path, path: &str) -> String {
    let file = root.join(path);
    let climb = |inner: &str| format!("{}{path}", "../".repeat(inner.split('/').count()));
    let seen = relative(folder, &file).or_else(|| relative(root, folder).as_deref().map(climb));
    seen.unwrap_or_else(|| file.to_string_lossy().into())
}

/// `path` as the index would spell it.
pub fn relative(root: &Path, path: &Path) -> Option<String> {
    let parts = path.strip_prefix(root).ok()?.iter().map(|part| part.to_str());
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}

/// A form in which two spellings of one path are equal. It does not look at the disk, so it never changes.
pub fn comparable(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            _ if cfg!(windows) => plain.push(part.as_os_str().to_ascii_lowercase()),
            _ => plain.push(part),
        }
    }
    plain
}

/// The path in a `file://` URL, which pi's tools take as they do a path.
pub fn path_in_url(url: &str) -> Option<PathBuf> {
    let path = url.strip_prefix("file://")?;
    let path = percent_decode_str(path.strip_prefix("localhost").unwrap_or(path)).decode_utf8().ok()?;
    let is_drive = cfg!(windows) && path.get(2..3) == Some(":");
    Some(path[usize::from(is_drive)..].into())
}

/// The top of the checkout that `folder` is in.
pub fn checkout_around(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}

/// A submodule also has a `.git` file, but only a worktree's points to a folder with a `commondir`.
pub fn is_worktree(folder: &Path) -> bool {
    let pointer = read_text(folder, ".git").unwrap_or_default();
    pointer
        .strip_prefix("gitdir:")
        .is_some_and(|git_dir| folder.join(git_dir.trim()).join("commondir").is_file())
}

/// The checkout that a worktree was made from. Only one that lists the worktree as its own counts.
pub fn main_checkout(worktree: &Path) -> Option<PathBuf> {
    let git_dir =
        dunce::canonicalize(worktree.join(read_text(worktree, ".git")?.strip_prefix("gitdir:")?.trim()))
            .ok()?;
    let listed = dunce::canonicalize(git_dir.join(read_text(&git_dir, "gitdir")?.trim())).ok()?;
    let shared = git_dir.parent().filter(|folder| folder.ends_with(".git/worktrees"))?;
    shared.ancestors().nth(2).filter(|_| listed == worktree.join(".git")).map(PathBuf::from)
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
