//! The uses of what a query names, sorted by what a reader can do with them.

use rustc_hash::FxHashSet;

use super::guesses::{FEW_UNLIKELY, Guesses};
use super::hit::{Doubt, Hit, Role, Verdict};
use super::modules::Module;
use super::namesakes::{candidates, distinct, least_local};
use super::query::Query;
use super::relatives::constructions;
use super::remarks::remarks;
use super::search::Search;
use super::sites::{Defined, Site, defined, every_site};
use crate::coverage::Coverage;
use crate::files::Pace;
use crate::language::Sharing;
use crate::outline::{Kind, Place};
use crate::project::Workspace;
use crate::resolve::{Resolver, Rest, Symbol};
use crate::threads::with_deep_stack;
use crate::vocabulary::Key;
use crate::words::occurrences;

const MAX_NAMESAKES: usize = 12;
/// Each place is compared with each of them.
const MAX_NAMESAKES_OF_ALL: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct Uses {
    pub defined: Vec<Defined>,
    /// Definitions past those that were searched for.
    pub more_definitions: usize,
    /// The query's owner or path, if it defines no such name, so that all definitions were taken.
    pub ignored: Vec<String>,
    /// In the order of their paths and lines, as are the next two.
    pub sites: Vec<Site>,
    /// Possible uses that are too unlikely to be worth reading.
    pub unlikely: Vec<(Doubt, Site)>,
    /// Where comments and documents name it as code.
    pub remarks: Vec<Site>,
    pub coverage: Coverage,
    pub(crate) symbols: Vec<Symbol>,
}

/// Of as many namesakes as a short answer has room for.
pub fn uses(workspace: &Workspace, query: &Query) -> Uses {
    uses_of_most(MAX_NAMESAKES, workspace, query)
}

pub fn all_uses(workspace: &Workspace, query: &Query) -> Uses {
    uses_of_most(MAX_NAMESAKES_OF_ALL, workspace, query)
}

fn uses_of_most(namesakes: usize, workspace: &Workspace, query: &Query) -> Uses {
    with_deep_stack(|| {
        let mut found = find(&Resolver::new(workspace), query, namesakes);
        found.coverage.merge(workspace.unsearched());
        found.coverage.is_cut_short |= workspace.pace() == Pace::Stop;
        found
    })
}

fn find(r: &Resolver, query: &Query, namesakes: usize) -> Uses {
    let mut found = Uses::default();
    let (symbols, ignored) = candidates(r, query, &mut found.coverage);
    // A bare name that is defined, though not at the given path, still means its definitions.
    let may_be_module =
        query.module.as_ref().filter(|it| symbols.is_empty() || (!ignored.is_empty() && **it != query.name));
    let modules = may_be_module.map(|it| Module::all_named(r, it)).unwrap_or_default();
    match &modules[..] {
        [] => of_symbols(r, &query.name, symbols, namesakes, Uses { ignored, ..found }),
        _ if query.module.as_ref() == Some(&query.name) && is_imported_in_vain(r, &query.name) => {
            of_symbols(r, &query.name, symbols, namesakes, Uses { ignored, ..found })
        }
        // Where no code names a file, it names the class in it.
        [only] if matches!(r.language(only.file).sharing, Sharing::Namespaces) => {
            let path = Some(r.path(only.file).into());
            find(r, &Query { name: only.name.into(), path, ..Query::default() }, namesakes)
        }
        _ => of_modules(r, &modules, namesakes, found),
    }
}

/// Then it is the name of a symbol that is gone, though a module may be called so too.
fn is_imported_in_vain(r: &Resolver, name: &str) -> bool {
    r.files_with(Key::name(name)).into_iter().any(|file| {
        let outline = r.outline(file);
        let mut mentions = occurrences(outline.source(), name).flat_map(|at| outline.mentions_at(at));
        mentions.any(|&it| outline[it].place == Place::Imported && r.meaning(file, it).rest == Rest::Absent)
    })
}

fn of_symbols(r: &Resolver, name: &str, symbols: Vec<Symbol>, namesakes: usize, mut found: Uses) -> Uses {
    let (mut targets, more) = distinct(r, least_local(r, symbols), 4 * namesakes);
    found.more_definitions = more + targets.len().saturating_sub(namesakes);
    targets.truncate(namesakes);
    let hits = hits_of(r, name, &targets, &mut found.coverage);
    let guesses = Guesses::new(r, name, &targets, &hits);
    let sites =
        every_site(r, &hits, &|hit, text| if hit.is_sure() { None } else { guesses.doubt(hit, text) });
    let is_in_code = |doubt: Option<Doubt>| doubt.is_some_and(|it| it != Doubt::Word);
    let are_few = sites.iter().filter(|it| is_in_code(it.0)).count() <= FEW_UNLIKELY;
    for (doubt, site) in sites {
        match doubt.filter(|_| !(are_few && is_in_code(doubt))) {
            Some(doubt) => found.unlikely.push((doubt, site)),
            None => found.sites.push(site),
        }
    }
    let as_code = |file, _: &str, text: &str, places: &mut Vec<u32>| {
        let knows_owner = !places.is_empty() && guesses.is_about_owner(file, text);
        places.retain(|&at| guesses.is_named_as_code(text, at, knows_owner));
    };
    found.remarks = remarks(r, name, &hits, &as_code, &mut found.coverage);
    Uses { defined: targets.iter().map(|&it| defined(r, it)).collect(), symbols: targets, ..found }
}

/// In the order of their files.
fn hits_of(r: &Resolver, name: &str, targets: &[Symbol], coverage: &mut Coverage) -> Vec<Hit> {
    let mut search = Search::everywhere(r, name, targets);
    search.doubt_the_ambiguous();
    // `total as sum` is one use.
    let mentions: FxHashSet<_> = search.hits.iter().filter_map(|it| Some((it.file, it.mention?))).collect();
    let is_new_name = |hit: &Hit| {
        let value =
            hit.definition.filter(|_| hit.role == Role::Import).map(|id| r.outline(hit.file)[id].value);
        value.is_some_and(|it| mentions.contains(&(hit.file, it)))
    };
    let mut hits: Vec<_> = search.hits.into_iter().filter(|it| !is_new_name(it)).collect();
    coverage.merge(search.coverage);
    let constructors = targets.iter().enumerate().filter(|it| r.definition(*it.1).kind == Kind::Constructor);
    for (target, &symbol) in constructors {
        let calls = r.class_of(symbol).map(|class| constructions(r, class, coverage)).unwrap_or_default();
        hits.extend(calls.into_iter().map(|(file, call)| Hit {
            target,
            mention: Some(call),
            ..Hit::new(file, r.outline(file)[call].span.start, Verdict::Sure, Role::Call)
        }));
    }
    hits.sort_by_key(|hit| hit.file);
    hits
}

fn of_modules(r: &Resolver, modules: &[Module], namesakes: usize, mut found: Uses) -> Uses {
    found.more_definitions = modules.len().saturating_sub(namesakes);
    let mut hits = Vec::new();
    for (target, module) in modules.iter().take(namesakes).enumerate() {
        let own = module.uses(r, &mut found.coverage);
        let by_its_path = |_, holder: &str, text: &str, places: &mut Vec<u32>| {
            let spelled = if places.is_empty() { Vec::new() } else { module.places_in(r, holder, text) };
            places.retain(|at| spelled.binary_search(at).is_ok());
        };
        found.remarks.extend(remarks(r, module.name, &own, &by_its_path, &mut found.coverage));
        found.defined.push(Defined::of_file(r.path(module.file)));
        hits.extend(own.into_iter().map(|hit| Hit { target, ..hit }));
    }
    hits.sort_by_key(|hit| hit.file);
    found.remarks.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    found.remarks.dedup();
    Uses { sites: every_site(r, &hits, &|_, _| None).into_iter().map(|it| it.1).collect(), ..found }
}
