//! Lists of places. No path in them is cut or folded.

use analysis::{Break, Role, Site, Verdict};
use text::{count, one_line};

/// With more lines than this, a file is given by its count.
const LINES_PER_FILE: usize = 12;
/// The others are counted, and named once these are mended.
pub const NAMED_FILES: usize = 40;

/// Each line once, in the order of the files.
pub fn sites_of(breaks: &[Break], verdict: Verdict) -> Vec<&Site> {
    let mut sites: Vec<_> =
        breaks.iter().flat_map(|it| &it.sites).filter(|site| site.verdict == verdict).collect();
    sites.sort_by_key(|site| (&site.path, site.line));
    sites.dedup_by_key(|site| (&site.path, site.line));
    sites
}

pub fn files_of<'a>(sites: &[&'a Site]) -> Vec<&'a String> {
    sites.chunk_by(|a, b| a.path == b.path).map(|it| &it[0].path).collect()
}

/// Those that a list of the breaks' sure places names.
pub fn named_files(breaks: &[Break]) -> impl Iterator<Item = &String> {
    files_of(&sites_of(breaks, Verdict::Sure)).into_iter().take(NAMED_FILES)
}

/// A line for each.
pub fn with_texts(sites: &[&Site]) -> String {
    sites.iter().map(|site| format!("\n{}:{}: {}", site.path, site.line, one_line(&site.text))).collect()
}

/// As `a.ts:1, :4; b.ts (16 calls) and 3 more files`.
pub fn with_lines(sites: &[&Site], most_files: usize) -> String {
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
    let mut files = sites.chunk_by(|a, b| a.path == b.path);
    let list = files.by_ref().take(most_files).map(file).collect::<Vec<_>>().join("; ");
    match files.count() {
        0 => list,
        rest => format!("{list} and {}", count(rest, "more file")),
    }
}
