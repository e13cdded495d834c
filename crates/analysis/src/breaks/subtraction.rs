//! A break is a diagnostic that is new: one that the project has now, and did not have before all of the changes.

use std::cell::{LazyCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::earlier::Earlier;
use super::new_parts::lines_missing_from;
use super::renames::Renames;
use super::report::{Break, Cause};
use super::suspects::Suspects;
use crate::coverage::{Coverage, Gap};
use crate::diagnostics::{
    Diagnostic, Fault, Prover, Selection, diagnostics, is_among_broken_samples, is_taken_anywhere,
};
use crate::files::Pace;
use crate::layout::FileId;
use crate::references::{Hit, Role, Site, Verdict, role_of, sites};
use crate::resolve::Resolver;
use crate::span::{Lines, Span};
use crate::vocabulary::Key;

pub struct Subtraction<'a> {
    pub before: &'a Resolver<'a>,
    pub after: &'a Resolver<'a>,
    /// Each changed file that was judged, with the parts of it that are new.
    pub rewritten: &'a BTreeMap<FileId, Vec<Span>>,
    pub suspects: &'a Suspects,
    pub renames: &'a Renames,
    pub provers: RefCell<FxHashMap<FileId, Rc<Prover<'a>>>>,
}

/// The places of one name with one fault.
#[derive(Default)]
struct Group {
    origins: BTreeSet<FileId>,
    hits: Vec<Hit>,
}

impl<'a> Subtraction<'a> {
    /// Each parses its file again, so there is one for a file, and only once it is needed.
    fn prover(&self, file: FileId) -> Rc<Prover<'a>> {
        self.provers.borrow_mut().entry(file).or_insert_with(|| Rc::new(Prover::of(self.after, file))).clone()
    }

    /// Whoever wrote a line along with the change has seen to it. So there only what is sure is worth a word, and only
    /// if the line does not expect to fail. An old call that no longer fits may be one that is meant to fail.
    pub fn review(&self, breaks: &mut Vec<Break>) {
        let r = self.after;
        let mut by_file: BTreeMap<FileId, Vec<(usize, usize)>> = BTreeMap::new();
        for (number, found) in breaks.iter().enumerate() {
            for (at, site) in found.sites.iter().enumerate() {
                let is_wanted = |it: &FileId| match found.cause {
                    Cause::Parameters => true,
                    // Its author has seen to their own build alone.
                    Cause::InSomeBuilds => false,
                    _ => self.rewritten.contains_key(it),
                };
                if let Some(file) = r.layout().find(&site.path).filter(is_wanted) {
                    by_file.entry(file).or_default().push((number, at));
                }
            }
        }
        let mut seen_to = FxHashSet::default();
        for (file, places) in by_file.into_iter().take_while(|_| r.workspace.has_time()) {
            let (text, prover) = (r.outline(file).source(), self.prover(file));
            let lines = Lines::of(text);
            let written = lines_missing_from(text, self.before.outline(file).source());
            let new: FxHashSet<_> = written.iter().map(|it| lines.number(it.start)).collect();
            for place in places {
                let is_of_call = breaks[place.0].cause == Cause::Parameters;
                let site = &mut breaks[place.0].sites[place.1];
                let at = lines.offset(site.line, site.column);
                if is_of_call && prover.is_expected(at) {
                    site.verdict = Verdict::Possible;
                }
                if new.contains(&site.line) && is_seen_to(site, at, text, &prover) {
                    seen_to.insert(place);
                }
            }
        }
        for (number, found) in breaks.iter_mut().enumerate() {
            let mut positions = 0..;
            found.sites.retain(|_| positions.next().is_some_and(|at| !seen_to.contains(&(number, at))));
        }
        breaks.retain(|it| !it.sites.is_empty() || !it.faint_files.is_empty());
    }

    /// `told` are explained already, by what happened to their definitions.
    pub fn new_breaks(&self, told: &[Break], coverage: &mut Coverage) -> Vec<Break> {
        let r = self.after;
        let told: FxHashSet<_> =
            told.iter().flat_map(|it| &it.sites).map(|it| (it.path.as_str(), it.line)).collect();
        let mut found: FxHashMap<(String, Fault), Group> = FxHashMap::default();
        for (file, names) in self.files_to_look_at() {
            if !r.workspace.has_time() {
                coverage.add(
                    if self.rewritten.contains_key(&file) { Gap::NotCompared } else { Gap::NotSearched },
                    r.path(file),
                );
                continue;
            }
            let lines = Lines::of(r.outline(file).source());
            let is_untold = |it: &Diagnostic| !told.contains(&(r.path(file), lines.number(it.at)));
            for (diagnostic, verdict, fault) in self.new_in(file, &names, &is_untold) {
                let role = diagnostic.mention.map_or(Role::Declaration, |it| role_of(r.outline(file), it));
                let role = if diagnostic.fault == Fault::NoModule { Role::Import } else { role };
                let name =
                    if let Fault::UnknownPackage { package } = &fault { package } else { &diagnostic.name };
                let group = found.entry((name.clone(), fault)).or_default();
                group.origins.extend(self.suspects.origins_of(&diagnostic.name));
                group.origins.extend(Some(file).filter(|it| self.rewritten.contains_key(it)));
                group.hits.push(Hit {
                    mention: diagnostic.mention,
                    ..Hit::new(file, diagnostic.at, verdict, role)
                });
            }
        }
        coverage.is_cut_short |= r.workspace.pace() == Pace::Stop;
        // What a hidden function's callers are told says it all.
        let miscalled: FxHashSet<_> =
            found.keys().filter(|it| it.1.is_of_a_call()).map(|it| it.0.clone()).collect();
        found.retain(|(name, fault), _| {
            !matches!(fault, Fault::Duplicate { .. }) || !miscalled.contains(name)
        });
        let mut found: Vec<_> = found.into_iter().collect();
        found.sort_by_key(|(_, group)| group.hits.first().map(|it| (it.file, it.at)));
        let as_break = |((name, fault), group): ((String, Fault), Group)| Break {
            name,
            cause: Cause::Fault(fault),
            origins: group.origins.iter().map(|&it| r.path(it).into()).collect(),
            sites: sites(r, &group.hits),
            faint_files: Vec::new(),
        };
        found.into_iter().map(as_break).collect()
    }

    /// Each with the names to look at, besides its new parts.
    fn files_to_look_at(&self) -> BTreeMap<FileId, BTreeSet<String>> {
        let r = self.after;
        let mut files: BTreeMap<_, BTreeSet<_>> =
            self.rewritten.keys().map(|&it| (it, self.suspects.within(it))).collect();
        for (name, origins) in &self.suspects.shared {
            let is_of_family =
                |file: &FileId| origins.iter().any(|&it| r.language(it).family == r.language(*file).family);
            for file in r.files_with(Key::name(name)).into_iter().filter(is_of_family) {
                files.entry(file).or_default().insert(name.clone());
            }
        }
        files.retain(|&file, _| r.layout().exists(file));
        r.workspace.prepare(&files.keys().copied().collect::<Vec<_>>());
        files
    }

    fn new_in(
        &self,
        file: FileId,
        names: &BTreeSet<String>,
        is_wanted: &dyn Fn(&Diagnostic) -> bool,
    ) -> Vec<(Diagnostic, Verdict, Fault)> {
        let spans = self.rewritten.get(&file).map_or(&[][..], |it| it);
        // Only a file's own change can unbind its variables, so most files need not be inspected.
        let prover = LazyCell::new(|| self.prover(file));
        let unbound = if self.rewritten.contains_key(&file) { &prover.inspection.unbound[..] } else { &[] };
        let mut found = diagnostics(self.after, file, &Selection { spans, names }, unbound);
        found.retain(is_wanted);
        let earlier = Earlier { before: self.before, after: self.after, renames: self.renames };
        let is_sample = LazyCell::new(|| is_among_broken_samples(self.before, file));
        let mut open_owners = FxHashMap::default();
        let mut passed_over = FxHashMap::default();
        let mut judge = |it: Diagnostic| {
            if *passed_over.entry(it.identity()).or_insert_with(|| earlier.existed(&it)) {
                return None;
            }
            let proved = prover.prove(&it).filter(|(verdict, _)| match &it.fault {
                Fault::NoMember { owner, .. } => {
                    !*open_owners.entry(owner.clone()).or_insert_with(|| earlier.is_open(file, owner))
                        && (*verdict == Verdict::Sure || !is_taken_anywhere(self.before, &it.name))
                }
                _ => true,
            });
            // Its proof searches the project, and would fail again at the name's next place.
            if proved.is_none() && matches!(it.fault, Fault::Invented { .. }) {
                passed_over.insert(it.identity(), true);
                return None;
            }
            let (verdict, fault) = earlier.weigh(&it, proved, &prover)?;
            let is_excused = verdict == Verdict::Sure && *is_sample && !earlier.was_sound(&it);
            Some((it, if is_excused { Verdict::Possible } else { verdict }, fault))
        };
        found.into_iter().filter_map(&mut judge).collect()
    }
}

fn is_seen_to(site: &Site, at: u32, text: &str, prover: &Prover) -> bool {
    let is_doubt =
        site.verdict == Verdict::Possible && !matches!(site.role, Role::Declaration | Role::Override);
    let is_probed = || text[..at as usize].ends_with('.') && prover.is_probed(at);
    is_doubt || prover.is_expected(at) || prover.is_silenced(at) || is_probed()
}
