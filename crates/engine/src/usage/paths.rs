//! Paths as the index spells them. A folder ends with `/`, and the root is empty.

pub fn folder_of(path: &str) -> &str {
    &path[..path.trim_end_matches('/').rfind('/').map_or(0, |slash| slash + 1)]
}

/// From the nearest up to the root.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder_of(path)), |folder| (!folder.is_empty()).then(|| folder_of(folder)))
}

/// The name up to its first dot.
pub fn stem(path: &str) -> &str {
    let name = &path[folder_of(path).len()..];
    name.split(['.', '/']).next().unwrap_or(name)
}

/// Whether the file stands for its folder.
pub fn is_front(path: &str) -> bool {
    matches!(stem(path), "index" | "__init__" | "mod" | "lib" | "main")
}

/// What other files call it.
pub fn module_name(path: &str) -> &str {
    if is_front(path) { stem(folder_of(path)) } else { stem(path) }
}

/// With no `/` at its end. `None` if it leaves the project.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

pub fn as_folder(path: &str) -> String {
    if path.is_empty() { String::new() } else { format!("{path}/") }
}
