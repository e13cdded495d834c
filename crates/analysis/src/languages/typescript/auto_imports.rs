//! Projects whose build adds the imports that a script leaves out.

use crate::layout::{Layout, Listing, file_name, folder, inside};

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

pub fn are_added_to(layout: &Layout, path: &str) -> bool {
    layout.derived(folders).0.iter().any(|it| inside(it, path).is_some())
}
