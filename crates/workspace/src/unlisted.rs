//! What an import may lead to though no listing has it: a link, a file that is no code, or one that a build writes.

use std::fs;
use std::path::Path;

use analysis::is_code;
use system::{Environment, files};

use crate::ignore::is_withheld;

/// As [`analysis::Files::may_have_unlisted`]. Only names are looked at, and nothing is read.
pub fn may_be_at(root: &Path, environment: &Environment, path: &str, extensions: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    let folder = &path[..path.len() - name.len()];
    let is_ignored = |path: &str| is_withheld(root, environment, path);
    let supplies_it = |entry: fs::DirEntry| {
        let own = entry.file_name().to_string_lossy().into_owned();
        let is_named = own.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        match entry.file_type() {
            _ if !is_named && !name.is_empty() => false,
            Ok(kind) if kind.is_symlink() => true,
            // Source that is merely not committed does not count.
            _ if is_code(&own) => is_ignored(&format!("{folder}{own}")),
            kind => is_named && kind.is_ok_and(|it| it.is_file()),
        }
    };
    let place = folder.trim_end_matches('/');
    let entries = files::inside(root, place).ok().and_then(|it| fs::read_dir(it).ok());
    // A pattern such as `*.js`, for the whole project, is about what is compiled from the source, and says nothing of this name.
    let is_built = |it: &str| is_ignored(&format!("{path}.{it}")) && !is_ignored(&format!("_any_.{it}"));
    Path::new(place).ancestors().any(|it| !it.as_os_str().is_empty() && root.join(it).is_symlink())
        || entries.into_iter().flatten().flatten().any(supplies_it)
        || (!name.is_empty()
            && (is_ignored(path) || is_ignored(&format!("{path}/_")) || extensions.split(' ').any(is_built)))
}
