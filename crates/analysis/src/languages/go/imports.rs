use crate::language::Import;
use crate::layout::{Layout, Listing, folder, inside, join, nearness};

/// Each module's path and folder.
struct Modules(Vec<(String, String)>);

fn modules(listing: &Listing) -> Modules {
    let module = |path| {
        let text = listing.read(path)?;
        let name =
            text.lines().find_map(|line| line.trim().strip_prefix("module"))?.split_whitespace().next()?;
        Some((name.trim_matches('"').to_owned(), folder(path).to_owned()))
    };
    Modules(listing.named("go.mod").filter_map(module).collect())
}

pub fn import(layout: &Layout, from: &str, name: &str) -> Import {
    let modules = layout.derived(modules);
    let has_code = |path: &String| layout.in_folder(path).any(|file| layout.path(file).ends_with(".go"));
    let holding = modules.0.iter().filter_map(|(module, root)| {
        let path = if name == module { root.clone() } else { join(root, inside(module, name)?) };
        Some(((has_code(&path), module.len(), nearness(&join(root, "_"), from)), path))
    });
    if let Some(((exists, ..), path)) = holding.max() {
        return if exists { Import::Folder(path) } else { Import::Lost };
    }
    if let Some(vendored) = modules.0.iter().map(|it| join(&it.1, &join("vendor", name))).find(has_code) {
        return Import::Folder(vendored);
    }
    let is_standard = !name.split('/').next().unwrap_or_default().contains('.');
    if is_standard || modules.0.iter().any(|it| inside(&it.1, from).is_some()) {
        return Import::Foreign;
    }
    // With no manifest, the project's own path is not known.
    name.match_indices('/')
        .map(|(at, _)| name[at + 1..].to_owned())
        .find(has_code)
        .map_or(Import::Lost, Import::Folder)
}
