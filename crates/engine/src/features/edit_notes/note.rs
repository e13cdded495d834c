//! From an edit that has landed to its note.

use std::path::Path;
use std::rc::Rc;
use std::time::Instant;

use codegraph::Environment;
use syntax::{Language, is_test};

use super::changes::{self, Break, Change};
use super::ledger::Ledger;
use super::wording::{self, Broken, Doubts, Place};
use crate::files;
use crate::projects::Project;
use crate::usage::{
    Certainty, File, Key, Reach, Resolver, Role, Site, Sources, Target, likely_tests, lost_interfaces,
    may_hold_tests, search,
};

/// About 3 ms of reading.
const REACH: Reach = Reach(6 << 20);
/// An edit of more functions than this is a rewrite, whose first ones stand for the rest.
const MOST_TESTED: usize = 6;

pub struct Edit<'a> {
    /// As the index spells it.
    pub path: &'a str,
    pub ledger: &'a Ledger,
    pub session_folder: &'a Path,
    pub environment: &'a Environment,
    pub deadline: Instant,
}

struct Difference {
    after: Rc<File>,
    earlier: Vec<Rc<File>>,
    breaks: Vec<Break>,
    /// Edited functions whose tests have not been named yet.
    untested: Vec<Target>,
}

pub fn write(project: &Project, edit: &Edit) -> Option<String> {
    let root = &project.index.root;
    let file = root.join(edit.path);
    let after = File::new(edit.path, files::read_text(root, edit.path)?)?;
    let versions = edit.ledger.after_edit(&file, &after.source.tokens.text)?;
    let before = File::new(edit.path, versions.unnoted.to_string())?;
    if before.source.tokens.is_balanced && !after.source.tokens.is_balanced {
        edit.ledger.before_edit(&file, versions.unnoted);
        edit.ledger.hold(&file);
        return None;
    }
    let mut breaks = changes::breaks(&before, &after);
    let mut earlier = vec![before.clone()];
    if !breaks.is_empty() && versions.original != versions.unnoted {
        let original = File::new(edit.path, versions.original.to_string())?;
        breaks = merged(breaks, changes::breaks(&original, &after));
        earlier.push(original);
    }
    let mut untested: Vec<_> =
        changes::edited_functions(&before, &after).into_iter().map(Target::of).collect();
    untested.retain(|target| !is_test(edit.path) && edit.ledger.needs_tests(&file, target.key.full_name()));
    untested.truncate(MOST_TESTED);
    if breaks.is_empty() && untested.is_empty() {
        return None;
    }

    let difference = Difference { after, earlier, breaks, untested };
    Sources::read(project, edit.environment, edit.deadline, |sources| {
        describe(sources, edit, root, &difference)
    })
    .ok()?
}

fn describe(sources: &Sources, edit: &Edit, root: &Path, difference: &Difference) -> Option<String> {
    let Difference { after, earlier, breaks, untested } = difference;
    if !sources.has(edit.path) {
        return None;
    }
    sources.keep(after);
    let resolver = Resolver::new(sources, vec![edit.path.into()], earlier.clone());
    let breaks: Vec<_> = breaks.iter().filter(|it| !is_still_there(&resolver, after, it)).collect();
    let lost: Vec<_> = breaks.iter().map(|it| it.target.clone()).collect();
    let mut sites =
        if lost.is_empty() { Vec::new() } else { search(&resolver, &lost, None, REACH, |_| true).sites };
    let broken = broken_uses(&resolver, edit, root, &breaks, &sites);
    let may_be_broken =
        |site: &&Site| site.target.is_some_and(|target| breaks[target].breaks(site, |_| false));
    let doubts = Doubts {
        is_cut_short: !sources.seen.is_complete || !sources.has_time(),
        matches_by_name: sites
            .iter()
            .filter(|site| site.certainty == Certainty::ByName)
            .filter(may_be_broken)
            .count(),
    };

    let mut tests = Vec::new();
    if let Some(first) = untested.first() {
        sites.extend(search(&resolver, untested, Some(&first.key.name), REACH, may_hold_tests).sites);
        let keys: Vec<_> = untested.iter().chain(&lost).map(|it| &it.key).take(MOST_TESTED).collect();
        tests = likely_tests(sources, &keys, &sites);
    }
    let tests: Vec<_> =
        tests.iter().map(|path| files::as_seen_from(edit.session_folder, root, path)).collect();
    wording::note(&broken, doubts, &tests)
}

/// After two renames in a row, the uses still have the first name. What this edit has touched comes first.
fn merged(mut latest: Vec<Break>, since_prompt: Vec<Break>) -> Vec<Break> {
    let has_key = |all: &[Break], one: &Break| all.iter().any(|other| other.target.key == one.target.key);
    let (again, older): (Vec<_>, Vec<_>) = since_prompt.into_iter().partition(|it| has_key(&latest, it));
    latest.retain(|it| !has_key(&again, it));
    latest.extend(again.into_iter().chain(older));
    latest
}

fn broken_uses(
    resolver: &Resolver,
    edit: &Edit,
    root: &Path,
    breaks: &[&Break],
    sites: &[Site],
) -> Vec<Broken> {
    let place = |site: &Site| Place {
        path: files::as_seen_from(edit.session_folder, root, &site.path),
        line: site.line,
        is_call: matches!(site.role, Role::Call(..)),
    };
    let mut broken = Vec::new();
    for (number, it) in breaks.iter().enumerate() {
        let is_broken = |site: &&Site| {
            let is_edited = |call: &str| is_edited(edit.ledger, root, site, call);
            site.target == Some(number) && site.certainty != Certainty::ByName && it.breaks(site, is_edited)
        };
        let places = sites.iter().filter(is_broken).map(place).collect();
        broken.push(Broken { what: wording::what_happened(it), places });
        if let Some(method) = &it.target.symbol
            && let Some((interfaces, sites)) = lost_interfaces(resolver, method, REACH)
        {
            let what = wording::no_longer_implements(it, &interfaces);
            broken.push(Broken { what, places: sites.iter().map(place).collect() });
        }
    }
    broken.retain(|it| !it.places.is_empty());
    broken
}

/// A method that its class still inherits. In Java, one with other parameters is only a further overload.
fn is_still_there(resolver: &Resolver, after: &Rc<File>, lost: &Break) -> bool {
    let Key { owner: Some(owner), name, .. } = &lost.target.key else { return false };
    let language = after.source.language();
    let is_override = lost.target.symbol.as_ref().is_some_and(|method| method.definition().is_override);
    match lost.change {
        Change::Parameters { .. } => {
            is_override
                && language == Language::Java
                && lost.target.symbol.iter().any(|it| resolver.is_inherited_from_a_class(it))
        }
        _ => {
            is_override || resolver.member(&resolver.in_file(after, owner), name, language).symbol().is_some()
        }
    }
}

fn is_edited(ledger: &Ledger, root: &Path, site: &Site, call: &str) -> bool {
    let squeezed =
        |text: &str| text.replace(|mark: char| mark.is_whitespace() || mark == ',' || mark == ';', "");
    ledger
        .original(&root.join(&site.path))
        .is_some_and(|original| !squeezed(&original).contains(&squeezed(call)))
}
