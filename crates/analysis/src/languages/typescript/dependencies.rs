//! Whether a manifest, a lock file or `node_modules` has a package that the resolver did not find.

use super::imports::split_package;
use crate::checks::UnknownPackage;
use crate::layout::{Layout, file_name, folder, folders_above, join, stem};
use crate::words::{has_word, is_among};

/// A runtime or an editor supplies these to the code that it runs.
const OF_HOSTS: &str = "atom aws-sdk bun electron k6 meteor pnpapi vscode";
const LOCK_FILES: [&str; 4] = ["package-lock.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock"];

pub fn unknown_package<'a>(layout: &Layout, from: &str, import: &'a str) -> Option<UnknownPackage<'a>> {
    let name = split_package(import).0;
    // Any other character marks an alias, or a bundler's own module.
    let is_package = name.trim_start_matches('@').starts_with(|it: char| it.is_ascii_alphanumeric())
        && name.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || b"@/._-".contains(&it));
    let first = name.split('/').next()?.trim_start_matches('@');
    if !is_package || is_among(OF_HOSTS, name) || nodejs_built_in_modules::is_nodejs_builtin_module(name) {
        return None;
    }
    let manifests: Vec<_> =
        folders_above(from).filter_map(|it| layout.read(&join(it, "package.json"))).collect();
    let may_supply = |above: &str| {
        let installed = join(above, &join("node_modules", name));
        layout.names_on_disk(folder(&installed)).is_none_or(|all| all.iter().any(|it| it == file_name(name)))
            || LOCK_FILES
                .iter()
                .filter_map(|it| layout.read_manifest(&join(above, it)))
                .any(|it| has_word(&it, name))
    };
    let is_unknown = manifests.iter().any(|it| it.contains("ependencies\""))
        && !manifests.iter().any(|it| has_word(it, name))
        && !folders_above(from).any(may_supply)
        && !layout.all_paths().flat_map(|it| it.split('/')).any(|it| stem(it) == first);
    // A framework may supply a whole scope.
    is_unknown.then_some(UnknownPackage { name, is_proved: !name.starts_with('@') })
}
