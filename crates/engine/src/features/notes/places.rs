//! Lists of places, from the most detailed to the shortest.

use analysis::{Role, Site};
use text::{count, one_line};

/// With more lines than this, a file is given by its count.
const LINES_PER_FILE: usize = 3;

/// A line for each.
pub fn with_texts(sites: &[&Site]) -> String {
    sites.iter().map(|site| format!("\n{}:{}: {}", site.path, site.line, one_line(&site.text))).collect()
}

/// As `a.ts:1, :4; b.ts (6 calls)`.
pub fn with_lines(sites: &[&Site]) -> String {
    let file = |sites: &[&Site]| {
        let mut lines: Vec<_> = sites.iter().map(|site| format!(":{}", site.line)).collect();
        lines.dedup();
        let noun = if sites.iter().all(|site| site.role == Role::Call) { "call" } else { "use" };
        if lines.len() > LINES_PER_FILE {
            format!("{} ({})", sites[0].path, count(sites.len(), noun))
        } else {
            format!("{}{}", sites[0].path, lines.join(", "))
        }
    };
    sites.chunk_by(|a, b| a.path == b.path).map(file).collect::<Vec<_>>().join("; ")
}

/// Each path once, with those of one folder together.
pub fn in_folder_order<'a>(paths: impl Iterator<Item = &'a String>) -> Vec<&'a String> {
    let mut paths: Vec<_> = paths.collect();
    paths.sort_by_key(|path| path.rsplit_once('/').unwrap_or(("", path)));
    paths.dedup();
    paths
}

/// As `src/{a.ts, b.ts}; c.ts and 3 more files`.
pub fn by_folder(paths: &[&String], most: usize) -> String {
    let named = &paths[..most.min(paths.len())];
    let parts: Vec<_> =
        named.iter().map(|path| path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))).collect();
    let folder = |files: &[(&str, &str)]| {
        let names: Vec<_> = files.iter().map(|(_, name)| *name).collect();
        match files {
            [(folder, name)] => format!("{folder}{name}"),
            [("", _), ..] => names.join("; "),
            _ => format!("{}{{{}}}", files[0].0, names.join(", ")),
        }
    };
    let list = parts.chunk_by(|a, b| a.0 == b.0).map(folder).collect::<Vec<_>>().join("; ");
    match paths.len() - named.len() {
        0 => list,
        all if named.is_empty() => count(all, "file"),
        rest => format!("{list} and {}", count(rest, "more file")),
    }
}
