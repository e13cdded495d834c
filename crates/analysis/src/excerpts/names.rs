//! The definitions that a name means, or nearly means, the likeliest first.

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use crate::coverage::Coverage;
use crate::languages::other::{is_among_tests, is_source, is_stand_in};
use crate::layout::FileId;
use crate::outline::{Flags, Kind};
use crate::references::{Defined, Query, candidates, defined, is_at, locality};
use crate::resolve::{Resolver, Symbol};
use crate::span::Span;
use crate::threads::in_parallel;
use crate::vocabulary::Key;
use crate::words::{nearest, with_initial, words};

/// Each is a question to the index.
const MAX_UNPARSED_FILES: usize = 50;

/// Below it are the project's functions and types, its local ones, and its values and bare signatures.
const TEST_RANK: u8 = 3;

/// A file's definitions, for a language that is not parsed.
pub type Indexed<'a> = &'a (dyn Fn(&str) -> Vec<Defined> + Sync);

pub struct Candidate {
    pub file: FileId,
    pub symbol: Option<Symbol>,
    pub defined: Defined,
    /// 0 for the project's own source.
    pub rank: u8,
    /// A field that only an assignment defines.
    pub is_attribute: bool,
}

/// With whether they are only near misses.
pub fn meant(
    r: &Resolver,
    query: &Query,
    indexed: Indexed,
    coverage: &mut Coverage,
) -> (Vec<Candidate>, bool) {
    let (mut found, is_exact) = named(r, query, indexed, coverage);
    if !found.is_empty() {
        let owners = found.iter().filter_map(|it| it.defined.owner.as_deref());
        if let Some(owner) = query.owner.as_ref().filter(|_| !is_exact).and_then(|it| nearest(it, owners)) {
            found.retain(|it| it.defined.owner.as_ref() == Some(&owner));
        }
        return (found, !is_exact);
    }
    let mut best_of = |names: Vec<String>| {
        let is_known = |name: &String| *name != query.name && !r.files_with(Key::name(name)).is_empty();
        let tries = names
            .into_iter()
            .filter(is_known)
            .map(|name| named(r, &Query { name, ..query.clone() }, indexed, coverage));
        tries
            .filter(|it| !it.0.is_empty())
            .min_by_key(|(found, is_exact)| (!is_exact, found[0].rank))
            .map(|it| it.0)
    };
    let is_unheard_of = r.files_with(Key::name(&query.name)).is_empty();
    let found = best_of(variants(&query.name))
        .or_else(|| is_unheard_of.then(|| best_of(in_any_case(r, &query.name)))?);
    (found.unwrap_or_default(), true)
}

/// With whether the query's owner and path are theirs.
fn named(r: &Resolver, query: &Query, indexed: Indexed, coverage: &mut Coverage) -> (Vec<Candidate>, bool) {
    let (mut symbols, ignored) = candidates(r, query, coverage);
    let is_its_class =
        |it: &Symbol| r.owner(*it).is_some_and(|owner| r.outline(it.file).label(owner.id) == r.name(*it));
    symbols.retain(|it| query.owner.as_ref() == Some(&query.name) || !is_its_class(it));
    let is_passing_key = |it: &Symbol| locality(r, *it) > 0 && r.definition(*it).kind == Kind::Field;
    if !symbols.iter().all(is_passing_key) {
        symbols.retain(|it| !is_passing_key(it));
    }
    let parsed = symbols.into_iter().map(|symbol| of_symbol(r, symbol));

    let files = r.files_with(Key::name(&query.name)).into_iter();
    let files = files.filter(|&file| r.workspace.language(file).is_none() && is_source(r.path(file)));
    let mut others = Vec::new();
    for file in files.take(MAX_UNPARSED_FILES) {
        let own = indexed(r.path(file)).into_iter().filter(|it| it.name == query.name);
        let rank = rank_of(r.path(file));
        others.extend(own.map(|defined| Candidate {
            file,
            symbol: None,
            defined,
            rank,
            is_attribute: false,
        }));
    }
    let is_meant = |it: &Candidate| {
        query.path.as_ref().is_none_or(|path| is_at(&it.defined.path, path))
            && (query.owner.is_none() || query.owner == it.defined.owner)
    };
    let (exact, near): (Vec<_>, Vec<_>) = others.into_iter().partition(is_meant);
    let is_exact = !exact.is_empty() || (parsed.len() > 0 && ignored.is_empty());
    let parsed = parsed.filter(|_| !is_exact || ignored.is_empty());
    let mut found: Vec<_> = parsed.chain(if is_exact { exact } else { near }).collect();
    found.sort_by_key(|it| (it.rank, it.file, it.defined.line));
    found.dedup_by_key(|it| (it.file, it.defined.line));
    (found, is_exact)
}

fn rank_of(path: &str) -> u8 {
    TEST_RANK * u8::from(is_among_tests(path) || is_stand_in(path))
}

fn of_symbol(r: &Resolver, symbol: Symbol) -> Candidate {
    let (it, outline) = (r.definition(symbol), r.outline(symbol.file));
    let is_key = || r.owner(symbol).is_some_and(|owner| r.definition(owner).kind == Kind::Object);
    let is_attribute = it.kind == Kind::Field && (it.is(Flags::ASSIGNED) || is_key());
    let decorators = Span { end: outline.position(symbol.id), ..it.extent };
    let is_signature =
        it.is(Flags::PROTOTYPE | Flags::IMPLIED) || outline.text(decorators).contains("overload\n");
    let is_value = matches!(it.kind, Kind::Field | Kind::Variable | Kind::Variant);
    let lesser = if is_signature || is_value { 2 } else { u8::from(locality(r, symbol) > 0) };
    let rank = rank_of(r.path(symbol.file)).max(TEST_RANK * u8::from(it.is(Flags::TEST))) + lesser;
    Candidate { file: symbol.file, symbol: Some(symbol), defined: defined(r, symbol), rank, is_attribute }
}

/// The name with other marks of privacy, and in the other ways to join words.
fn variants(name: &str) -> Vec<String> {
    let bare = name.trim_start_matches(['_', '#', '$']).trim_end_matches('_');
    let camel: String = bare.split('_').map(|word| with_initial(word, true)).collect();
    let mut snake = String::new();
    for (at, letter) in camel.char_indices() {
        snake.extend(
            (at > 0 && letter.is_uppercase()).then_some('_').into_iter().chain(letter.to_lowercase()),
        );
    }
    let marked = ["", "_", "__", "#", "$"].map(|mark| format!("{mark}{bare}"));
    let joined = [format!("__{bare}__"), with_initial(&camel, false), camel, snake.to_uppercase(), snake];
    let mut names = [marked, joined].concat();
    names.retain(|name| !name.trim_matches(['_', '#', '$']).is_empty());
    names.dedup();
    names
}

/// It reads every file, so it comes last.
fn in_any_case(r: &Resolver, name: &str) -> Vec<String> {
    let (workspace, wanted) = (r.workspace, name.trim_start_matches('_').to_ascii_lowercase());
    let (files, found) = (r.layout().under("").collect::<Vec<_>>(), Mutex::new(Vec::new()));
    in_parallel(&files, |&file| {
        let is_wanted = workspace.has_time() && workspace.language(file).is_some();
        let Some(text) = is_wanted.then(|| workspace.read(file).ok()).flatten() else { return };
        if text.to_ascii_lowercase().contains(&wanted) {
            let is_it = |word: &&str| word.trim_start_matches('_').eq_ignore_ascii_case(&wanted);
            let spellings: FxHashSet<_> = words(&text).filter(is_it).collect();
            found.lock().extend(spellings.into_iter().map(String::from));
        }
    });
    let mut found = found.into_inner();
    found.sort();
    found.dedup();
    found
}
