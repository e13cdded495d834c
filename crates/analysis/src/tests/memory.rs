use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use analysis::{Files, Pace, Unread, is_document};

#[derive(Default)]
pub struct Memory {
    pub files: BTreeMap<String, String>,
    /// Time runs out after so many looks at the clock.
    pub patience: Option<(usize, Pace)>,
    looks: AtomicUsize,
}

impl Memory {
    /// Each file follows a line `-- path --`.
    pub fn of(text: &str) -> Self {
        let mut files: BTreeMap<String, String> = BTreeMap::new();
        let mut path = None;
        for line in text.lines() {
            match line.strip_prefix("-- ").and_then(|it| it.strip_suffix(" --")) {
                Some(next) => _ = files.entry(path.insert(next).to_string()).or_default(),
                None => path
                    .iter()
                    .for_each(|path| *files.entry(path.to_string()).or_default() += &format!("{line}\n")),
            }
        }
        Self { files, ..Self::default() }
    }

    pub fn shared(self) -> Arc<dyn Files> {
        Arc::new(self)
    }
}

impl Files for Memory {
    fn paths(&self) -> Arc<[String]> {
        self.files.keys().cloned().collect()
    }

    fn documents(&self) -> Vec<String> {
        self.files.keys().filter(|path| is_document(path)).cloned().collect()
    }

    fn names_on_disk(&self, folder: &str) -> Option<Vec<String>> {
        let inside = self.files.keys().filter_map(|path| path.strip_prefix(folder)?.strip_prefix('/'));
        Some(inside.filter_map(|rest| rest.split('/').next()).map(String::from).collect())
    }

    fn stamp(&self, _: &str) -> Option<u64> {
        None
    }

    fn read(&self, path: &str) -> Result<String, Unread> {
        match self.files.get(path).ok_or(Unread::NoText)? {
            text if text.starts_with("UNREADABLE") => Err(Unread::Failed),
            text => Ok(text.clone()),
        }
    }

    fn pace(&self) -> Pace {
        let looks = self.looks.fetch_add(1, Ordering::Relaxed);
        self.patience.filter(|it| looks >= it.0).map_or(Pace::Go, |it| it.1)
    }
}

/// The cases of a file, as their names and the rest.
pub fn cases(text: &str) -> Vec<(&str, &str)> {
    let cases: Vec<_> =
        text.trim_start_matches("=== ").split("\n=== ").filter_map(|case| case.split_once('\n')).collect();
    assert!(!cases.is_empty());
    cases
}

/// The values of the lines `key: value` before a case's files.
pub fn stated<'a>(case: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let head = case.lines().take_while(|line| !line.starts_with("-- "));
    head.filter_map(move |line| Some(line.strip_prefix(key)?.strip_prefix(':')?.trim()))
}
