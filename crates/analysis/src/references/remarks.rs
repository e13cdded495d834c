//! Where comments, doctests and documents name a symbol. No program breaks there, but a rename must go there too.

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::hit::{Hit, Role, Verdict};
use super::sites::Site;
use crate::coverage::{Coverage, Gap};
use crate::files::Pace;
use crate::languages::other::{is_history, is_style};
use crate::layout::FileId;
use crate::outline::Region;
use crate::resolve::Resolver;
use crate::span::Lines;
use crate::threads::in_parallel;
use crate::vocabulary::Key;
use crate::words::{has_word, occurrences};

/// Chooses among the places of a name in a file's text. A document has no id.
pub type Choose<'a> = &'a dyn Fn(Option<FileId>, &str, &str, &mut Vec<u32>);

/// One for each line, in the order of their paths. `hits` are listed already.
pub fn remarks(r: &Resolver, name: &str, hits: &[Hit], choose: Choose, coverage: &mut Coverage) -> Vec<Site> {
    let listed: FxHashSet<_> = hits.iter().map(|it| (it.file, it.at)).collect();
    let mut sites = Vec::new();
    let mut add = |file, path: &str, text: &str, mut places: Vec<u32>| {
        choose(file, path, text, &mut places);
        if !places.is_empty() {
            let lines = Lines::of(text);
            places.dedup_by_key(|at| lines.number(*at));
            sites.extend(
                places.iter().map(|&at| Site::new(path, text, &lines, at, Verdict::Possible, Role::InRemark)),
            );
        }
    };
    for file in r.files_with(Key::name(name)).into_iter().filter(|&it| r.workspace.is_parsed(it)) {
        let outline = r.outline(file);
        let is_remark =
            |&at: &u32| outline.region_at(at) == Some(Region::Comment) && !listed.contains(&(file, at));
        add(
            Some(file),
            r.path(file),
            outline.source(),
            occurrences(outline.source(), name).filter(is_remark).collect(),
        );
    }
    for (path, text) in documents_with(r, name, coverage) {
        add(None, &path, &text, occurrences(&text, name).collect());
    }
    sites.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    sites
}

fn documents_with(r: &Resolver, name: &str, coverage: &mut Coverage) -> Vec<(String, String)> {
    let (workspace, found, unread) = (r.workspace, Mutex::new(Vec::new()), Mutex::new(Coverage::default()));
    let mut paths = workspace.documents();
    paths.retain(|path| !is_history(path) && !is_style(path));
    in_parallel(&paths, |path| {
        let read = if workspace.pace() == Pace::Stop {
            Err(Some(Gap::NotSearched))
        } else {
            workspace.read_path(path)
        };
        match read {
            Ok(text) if has_word(&text, name) => found.lock().push((path.clone(), text)),
            Err(Some(gap)) => unread.lock().add(gap, path),
            _ => {}
        }
    });
    coverage.merge(unread.into_inner());
    found.into_inner()
}
