use crate::checks::UnknownPackage;
use crate::language::Import;
use crate::layout::{Layout, Listing, folder, folders_above, inside, join, nearness};

struct Module {
    name: String,
    root: String,
    /// Those that it requires and does not replace, and so takes as they were published.
    published: Vec<String>,
}

struct Modules(Vec<Module>);

fn modules(listing: &Listing) -> Modules {
    let has_workspace = listing.named("go.work").next().is_some();
    let module = |path| {
        let text = listing.read(path)?;
        let name =
            text.lines().find_map(|line| line.trim().strip_prefix("module"))?.split_whitespace().next()?;
        let named_in = |is_replacement: bool| {
            let lines = text.lines().filter(move |it| it.contains("=>") == is_replacement);
            lines.filter_map(|it| it.split_whitespace().find(|it| it.contains('.')))
        };
        let is_published = |it: &&str| !has_workspace && *it != name && named_in(true).all(|own| own != *it);
        Some(Module {
            name: name.trim_matches('"').to_owned(),
            root: folder(path).to_owned(),
            published: named_in(false).filter(is_published).map(String::from).collect(),
        })
    };
    Modules(listing.named("go.mod").filter_map(module).collect())
}

pub fn import(layout: &Layout, from: &str, name: &str) -> Import {
    let modules = layout.derived(modules);
    let has_code = |path: &String| layout.in_folder(path).any(|file| layout.path(file).ends_with(".go"));
    let own = modules.0.iter().filter(|it| inside(&it.root, from).is_some()).max_by_key(|it| it.root.len());
    let holding = modules.0.iter().filter_map(|Module { name: module, root, .. }| {
        let path = if name == module { root.clone() } else { join(root, inside(module, name)?) };
        Some(((has_code(&path), module.len(), nearness(&join(root, "_"), from)), path, module))
    });
    if let Some(((exists, ..), path, module)) = holding.max() {
        // A workspace that git ignores may still put the project's copy in the published one's place.
        let is_published = own.is_some_and(|it| it.published.contains(module));
        return if exists && !is_published { Import::Folder(path) } else { Import::Lost };
    }
    if let Some(vendored) = modules.0.iter().map(|it| join(&it.root, &join("vendor", name))).find(has_code) {
        return Import::Folder(vendored);
    }
    if is_standard(name) || own.is_some() {
        return Import::Foreign;
    }
    // With no manifest, the project's own path is not known.
    name.match_indices('/')
        .map(|(at, _)| name[at + 1..].to_owned())
        .find(has_code)
        .map_or(Import::Lost, Import::Folder)
}

fn is_standard(name: &str) -> bool {
    !name.split('/').next().unwrap_or_default().contains('.')
}

/// The manifest of a file's module and its checksums, which also have the modules that those need.
fn requirements(layout: &Layout, from: &str) -> Option<(String, String)> {
    let root = folders_above(from).find(|it| layout.find(&join(it, "go.mod")).is_some())?;
    Some((
        root.into(),
        ["go.mod", "go.sum"].iter().filter_map(|it| layout.read_manifest(&join(root, it))).collect(),
    ))
}

pub fn place_of_import(layout: &Layout, from: &str, name: &str) -> Option<String> {
    let (root, requirements) = requirements(layout, from)?;
    let modules = layout.derived(modules);
    let own = &modules.0.iter().find(|it| it.root == root)?.name;
    // Another module may have its path inside this one's.
    let is_required = requirements.split_whitespace().any(|it| it.len() > own.len() && name.starts_with(it));
    Some(join(&root, inside(own, name).filter(|_| !is_required)?))
}

pub fn unknown_package<'a>(layout: &Layout, from: &str, name: &'a str) -> Option<UnknownPackage<'a>> {
    let (_, requirements) = (!is_standard(name)).then(|| requirements(layout, from))??;
    let is_required = requirements.split_whitespace().any(|it| name.starts_with(it.trim_matches('"')));
    // A workspace's modules share what they require.
    (!is_required).then(|| UnknownPackage { name, is_proved: layout.named("go.work").next().is_none() })
}
