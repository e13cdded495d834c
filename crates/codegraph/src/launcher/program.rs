//! Which codegraph runs: the one in the settings, else one on PATH, else the one that came with our package.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};

use system::Environment;
use text::one_line;

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Setting,
    Path,
    Dependency,
}

pub fn find(
    command: Option<&str>,
    package: Option<&Path>,
    environment: &Environment,
) -> Result<(PathBuf, Source)> {
    if let Some(command) = command {
        let found = environment.find_program(&environment.expand_home(command));
        return Ok((found.ok_or_else(|| Error::NoSuchCommand(one_line(command)))?, Source::Setting));
    }
    if let Some(found) = environment.find_program(Path::new("codegraph")) {
        return Ok((found, Source::Path));
    }
    let found = package.and_then(|package| among_dependencies(package, environment));
    Ok((found.ok_or(Error::NotInstalled)?, Source::Dependency))
}

/// The platform's own launcher, which has its Node beside it. npm's would need one on PATH, stay as a second
/// process, and download what is missing.
fn among_dependencies(package: &Path, environment: &Environment) -> Option<PathBuf> {
    let (os, arch) = (
        OS.replace("macos", "darwin").replace("windows", "win32"),
        ARCH.replace("x86_64", "x64").replace("aarch64", "arm64"),
    );
    let own = dependency(&dependency(package, "codegraph")?, &format!("codegraph-{os}-{arch}"))?;
    environment.find_program(&own.join("bin").join("codegraph"))
}

/// As Node looks for it. pnpm keeps a package's dependencies beside its real place.
fn dependency(package: &Path, name: &str) -> Option<PathBuf> {
    let place = |folder: &Path| folder.join("node_modules").join("@colbymchenry").join(name);
    dunce::canonicalize(package).ok()?.ancestors().map(place).find(|it| it.is_dir())
}
