//! Whether a manifest, a virtual environment or Python itself has a package.

use super::imports::STANDARD_MODULES;
use crate::checks::UnknownPackage;
use crate::layout::{Layout, Listing, extension, file_name, folders_above, join, stem};
use crate::words::is_among;

/// They come with Python, its installer or every type checker, though the list of its standard modules lacks them.
const ALWAYS_THERE: &str = "antigravity idlelib lib2to3 pip pkg_resources setuptools test this turtledemo \
    typing_extensions wheel";
const MANIFESTS: &str = "pyproject.toml setup.py setup.cfg Pipfile Pipfile.lock tox.ini noxfile.py uv.lock poetry.lock \
    pdm.lock pixi.toml pylock.toml environment.yml environment.yaml";

/// The manifests' text. A package is often imported by a part of its name, in any case.
struct Declared(String);

fn declared(listing: &Listing) -> Declared {
    let is_manifest = |path: &&str| {
        is_among(MANIFESTS, file_name(path))
            || (path.contains("requirements") && is_among("txt in", extension(path)))
    };
    Declared(plain(
        &listing.all_paths().filter(is_manifest).filter_map(|it| listing.read(it)).collect::<String>(),
    ))
}

fn plain(text: &str) -> String {
    text.to_lowercase().replace('-', "_")
}

/// A manifest need not name a package as it is imported, so only an environment in the project is proof.
pub fn unknown_package<'a>(layout: &Layout, from: &str, import: &'a str) -> Option<UnknownPackage<'a>> {
    let name = import.split('.').next().filter(|it| it.starts_with(char::is_alphabetic))?;
    if is_among(STANDARD_MODULES, name) || is_among(ALWAYS_THERE, name) {
        return None;
    }
    let (declared, wanted) = (layout.derived(declared), plain(name));
    if declared.0.contains(&wanted)
        || layout.all_paths().flat_map(|it| it.split('/')).any(|it| stem(it) == name)
    {
        return None;
    }
    let environments = folders_above(from).flat_map(|it| [".venv", "venv"].map(|name| join(it, name)));
    let installed: Vec<_> = environments.flat_map(|it| installed_in(layout, &it)).collect();
    let has_packages = !installed.is_empty() || !declared.0.is_empty();
    let is_unknown = has_packages && !installed.iter().any(|it| plain(it).contains(&wanted));
    is_unknown.then_some(UnknownPackage { name, is_proved: !installed.is_empty() })
}

fn installed_in(layout: &Layout, environment: &str) -> Vec<String> {
    let versions = layout.names_on_disk(&join(environment, "lib")).unwrap_or_default();
    let folders = versions.iter().map(|it| format!("lib/{it}")).chain(["Lib".to_owned()]);
    folders
        .flat_map(|it| layout.names_on_disk(&format!("{environment}/{it}/site-packages")))
        .flatten()
        .collect()
}
