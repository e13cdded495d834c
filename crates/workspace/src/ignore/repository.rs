//! What a repository's own folder says: its configuration, and the files that it tracks.

use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use gix_config::file::{Metadata, includes, init};
use gix_config::path::interpolate;
use gix_discover::path::{from_gitdir_file, from_plain_file_relative_to_file};
use system::Environment;

use crate::stamp::hash;

/// No real configuration or list of patterns is larger.
const MAX_SETTINGS_BYTES: u64 = 16 << 20;
/// A damaged index can claim any number of entries, and a failed allocation would end pi.
const MAX_INDEX_ALLOCATION: usize = 1 << 30;

pub struct Repository {
    /// `.git`, or the folder that a worktree's or a submodule's `.git` file points to.
    pub git_dir: PathBuf,
    /// The folder that all worktrees of a repository share.
    pub common_dir: PathBuf,
    pub excludes_file: Option<PathBuf>,
    pub ignores_case: bool,
    object_hash: gix_hash::Kind,
}

/// The paths in a repository's index, from its top.
#[derive(Default)]
pub struct Tracked {
    /// Sorted.
    paths: Vec<Box<str>>,
    pub fingerprint: u64,
    pub is_unreadable: bool,
}

impl Repository {
    /// The repository whose top is `folder`, if it is one.
    pub fn at(folder: &Path, environment: &Environment) -> Option<Self> {
        let dot_git = folder.join(".git");
        let git_dir = if dot_git.is_file() { from_gitdir_file(&dot_git).ok()? } else { dot_git };
        let git_dir = dunce::canonicalize(git_dir).ok().filter(|it| it.is_dir())?;
        let pointer = Some(git_dir.join("commondir")).filter(|it| it.is_file());
        let common_dir = pointer.and_then(|it| from_plain_file_relative_to_file(&it)?.ok());
        let common_dir = common_dir.unwrap_or_else(|| git_dir.clone());

        let home = environment.get("HOME").map(PathBuf::from).or_else(|| environment.home());
        let user_folder = environment.get("XDG_CONFIG_HOME").map(PathBuf::from);
        let user_folder =
            user_folder.or_else(|| Some(home.as_ref()?.join(".config"))).map(|it| it.join("git"));
        let system_file = environment.get("GIT_CONFIG_NOSYSTEM").is_none_or(|it| matches!(it, "0" | "false"));
        let system_file =
            system_file.then(|| environment.get("GIT_CONFIG_SYSTEM").unwrap_or("/etc/gitconfig").into());
        let user_files = match environment.get("GIT_CONFIG_GLOBAL") {
            Some(file) => [None, Some(file.into())],
            None => [
                user_folder.as_ref().map(|it| it.join("config")),
                home.as_ref().map(|it| it.join(".gitconfig")),
            ],
        };
        let own_files = [common_dir.join("config"), git_dir.join("config.worktree")];
        let files = system_file.into_iter().chain(user_files.into_iter().flatten()).chain(own_files);

        let paths = interpolate::Context { home_dir: home.as_deref(), ..Default::default() };
        let config = read_configuration(files, &git_dir, paths);
        let excludes_file = match config.path("core.excludesFile") {
            Some(file) => file.interpolate(paths).ok().map(|it| folder.join(it)),
            None => user_folder.map(|it| it.join("ignore")),
        };
        let is_sha256 = config.string("extensions.objectFormat").is_some_and(|it| it == "sha256");
        Some(Self {
            excludes_file,
            ignores_case: config.boolean("core.ignoreCase").is_ok_and(|it| it == Some(true)),
            object_hash: if is_sha256 { gix_hash::Kind::Sha256 } else { gix_hash::Kind::Sha1 },
            git_dir,
            common_dir,
        })
    }

    pub fn index_file(&self) -> PathBuf {
        self.git_dir.join("index")
    }

    /// `file` is the repository's own index, or the one that git has made for a commit.
    pub fn read_index(&self, file: &Path) -> Option<gix_index::File> {
        let options = gix_index::decode::Options {
            thread_limit: Some(1),
            alloc_limit_bytes: Some(MAX_INDEX_ALLOCATION),
            ..Default::default()
        };
        // Opening anything but a plain file could block.
        file.is_file().then(|| gix_index::File::at(file, self.object_hash, true, options).ok())?
    }

    pub fn tracked(&self) -> Tracked {
        let Some(index) = self.read_index(&self.index_file()) else {
            return Tracked { is_unreadable: self.index_file().exists(), ..Tracked::default() };
        };
        let paths: Vec<_> = index.entries().iter().map(|it| it.path(&index).to_str_lossy().into()).collect();
        Tracked { fingerprint: hash(&paths), paths, is_unreadable: false }
    }
}

impl Tracked {
    /// Whether it has the file or the submodule at `path`, or anything in the folder there.
    pub fn has(&self, path: &str) -> bool {
        let first_from = |start: &str| self.paths.get(self.paths.partition_point(|it| **it < *start));
        let folder = format!("{path}/");
        first_from(path).is_some_and(|it| **it == *path)
            || first_from(&folder).is_some_and(|it| it.starts_with(&folder))
    }
}

/// Later files override earlier ones.
fn read_configuration(
    files: impl Iterator<Item = PathBuf>,
    git_dir: &Path,
    paths: interpolate::Context,
) -> gix_config::File {
    let head = read_settings(&git_dir.join("HEAD")).unwrap_or_default();
    let branch =
        head.strip_prefix(b"ref:").and_then(|it| gix_ref::FullName::try_from(it.trim().as_bstr()).ok());
    let conditions = includes::conditional::Context {
        git_dir: Some(git_dir),
        branch_name: branch.as_ref().map(AsRef::as_ref),
    };
    let options = init::Options {
        includes: includes::Options::follow(paths, conditions),
        lossy: true,
        ignore_io_errors: true,
    };
    let mut all = gix_config::File::default();
    for file in files {
        let Some(mut bytes) = read_settings(&file) else { continue };
        let origin = Metadata::from(gix_config::Source::Local).at(file);
        if let Ok(mut config) = gix_config::File::from_bytes_owned(&mut bytes, origin, Default::default()) {
            // An include that cannot be followed must not cost the file its own settings.
            let _ = config.resolve_includes(options);
            let _ = all.append(config);
        }
    }
    all
}

pub fn read_settings(file: &Path) -> Option<Vec<u8>> {
    // Opening anything but a plain file could block.
    file.metadata().ok().filter(|it| it.is_file() && it.len() <= MAX_SETTINGS_BYTES)?;
    fs::read(file).ok()
}
