//! What the unit tests share.

#[cfg(unix)]
pub mod daemon;
pub mod index;

use std::fs;
use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};

pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(0x5eed), failure_persistence: None, ..Config::default() }
}

pub struct Scratch {
    pub path: PathBuf,
    _folder: tempfile::TempDir,
}

impl Scratch {
    #[expect(clippy::new_without_default, reason = "it makes a folder")]
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { path: dunce::canonicalize(folder.path()).unwrap(), _folder: folder }
    }

    pub fn write(&self, file: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> PathBuf {
        let file = self.path.join(file);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, bytes).unwrap();
        file
    }

    /// A project whose index holds its one file, `main.ts`.
    pub fn project(&self, name: &str) -> PathBuf {
        let root = self.path.join(name);
        if !root.join(".codegraph").exists() {
            self.write(root.join("main.ts"), "");
            fs::create_dir(root.join(".codegraph")).unwrap();
            index::create(&root);
            index::add_file(&root, "main.ts");
        }
        root
    }
}
