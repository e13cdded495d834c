//! The tree of modules, by the compiler's conventions and Cargo's manifests.

use toml::{Table, Value};

use crate::language::Import;
use crate::layout::{Layout, Listing, file_name, folder, folders_above, inside, join, resolve, stem};
use crate::words::{has_word, is_among};

struct Package {
    folder: String,
    name: String,
    library_name: String,
    library: String,
    /// The roots that the manifest names.
    targets: Vec<String>,
    /// The name in code, and the package's own.
    dependencies: Vec<(String, String)>,
}

struct Packages(Vec<Package>);

fn packages(listing: &Listing) -> Packages {
    let read = |path| {
        let manifest: Table = listing.read(path)?.parse().ok()?;
        let text = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();
        let name = text("package", "name").unwrap_or_default();
        let platforms = manifest.get("target").and_then(Value::as_table).into_iter().flat_map(Table::values);
        let holders =
            platforms.chain(manifest.get("workspace")).filter_map(Value::as_table).chain([&manifest]);
        let lists = holders.flat_map(|it| {
            ["dependencies", "dev-dependencies", "build-dependencies"].map(|list| it.get(list))
        });
        let dependencies = lists.flatten().filter_map(Value::as_table).flatten().map(|(name, entry)| {
            (name.replace('-', "_"), entry.get("package").and_then(Value::as_str).unwrap_or(name).to_owned())
        });
        let targets = ["bin", "test", "example", "bench"]
            .into_iter()
            .filter_map(|it| manifest.get(it)?.as_array())
            .flatten();
        Some(Package {
            folder: folder(path).into(),
            name: name.into(),
            library_name: text("lib", "name").unwrap_or(name).replace('-', "_"),
            library: resolve(folder(path), text("lib", "path").unwrap_or("src/lib.rs"))?,
            targets: targets.filter_map(|it| resolve(folder(path), it.get("path")?.as_str()?)).collect(),
            dependencies: dependencies.collect(),
        })
    };
    Packages(listing.named("Cargo.toml").filter_map(read).collect())
}

fn is_root(layout: &Layout, path: &str) -> bool {
    let packages = layout.derived(packages);
    let is_target_folder = |package: &Package| {
        inside(&package.folder, folder(path)).is_some_and(|it| is_among("tests examples benches src/bin", it))
    };
    is_among("lib.rs main.rs", file_name(path))
        || packages.0.iter().any(|it| {
            it.library == path
                || join(&it.folder, "build.rs") == path
                || it.targets.iter().any(|it| it == path)
                || is_target_folder(it)
        })
}

/// Where its child modules are.
fn own_folder(layout: &Layout, path: &str) -> String {
    if stem(path) == "mod" || is_root(layout, path) {
        folder(path).into()
    } else {
        join(folder(path), stem(path))
    }
}

/// The file that declares it as a module.
fn parent(layout: &Layout, path: &str) -> Option<String> {
    let (holder, name) = if stem(path) == "mod" {
        (folder(folder(path)), file_name(folder(path)))
    } else {
        (folder(path), stem(path))
    };
    let usual =
        [join(holder, "mod.rs"), format!("{holder}.rs"), join(holder, "lib.rs"), join(holder, "main.rs")];
    let roots = layout
        .in_folder(holder)
        .map(|file| layout.path(file).to_owned())
        .filter(|it| it.ends_with(".rs") && is_root(layout, it));
    let declares = |text: String| text.lines().any(|line| has_word(line, "mod") && has_word(line, name));
    usual
        .into_iter()
        .chain(roots)
        .find(|candidate| candidate != path && layout.read(candidate).is_some_and(declares))
}

fn root(layout: &Layout, path: &str) -> Option<String> {
    let mut path = path.to_owned();
    for _ in 0..64 {
        if is_root(layout, &path) {
            return Some(path);
        }
        let Some(above) = parent(layout, &path) else { break };
        path = above;
    }
    // A module that a `#[path]` or a macro declares is most likely its package's library's.
    let packages = layout.derived(packages);
    let package = folders_above(&path).find_map(|above| packages.0.iter().find(|it| it.folder == above));
    package.map_or(Some(path.clone()), |it| inside(folder(&it.library), &path).map(|_| it.library.clone()))
}

/// `name` is `self`, `super`, `super 2`, `crate`, `mod a/b` or `path x.rs`, or that of another crate.
pub fn import(layout: &Layout, from: &str, name: &str) -> Import {
    let candidates = match name.split_once(' ') {
        Some(("super", count)) => (0..count.parse().unwrap_or(0))
            .try_fold(from.to_owned(), |path, _| parent(layout, &path))
            .into_iter()
            .collect(),
        Some(("path", relative)) => resolve(folder(from), relative).into_iter().collect(),
        Some((_, child)) => {
            let folders = [own_folder(layout, from), folder(from).into()];
            folders
                .iter()
                .flat_map(|it| [join(it, &format!("{child}.rs")), join(it, &format!("{child}/mod.rs"))])
                .collect()
        }
        None if name == "self" => vec![from.to_owned()],
        None if name == "super" => parent(layout, from).into_iter().collect(),
        None if name == "crate" => root(layout, from).into_iter().collect(),
        None => return dependency(layout, from, name).unwrap_or(Import::Lost),
    };
    candidates.iter().find_map(|path| layout.find(path)).map_or(Import::Lost, Import::File)
}

pub fn dependency(layout: &Layout, from: &str, name: &str) -> Option<Import> {
    if is_among("std core alloc proc_macro", name) {
        return Some(Import::Foreign);
    }
    let packages = layout.derived(packages);
    let above = || folders_above(from).filter_map(|above| packages.0.iter().find(|it| it.folder == above));
    // A workspace's manifest may be the one that renames it.
    let listed: Vec<_> =
        above().flat_map(|it| &it.dependencies).filter(|it| it.0 == name).map(|it| &it.1).collect();
    let own = packages
        .0
        .iter()
        .find(|it| listed.contains(&&it.name))
        .or_else(|| packages.0.iter().find(|it| it.library_name == name));
    match own {
        Some(package) => Some(layout.find(&package.library).map_or(Import::Lost, Import::File)),
        None => (!listed.is_empty()).then_some(Import::Foreign),
    }
}

pub fn is_inside_module(module: &str, user: &str) -> bool {
    let holder = if is_among("mod lib main", stem(module)) {
        folder(module).into()
    } else {
        join(folder(module), stem(module))
    };
    module == user || inside(&holder, user).is_some()
}

pub fn is_test(layout: &Layout, path: &str) -> bool {
    let is_test_file = path.split('/').any(|part| {
        is_among("tests test", stem(part)) || part.ends_with("_tests.rs") || part.ends_with("_test.rs")
    });
    is_test_file && layout.read(path).is_some_and(|text| text.contains("test]") || text.contains("test("))
}
