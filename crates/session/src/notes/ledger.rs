//! What is broken in one tree, and the earlier texts that this is measured from. It reads nothing itself.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use analysis::{Alteration, Break, ChangedSymbol, Coverage, Gap, Seed, Verdict, has_word};
use queries::{Assessment, best_first, is_unfinished};
use rustc_hash::{FxHashMap, FxHashSet};
use workspace::{Changes, FileChange, hash};

use super::told::{News, Told, Work};

/// Past this, the oldest breaks are no longer followed.
const MAX_HELD_BYTES: usize = 16 << 20;
/// Each is compared again at every step, for as long as a break of its file stands.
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
    needs_review: bool,
    untold: Work,
    told: Told,
}

/// What to assess for a step.
pub struct Brief {
    /// The step's own, then the held ones, the oldest last.
    pub changes: Changes,
    step: Changes,
    /// Those of the step's files that git has written. Only a sure break is worth a word there.
    from_git: FxHashSet<String>,
    pub originals: FxHashMap<String, Arc<str>>,
    said: FxHashSet<u64>,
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
    pub fn begin_prompt(&mut self) {
        self.said.clear();
        self.told.begin_prompt();
        if self.held.is_empty() {
            self.originals.clear();
        }
    }

    /// Someone else has changed these, so their breaks are no longer the model's.
    pub fn forget(&mut self, paths: &[String]) {
        self.is_stale |= !paths.is_empty();
        self.held.retain(|it| !paths.contains(&it.path));
        self.drop_unheld();
        if !paths.is_empty() {
            self.told.keep_only(&self.standing);
        }
        self.needs_review |= !paths.is_empty() && self.sure_breaks().next().is_some();
    }

    /// True once, so that a review that runs out of time does not hold up every later step.
    pub fn take_need_for_review(&mut self) -> bool {
        std::mem::take(&mut self.needs_review)
    }

    /// Nothing if that cannot be vouched for.
    pub fn remaining(&self) -> Vec<Break> {
        self.sure_breaks().filter(|_| !self.is_stale).cloned().collect()
    }

    pub fn brief(&self, step: Changes, from_git: FxHashSet<String>) -> Brief {
        let mut changes = step.clone();
        changes.files.retain(|file| !self.half_written.contains(&file.path));
        changes.files.sort_by_key(|file| from_git.contains(&file.path));
        changes.files.extend(self.held.iter().rev().map(|held| as_of(held, &step)));
        let mut originals = self.originals.clone();
        for file in step.files.iter().filter(|file| !from_git.contains(&file.path)) {
            originals.entry(file.path.clone()).or_insert_with(|| file.before.clone());
        }
        Brief { changes, step, from_git, originals, said: self.said.clone() }
    }

    pub fn record(&mut self, brief: Brief, assessment: Assessment) {
        let Assessment { breaks, changed, tests, tested, coverage } = assessment;
        let is_unjudged = |found: &Break| {
            let unjudged = [Gap::HalfWritten, Gap::NotCompared].map(|gap| coverage.gaps.get(&gap));
            coverage.is_cut_short
                || unjudged.iter().flatten().any(|paths| found.origins.iter().any(|it| paths.contains(it)))
        };
        let mut earlier = std::mem::take(&mut self.standing);
        let (mut causes, mut has_list) = (Vec::new(), false);
        for found in breaks {
            let known = earlier.iter().position(|it| it.name == found.name && it.cause == found.cause);
            let known = known.map(|at| earlier.remove(at));
            let is_new = known.as_ref().is_none_or(|known| has_more(&found, known));
            has_list |= is_new && !found.sites.is_empty();
            causes.extend(found.origins.iter().filter(|_| is_new && has_sure_site(&found)).cloned());
            self.standing.push(known.filter(|it| !is_new && is_unjudged(it)).unwrap_or(found));
        }
        self.standing.extend(earlier.into_iter().filter(is_unjudged));
        self.hold(&brief, &causes, &changed, &coverage);
        self.said.extend(tested.iter().map(subject_of));
        self.is_stale = coverage.is_cut_short && self.is_stale;

        let limits = self.worth_saying(coverage, &brief, has_list);
        if brief.has_changes() {
            self.untold.coverage.merge(limits);
        }
        self.untold.changed.extend(brief.step.paths().filter(|it| brief.is_the_models(it)).cloned());
        if self.untold.tests.is_empty() {
            self.untold.tests = best_first(&tests);
        }
        self.originals = brief.originals;
        if self.originals.values().map(|it| it.len()).sum::<usize>() > MAX_HELD_BYTES {
            self.originals.clear();
        }
    }

    /// What the model does not know yet. `commands` are those of its latest step.
    pub fn take_news(&mut self, commands: &[String]) -> News {
        let work = Work { commands: commands.into(), ..std::mem::take(&mut self.untold) };
        let is_whole = self.half_written.is_empty() && !is_unfinished(&work.coverage);
        let news = if self.is_stale {
            News { coverage: work.coverage, ..News::default() }
        } else {
            self.told.news(&self.standing, work, is_whole)
        };
        // What is only possible has had its turn.
        self.standing.retain(has_sure_site);
        news
    }

    /// `causes` are the files whose change has broken something new.
    fn hold(&mut self, brief: &Brief, causes: &[String], changed: &[ChangedSymbol], coverage: &Coverage) {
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
        self.half_written = half_written;
        let relied_on = self.relied_on(changed);
        for file in brief.step.files.iter().filter(|file| relied_on.contains(&file.path)) {
            if !self.held.iter().any(|it| it.path == file.path) {
                self.held.push(file.clone());
            }
        }
        let origins: FxHashSet<_> = self.origins().cloned().collect();
        self.held.retain(|it| origins.contains(&it.path) || relied_on.contains(&it.path));
        while self.held.iter().map(|it| 2 * it.before.len()).sum::<usize>() > MAX_HELD_BYTES {
            self.held.remove(0);
        }
        self.drop_unheld();
    }

    /// The files whose change has caused a break that stands.
    fn origins(&self) -> impl Iterator<Item = &String> {
        self.sure_breaks().flat_map(|it| &it.origins).chain(&self.half_written)
    }

    /// The files that have changed a name which a held text uses. Beside their new texts, the held one would seem to
    /// have had an error all along, and a new error of that kind would be taken for the old one.
    fn relied_on(&self, changed: &[ChangedSymbol]) -> FxHashSet<String> {
        let origins: FxHashSet<_> = self.origins().collect();
        let users: Vec<_> = self.held.iter().filter(|it| origins.contains(&it.path)).collect();
        let is_used = |symbol: &&ChangedSymbol| {
            let name = symbol.name.rsplit('.').next().unwrap_or_default();
            symbol.alteration != Alteration::Added
                && users.iter().any(|it| it.path != symbol.path && has_word(&it.before, name))
        };
        changed.iter().filter(is_used).map(|it| it.path.clone()).collect()
    }

    fn drop_unheld(&mut self) {
        let is_held = |path: &String| self.held.iter().any(|it| it.path == *path);
        self.standing.retain(|found| !has_sure_site(found) || found.origins.iter().any(is_held));
        self.half_written.retain(is_held);
    }

    /// A limit is said once in a prompt, and again beside each list that it qualifies.
    fn worth_saying(&mut self, mut coverage: Coverage, brief: &Brief, has_list: bool) -> Coverage {
        for (gap, paths) in &mut coverage.gaps {
            paths.retain(|path| match gap {
                Gap::NotSearched | Gap::NotJudged | Gap::NotCompared => true,
                Gap::HalfWritten | Gap::NoEarlierText => brief.is_the_models(path),
                Gap::Installed => false,
                // The model can do nothing about a grammar, so it is told only when a break may hide there.
                Gap::Misread => coverage.unjudged.contains(path) && brief.is_the_models(path),
                Gap::OtherLanguage if !brief.is_the_models(path) => false,
                _ => self.said.insert(hash((gap, path))) || has_list,
            });
        }
        coverage.gaps.retain(|_, paths| !paths.is_empty());
        coverage
    }

    fn sure_breaks(&self) -> impl Iterator<Item = &Break> {
        self.standing.iter().filter(|it| has_sure_site(it))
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

fn has_sure_site(found: &Break) -> bool {
    found.sites.iter().any(|site| site.verdict == Verdict::Sure)
}

/// Each file's sure places. Line numbers move with every edit, so places are only counted.
fn counts(found: &Break) -> BTreeMap<&str, usize> {
    let mut counts = BTreeMap::new();
    for site in found.sites.iter().filter(|site| site.verdict == Verdict::Sure) {
        *counts.entry(site.path.as_str()).or_default() += 1;
    }
    counts
}

fn has_more(one: &Break, other: &Break) -> bool {
    let others = counts(other);
    counts(one).iter().any(|(path, count)| others.get(path).is_none_or(|it| count > it))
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
            is_weak: false,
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
        fn a_break_is_told_once_then_what_is_left_on_turning_away_then_that_it_is_mended(
            mut users in prop::collection::btree_set("[a-e]", 1..5),
            steps in prop::collection::vec(("[a-h]", any::<bool>(), prop::bool::weighted(0.2)), 0..12),
        ) {
            let mut ledger = Ledger::default();
            let step = |ledger: &mut Ledger, changes, users: &BTreeSet<String>, is_cut_short| {
                let brief = ledger.brief(changes, FxHashSet::default());
                let assessment = assessed(&brief, users, is_cut_short);
                ledger.record(brief, assessment);
                let news = ledger.take_news(&[]);
                (news.broken.len(), news.left.iter().map(|it| it.sites.len()).sum::<usize>(), news.is_all_mended)
            };
            prop_assert_eq!(step(&mut ledger, change("lib", "define old", "define new"), &users, false), (1, 0, false));
            let mut has_progress = false;
            for (path, is_new_prompt, is_cut_short) in steps {
                if is_new_prompt {
                    ledger.begin_prompt();
                }
                let is_elsewhere = !users.contains(&path);
                let is_mend = !is_cut_short && users.remove(&path);
                let told = step(&mut ledger, change(&path, "one", "two"), &users, is_cut_short);
                let left = if is_elsewhere && has_progress { users.len() } else { 0 };
                prop_assert_eq!(told, (0, left, is_mend && users.is_empty()));
                has_progress = is_mend || (has_progress && !is_elsewhere);
                prop_assert_eq!(ledger.remaining().iter().map(|it| it.sites.len()).sum::<usize>(), users.len());
            }
        }
    }
}
