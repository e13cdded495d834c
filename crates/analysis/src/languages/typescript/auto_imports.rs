//! Projects whose build adds the imports that a script leaves out.

use super::LIBRARY;
use super::checks::CHECKS;
use crate::language::Import;
use crate::layout::{Layout, Listing, file_name, folder, inside};
use crate::words::is_among;

/// A framework's settings are in a file that starts so.
const SETTINGS: [&str; 3] = ["nuxt.config.", "nitro.config.", "wxt.config."];
const PLUGIN: &str = "\"unplugin-auto-import\"";

struct Folders(Vec<String>);

fn folders(listing: &Listing) -> Folders {
    let is_sign = |path: &&str| match file_name(path) {
        "package.json" => listing.read(path).is_some_and(|it| it.contains(PLUGIN)),
        name => SETTINGS.iter().any(|it| name.starts_with(it)),
    };
    Folders(listing.all_paths().filter(is_sign).map(|it| folder(it).into()).collect())
}

/// Any name may be imported there, from a place that we cannot tell.
pub fn supplied(layout: &Layout, from: &str, name: &str) -> Option<Import> {
    let is_supplied = layout.derived(folders).0.iter().any(|it| inside(it, from).is_some())
        && !is_among(LIBRARY.builtins, name)
        && !(CHECKS.is_global)(name);
    is_supplied.then_some(Import::Lost)
}
