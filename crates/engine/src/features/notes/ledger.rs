//! What the model has been told of one tree, and what is still broken there. It reads nothing itself.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use analysis::{Break, Coverage, Gap, Seed, Verdict, has_word};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::changes::{Assessment, Changes, FileChange, best_first};
use crate::code::hash;

/// Past this, the oldest breaks are no longer followed.
const MAX_HELD_BYTES: usize = 16 << 20;
/// Each is compared again whenever a break of its file may have been mended.
const MAX_TEXTS_OF_A_FILE: usize = 4;

#[derive(Default)]
pub struct Ledger {
    /// The earlier texts that the standing breaks are measured from, the oldest first.
    held: Vec<FileChange>,
    standing: Vec<Break>,
    /// Files with a new syntax error. Their last good text is held.
    half_written: BTreeSet<String>,
    /// What the files that the model has changed held before it began.
    originals: FxHashMap<String, Arc<str>>,
    /// Hashes of what is said only once in a prompt.
    said: FxHashSet<u64>,
    /// Files have changed that no step has judged.
    is_stale: bool,
    /// Someone else changed them, so the next step looks at the standing breaks even if it changes nothing.
    wants_review: bool,
}

/// What to assess for a step.
pub struct Brief {
    /// The step's own, then the held ones if it may have mended a break.
    pub changes: Changes,
    step: Changes,
    /// Those of the step's files that git has written. Only a sure break is worth a word there.
    from_git: FxHashSet<String>,
    is_review: bool,
    pub originals: FxHashMap<String, Arc<str>>,
    said: FxHashSet<u64>,
}

#[derive(Debug, Default)]
pub struct News {
    pub broken: Vec<Break>,
    /// Breaks that the step has mended in part.
    pub left: Vec<Break>,
    pub tests: Vec<String>,
    pub coverage: Coverage,
}

impl Brief {
    pub fn has_changes(&self) -> bool {
        !self.step.is_empty()
    }

    pub fn wants_tests(&self, seed: &Seed) -> bool {
        self.is_the_models(&seed.path) && !self.said.contains(&subject_of(seed))
    }

    fn is_the_models(&self, path: &str) -> bool {
        !self.from_git.contains(path) && self.step.paths().any(|it| it == path)
    }
}

impl Ledger {
    /// What is sure stays. What is only possible has had its turn.
    pub fn begin_prompt(&mut self) {
        self.said.clear();
        let sure: Vec<_> = self.sure_breaks().flat_map(|it| it.origins.clone()).collect();
        self.held.retain(|it| sure.contains(&it.path) || self.half_written.contains(&it.path));
        self.drop_unheld();
        if self.held.is_empty() {
            self.originals.clear();
        }
    }

    /// Someone else has changed these, so their breaks are no longer the model's.
    pub fn forget(&mut self, paths: &[String]) {
        self.is_stale |= !paths.is_empty();
        self.held.retain(|it| !paths.contains(&it.path));
        self.drop_unheld();
        self.wants_review |= !paths.is_empty() && self.sure_breaks().next().is_some();
    }

    /// True once, so that a review that runs out of time does not hold up every later step.
    pub fn take_wish_for_review(&mut self) -> bool {
        std::mem::take(&mut self.wants_review)
    }

    /// A step's changes were not judged.
    pub fn lose_track(&mut self) {
        self.is_stale = true;
    }

    /// Nothing if that cannot be vouched for.
    pub fn remaining(&self) -> Vec<Break> {
        self.sure_breaks().filter(|_| !self.is_stale).cloned().collect()
    }

    pub fn brief(&self, step: Changes, from_git: FxHashSet<String>) -> Brief {
        let is_review = self.is_stale || step.files.iter().any(|file| self.may_be_mended_by(file));
        let mut changes = step.clone();
        changes.files.retain(|file| !self.half_written.contains(&file.path));
        changes.files.sort_by_key(|file| from_git.contains(&file.path));
        changes.files.extend(self.held.iter().filter(|_| is_review).map(|held| as_of(held, &step)));
        let mut originals = self.originals.clone();
        for file in step.files.iter().filter(|file| !from_git.contains(&file.path)) {
            originals.entry(file.path.clone()).or_insert_with(|| file.before.clone());
        }
        Brief { changes, step, from_git, is_review, originals, said: self.said.clone() }
    }

    fn may_be_mended_by(&self, file: &FileChange) -> bool {
        let mentions = |found: &Break| {
            let name = found.name.rsplit('.').next().unwrap_or_default();
            [Some(&file.before), file.after.as_ref()].into_iter().flatten().any(|text| has_word(text, name))
                || counts(found).contains_key(file.path.as_str())
        };
        file.before.is_empty()
            || file.after.is_none()
            || self.held.iter().any(|it| it.path == file.path)
            || self.standing.iter().any(mentions)
    }

    /// Takes in a step's assessment, and gives what the model does not know yet.
    pub fn sift(&mut self, brief: Brief, assessment: Assessment) -> News {
        let Assessment { breaks, tests, tested, coverage, .. } = assessment;
        let is_open = |found: &Break| {
            let unjudged = [Gap::HalfWritten, Gap::NotCompared].map(|gap| coverage.gaps.get(&gap));
            !brief.is_review
                || coverage.is_cut_short
                || unjudged.iter().flatten().any(|paths| found.origins.iter().any(|it| paths.contains(it)))
        };
        let mut news = News { tests: best_first(&tests), ..News::default() };
        let mut earlier = std::mem::take(&mut self.standing);
        let mut causes = Vec::new();
        for found in breaks {
            let known = earlier.iter().position(|it| it.name == found.name && it.cause == found.cause);
            let known = known.map(|at| earlier.remove(at));
            let is_quiet = sure_sites(&found) == 0 && !found.origins.iter().any(|it| brief.is_the_models(it));
            if known.as_ref().is_none_or(|known| has_more(&found, known)) {
                causes.extend(found.origins.clone());
                news.broken.extend((!is_quiet).then(|| found.clone()));
            } else if let Some(known) = known.clone().filter(is_open) {
                self.standing.push(known);
                continue;
            } else if known.is_some_and(|known| has_more(&known, &found)) && !found.sites.is_empty() {
                news.left.push(found.clone());
            }
            self.standing.push(found);
        }
        self.standing.extend(earlier.into_iter().filter(is_open));
        self.hold(&brief, &causes, &coverage);
        self.said.extend(tested.iter().map(subject_of));
        self.is_stale = coverage.is_cut_short && self.is_stale;
        news.coverage = self.worth_saying(coverage, &brief, !news.broken.is_empty());
        let news = if brief.has_changes() { news } else { News::default() };
        self.originals = brief.originals;
        if self.originals.values().map(|it| it.len()).sum::<usize>() > MAX_HELD_BYTES {
            self.originals.clear();
        }
        news
    }

    /// `causes` are the files whose change has broken something new.
    fn hold(&mut self, brief: &Brief, causes: &[String], coverage: &Coverage) {
        let half_written = coverage.gaps.get(&Gap::HalfWritten).cloned().unwrap_or_default();
        self.held = self.held.iter().map(|held| as_of(held, &brief.step)).collect();
        for file in brief.step.files.iter().filter(|file| !self.half_written.contains(&file.path)) {
            let texts: Vec<_> = (0..self.held.len()).filter(|&at| self.held[at].path == file.path).collect();
            if causes.contains(&file.path) || half_written.contains(&file.path) {
                // The first text is what most uses were written for.
                if texts.len() >= MAX_TEXTS_OF_A_FILE {
                    self.held.remove(texts[1]);
                }
                self.held.push(file.clone());
            }
        }
        if brief.is_review {
            self.half_written.clear();
        }
        self.half_written.extend(half_written);
        let origins: FxHashSet<_> =
            self.standing.iter().flat_map(|it| &it.origins).chain(&self.half_written).collect();
        self.held.retain(|it| origins.contains(&it.path));
        while self.held.iter().map(|it| 2 * it.before.len()).sum::<usize>() > MAX_HELD_BYTES {
            self.held.remove(0);
        }
        self.drop_unheld();
    }

    fn drop_unheld(&mut self) {
        let is_held = |path: &String| self.held.iter().any(|it| it.path == *path);
        self.standing.retain(|found| found.origins.iter().any(is_held));
        self.half_written.retain(is_held);
    }

    /// A limit is said once in a prompt, and again beside each list that it qualifies.
    fn worth_saying(&mut self, mut coverage: Coverage, brief: &Brief, has_list: bool) -> Coverage {
        for (gap, paths) in &mut coverage.gaps {
            paths.retain(|path| match gap {
                Gap::NotSearched | Gap::NotJudged | Gap::NotCompared => true,
                Gap::HalfWritten | Gap::NoEarlierText => brief.is_the_models(path),
                Gap::OtherLanguage if !brief.is_the_models(path) => false,
                _ => self.said.insert(hash((gap, path))) || has_list,
            });
        }
        coverage.gaps.retain(|_, paths| !paths.is_empty());
        coverage
    }

    fn sure_breaks(&self) -> impl Iterator<Item = &Break> {
        self.standing.iter().filter(|it| sure_sites(it) > 0)
    }
}

/// A held text, with what its file holds after a step.
fn as_of(held: &FileChange, step: &Changes) -> FileChange {
    let latest = step.files.iter().find(|it| it.path == held.path).unwrap_or(held);
    FileChange { after: latest.after.clone(), ..held.clone() }
}

fn subject_of(seed: &Seed) -> u64 {
    hash((&seed.path, if seed.is_test() { "" } else { &seed.name }))
}

fn sure_sites(found: &Break) -> usize {
    found.sites.iter().filter(|site| site.verdict == Verdict::Sure).count()
}

/// Each file's sure places, and all its places. Line numbers move with every edit, so places are only counted.
fn counts(found: &Break) -> BTreeMap<&str, (usize, usize)> {
    let mut counts = BTreeMap::<_, (usize, usize)>::new();
    for site in &found.sites {
        let count = counts.entry(site.path.as_str()).or_default();
        *count = (count.0 + usize::from(site.verdict == Verdict::Sure), count.1 + 1);
    }
    counts
}

fn has_more(one: &Break, other: &Break) -> bool {
    let others = counts(other);
    counts(one).iter().any(|(path, count)| others.get(path).is_none_or(|it| count.0 > it.0 || count.1 > it.1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use analysis::{Cause, Role, Site};
    use proptest::prelude::*;

    fn change(path: &str, before: &str, after: &str) -> Changes {
        let files = vec![FileChange { path: path.into(), before: before.into(), after: Some(after.into()) }];
        Changes { files, ..Changes::default() }
    }

    /// Stands for the analysis: `users` still call `old`, which only an earlier text of `lib` defines.
    fn assessed(brief: &Brief, users: &BTreeSet<String>, is_cut_short: bool) -> Assessment {
        let site = |path: &String| Site {
            path: path.clone(),
            line: 1,
            column: 1,
            text: String::new(),
            within: None,
            verdict: Verdict::Sure,
            role: Role::Call,
            target: 0,
            receiver: None,
        };
        let is_found = brief.changes.files.iter().any(|it| &*it.before == "define old")
            && !is_cut_short
            && !users.is_empty();
        let found = Break {
            name: "old".into(),
            cause: Cause::Removed,
            origins: vec!["lib".into()],
            sites: users.iter().map(site).collect(),
            faint_files: Vec::new(),
        };
        let coverage = Coverage { is_cut_short, ..Coverage::default() };
        Assessment {
            breaks: is_found.then_some(found).into_iter().collect(),
            coverage,
            ..Assessment::default()
        }
    }

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn a_break_is_told_once_then_what_is_left_after_each_mend_and_is_never_lost(
            mut users in prop::collection::btree_set("[a-e]", 1..5),
            steps in prop::collection::vec(("[a-h]", any::<bool>(), prop::bool::weighted(0.2)), 0..12),
        ) {
            let mut ledger = Ledger::default();
            let step = |ledger: &mut Ledger, changes, users: &BTreeSet<String>, is_cut_short| {
                let brief = ledger.brief(changes, FxHashSet::default());
                let assessment = assessed(&brief, users, is_cut_short);
                let news = ledger.sift(brief, assessment);
                (news.broken.len(), news.left.iter().map(|it| it.sites.len()).sum::<usize>())
            };
            prop_assert_eq!(step(&mut ledger, change("lib", "define old", "define new"), &users, false), (1, 0));
            for (path, is_new_prompt, is_cut_short) in steps {
                if is_new_prompt {
                    ledger.begin_prompt();
                }
                let is_mend = !is_cut_short && users.remove(&path);
                let told = step(&mut ledger, change(&path, "one", "two"), &users, is_cut_short);
                prop_assert_eq!(told, (0, if is_mend { users.len() } else { 0 }));
                prop_assert_eq!(ledger.remaining().iter().map(|it| it.sites.len()).sum::<usize>(), users.len());
            }
        }
    }
}
