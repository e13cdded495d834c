//! What the model knows of the breaks that stand, and so what is news. A refactoring gets one list, and then silence
//! for as long as the model works down it.

use std::collections::{BTreeMap, BTreeSet};

use analysis::{Break, Cause, Coverage, Site, Verdict, runs_tests};
use rustc_hash::{FxHashMap, FxHashSet};

use super::places::named_files;

/// What the model has done since its last note.
#[derive(Default)]
pub struct Work {
    pub changed: BTreeSet<String>,
    pub commands: Vec<String>,
    /// Those that are likely to run the changed code, the best first.
    pub tests: Vec<String>,
    pub coverage: Coverage,
}

#[derive(Debug, Default)]
pub struct News {
    /// Each with only the places that the model has not heard of.
    pub broken: Vec<Break>,
    /// What remains of earlier ones.
    pub left: Vec<Break>,
    pub is_all_mended: bool,
    pub tests: Vec<String>,
    pub coverage: Coverage,
}

/// All the breaks of one name. Mending one half of a file, such as its import, breaks the other half in another way.
#[derive(Default)]
struct Topic {
    causes: Vec<(String, Cause)>,
    /// The number of sure places in each file. Line numbers move with every edit.
    sure: BTreeMap<String, usize>,
}

#[derive(Default)]
pub struct Told {
    topics: FxHashMap<String, Topic>,
    /// The breaks whose possible places have had their turn.
    doubted: Vec<(String, Cause)>,
    /// The files that the latest lists have named, and not only counted.
    listed: FxHashSet<String>,
    /// Some were mended since the last list.
    has_progress: bool,
    /// The tests that this prompt has named to the model, or that it has edited or run.
    known_tests: FxHashSet<String>,
    commands: Vec<String>,
    /// They wait until nothing is broken.
    tests: Vec<String>,
}

impl Told {
    pub fn begin_prompt(&mut self) {
        self.known_tests.clear();
        self.commands.clear();
    }

    /// A break that someone else has taken away is news again if the model brings it back.
    pub fn keep_only(&mut self, standing: &[Break]) {
        let keys: FxHashSet<String> = standing.iter().map(|it| self.key_of(it).into()).collect();
        self.topics.retain(|key, _| keys.contains(key));
        self.doubted.clear();
    }

    /// `is_whole` says that no break may be missing from `standing`.
    pub fn news(&mut self, standing: &[Break], work: Work, is_whole: bool) -> News {
        let now = self.topics_of(standing);
        let (broken, old): (Vec<_>, Vec<_>) = standing.iter().map(|it| self.split(it, &now, &work)).unzip();
        let with_places =
            |all: Vec<Break>| all.into_iter().filter(|it| !it.sites.is_empty()).collect::<Vec<_>>();
        let (broken, mut left) = (with_places(broken), with_places(old));

        let places =
            || self.topics.iter().flat_map(|(key, it)| it.sure.iter().map(move |place| (key, place)));
        let has_mended = places().any(|(key, (path, &count))| sure_in(&now, key, path) < count);
        let is_working = has_mended || places().any(|(_, (path, _))| work.changed.contains(path));
        let has_run_tests = work.commands.iter().any(|it| runs_tests(it));
        let has_turned_away = has_run_tests || (!is_working && !work.changed.is_empty());
        let is_list_done = !left.iter().flat_map(|it| &it.sites).any(|it| self.listed.contains(&it.path));
        self.has_progress |= has_mended;
        if !(self.has_progress && (has_turned_away || is_list_done)) {
            left.clear();
        }
        self.has_progress &= left.is_empty() && !now.is_empty();
        self.listed.retain(|_| !now.is_empty());
        self.listed.extend([&broken, &left].into_iter().flat_map(|it| named_files(it)).cloned());

        // A name that was used before its import needs no second word.
        let had_list =
            self.topics.values().flat_map(|it| &it.causes).any(|it| !matches!(it.1, Cause::Fault(_)));
        let is_sound = now.is_empty() && is_whole;
        let is_all_mended = is_sound && had_list && !work.changed.is_empty();
        let tests = self.tests_to_name(&work, is_sound, has_run_tests);
        if !work.changed.is_empty() {
            self.doubted = standing.iter().map(|it| (it.name.clone(), it.cause.clone())).collect();
        }
        if is_whole || !now.is_empty() {
            self.topics = now;
        }
        News { broken, left, is_all_mended, tests, coverage: work.coverage }
    }

    fn key_of<'a>(&'a self, found: &'a Break) -> &'a str {
        let own = if found.name.contains('/') {
            &found.name
        } else {
            found.name.rsplit('.').next().unwrap_or_default()
        };
        let is_new_name =
            |topic: &Topic| topic.causes.iter().any(|it| matches!(&it.1, Cause::Renamed(to) if to == own));
        let earlier = self
            .topics
            .iter()
            .filter(|_| matches!(found.cause, Cause::Fault(_)))
            .find(|it| is_new_name(it.1));
        earlier.map_or(own, |it| it.0)
    }

    /// Only those with a sure place.
    fn topics_of(&self, standing: &[Break]) -> FxHashMap<String, Topic> {
        let (mut topics, mut seen) = (FxHashMap::<String, Topic>::default(), FxHashSet::default());
        for found in standing.iter().filter(|it| it.sites.iter().any(is_sure)) {
            let key = self.key_of(found);
            let earlier = || self.topics.get(key).map(|it| it.causes.clone()).unwrap_or_default();
            let topic =
                topics.entry(key.into()).or_insert_with(|| Topic { causes: earlier(), ..Topic::default() });
            let cause = (found.name.clone(), found.cause.clone());
            topic.causes.extend(Some(cause).filter(|it| !topic.causes.contains(it)));
            for site in found.sites.iter().filter(|it| is_sure(it) && seen.insert((key, &it.path, it.line))) {
                *topic.sure.entry(site.path.clone()).or_default() += 1;
            }
        }
        topics
    }

    /// The break with its new places, and with its other sure ones.
    fn split(&self, found: &Break, now: &FxHashMap<String, Topic>, work: &Work) -> (Break, Break) {
        let key = self.key_of(found);
        let is_known = self.topics.get(key).is_some_and(|topic| {
            matches!(found.cause, Cause::Fault(_) | Cause::Removed | Cause::Unexported)
                || topic.causes.iter().any(|it| (&it.0, &it.1) == (&found.name, &found.cause))
        });
        let is_the_models = found.origins.iter().any(|it| work.changed.contains(it));
        let was_doubted = self.doubted.iter().any(|it| (&it.0, &it.1) == (&found.name, &found.cause));
        let is_new = |site: &Site| match site.verdict {
            Verdict::Sure => {
                !is_known || sure_in(now, key, &site.path) > sure_in(&self.topics, key, &site.path)
            }
            Verdict::Possible => !is_known && !was_doubted && is_the_models && !site.is_weak,
        };
        let (new, mut old): (Vec<_>, Vec<_>) = found.sites.iter().cloned().partition(is_new);
        old.retain(is_sure);
        let with = |sites| Break { sites, faint_files: Vec::new(), ..found.clone() };
        (with(new), with(old))
    }

    /// None if the model knows the best of them.
    fn tests_to_name(&mut self, work: &Work, is_sound: bool, has_run_tests: bool) -> Vec<String> {
        self.known_tests.extend(work.changed.iter().cloned());
        self.commands.extend(work.commands.iter().filter(|it| runs_tests(it)).cloned());
        if self.tests.is_empty() {
            self.tests.clone_from(&work.tests);
        }
        let mut tests = if is_sound || has_run_tests { std::mem::take(&mut self.tests) } else { Vec::new() };
        let is_known = |test: &String| {
            let name = test.rsplit('/').next().unwrap_or(test);
            has_run_tests
                || self.known_tests.contains(test)
                || self.commands.iter().any(|it| it.contains(name))
        };
        if tests.first().is_some_and(is_known) {
            return Vec::new();
        }
        tests.retain(|it| !is_known(it));
        self.known_tests.extend(tests.iter().cloned());
        tests
    }
}

fn is_sure(site: &Site) -> bool {
    site.verdict == Verdict::Sure
}

fn sure_in(topics: &FxHashMap<String, Topic>, key: &str, path: &str) -> usize {
    topics.get(key).and_then(|it| it.sure.get(path)).copied().unwrap_or_default()
}
