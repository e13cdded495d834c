//! Finds the definitions that a name may mean.

use parking_lot::Mutex;

use super::query::Query;
use super::sieve::may_define;
use super::sites::Defined;
use crate::coverage::Coverage;
use crate::languages::other::is_among_tests;
use crate::layout::{FileId, stem};
use crate::outline::{DefinitionId, Flags, Kind, Outline, Space};
use crate::project::{MAX_PARSED_BYTES, Workspace, outline_of};
use crate::resolve::{Resolver, Symbol, Value};
use crate::span::Lines;
use crate::threads::{in_parallel, with_deep_stack};
use crate::vocabulary::Key;
use crate::words::occurrences;

/// What other files can name in a text. Empty for a language that is not parsed.
pub fn definitions(path: &str, text: &str) -> Vec<Defined> {
    with_deep_stack(|| {
        let outline = (text.len() <= MAX_PARSED_BYTES)
            .then(|| outline_of(path, text, &|| false).ok())
            .flatten()
            .unwrap_or_default();
        definitions_in(path, &outline)
    })
}

/// As many as there is time for, those of tests last. No outline is kept.
pub fn all_definitions(workspace: &Workspace, most: usize) -> Vec<Defined> {
    let mut files: Vec<_> =
        workspace.layout.under("").filter(|&it| workspace.language(it).is_some()).collect();
    files.sort_by_cached_key(|&it| is_among_tests(workspace.path(it)));
    let found = Mutex::new(Vec::new());
    in_parallel(&files, |&file| {
        let is_wanted = workspace.has_time() && found.lock().len() < most;
        if let Some(text) = is_wanted.then(|| workspace.read(file).ok()).flatten() {
            let own = definitions(workspace.path(file), &text);
            found.lock().extend(own);
        }
    });
    let mut found = found.into_inner();
    found.sort_by_cached_key(|it| (is_among_tests(&it.path), it.path.clone()));
    found
}

pub fn definitions_in(path: &str, outline: &Outline) -> Vec<Defined> {
    let lines = Lines::of(outline.source());
    outline
        .symbols()
        .filter(|&id| is_listed(outline, id))
        .map(|id| Defined::new(path, outline, &lines, id))
        .collect()
}

/// The keys of a literal inside a function are seldom what is asked for.
fn is_listed(outline: &Outline, id: DefinitionId) -> bool {
    let is_in_literal = outline
        .owner(id)
        .is_some_and(|owner| outline[owner].name.is_empty() && outline[owner].kind != Kind::Extension);
    outline[id].kind != Kind::Namespace
        && !(is_in_literal && outline.enclosing(outline[id].scope).any(|it| outline[it].kind.is_callable()))
}

/// Whether a path is a given file, is in a given folder, or ends as given.
pub fn is_at(path: &str, given: &str) -> bool {
    let given = given.replace('\\', "/");
    let given = given.trim_start_matches('@').trim_start_matches("./").trim_matches('/');
    format!("/{path}/").contains(&format!("/{given}/")) || given.ends_with(&format!("/{path}"))
}

/// With the query's path or owner, if that defines no such name and so was passed over.
pub fn candidates(r: &Resolver, query: &Query, coverage: &mut Coverage) -> (Vec<Symbol>, Vec<String>) {
    let mut files = r.files_with(Key::name(&query.name));
    files.retain(|&file| r.workspace.language(file).is_some());
    let (path, owner) = (query.path.as_deref(), query.owner.as_deref());
    let mut attempts = vec![(path, owner), (path, None), (None, owner), (None, None)];
    attempts.dedup();
    for (at, of) in attempts {
        let is_there = |file: &FileId| {
            at.is_none_or(|at| is_at(r.path(*file), at))
                && of.is_none_or(|of| r.may_have(*file, Key::name(of)) || r.path(*file).contains(of))
        };
        let mut symbols =
            defined_in(r, &files.iter().copied().filter(is_there).collect::<Vec<_>>(), &query.name, coverage);
        if let Some(owner) = of {
            symbols = owned_by(r, symbols, owner, &query.name);
        }
        if !symbols.is_empty() {
            let ignored = [path.filter(|_| at.is_none()), owner.filter(|_| of.is_none())];
            return (symbols, ignored.into_iter().flatten().map(String::from).collect());
        }
    }
    Default::default()
}

/// The owner may be a type, a type that inherits the member, or a module.
fn owned_by(r: &Resolver, symbols: Vec<Symbol>, owner: &str, name: &str) -> Vec<Symbol> {
    let label = |it: Symbol| r.owner(it).map(|owner| r.outline(it.file).label(owner.id));
    let own: Vec<_> = symbols.iter().copied().filter(|&it| label(it) == Some(owner)).collect();
    if !own.is_empty() {
        return own;
    }
    let mut files = r.files_with(Key::name(owner));
    files.retain(|&file| r.workspace.language(file).is_some());
    let classes = least_local(r, defined_in(r, &files, owner, &mut Coverage::default()))
        .into_iter()
        .filter(|&it| r.definition(it).kind.has_members());
    let inherited: Vec<_> =
        classes.flat_map(|it| r.member(&Value::object(it), name, Space::Any, it.file).symbols).collect();
    let is_of_module = |it: &Symbol| {
        !r.is_member(*it) && r.path(it.file).rsplit('/').take(2).any(|part| stem(part) == owner)
    };
    if inherited.is_empty() { symbols.into_iter().filter(is_of_module).collect() } else { inherited }
}

fn defined_in(r: &Resolver, files: &[FileId], name: &str, coverage: &mut Coverage) -> Vec<Symbol> {
    let (workspace, sifted) = (r.workspace, Mutex::new(Vec::new()));
    in_parallel(files, |&file| {
        let is_known = workspace.is_parsed(file) || !workspace.has_time();
        if is_known || workspace.read(file).map_or(true, |text| may_define(&text, name)) {
            sifted.lock().push(file);
        }
    });
    let mut files = sifted.into_inner();
    files.sort_by_key(|&file| (is_among_tests(r.path(file)), file));
    workspace.prepare(&files);
    let mut symbols = Vec::new();
    for file in files {
        if !r.workspace.is_parsed(file) {
            coverage.is_cut_short = true;
            continue;
        }
        let outline = r.outline(file);
        let defined = occurrences(outline.source(), name).flat_map(|at| outline.defined_at(at)).copied();
        let is_symbol = |&id: &_| {
            outline.name(id) == name
                && !matches!(outline[id].kind, Kind::Alias | Kind::Parameter | Kind::Namespace)
                && (outline[id].kind != Kind::TypeParameter || !outline.is_local(id))
        };
        symbols.extend(defined.filter(is_symbol).map(|id| Symbol { file, id }));
    }
    symbols.retain(|&it| !(r.outline(it.file).is_local(it.id) && r.definition(it).kind == Kind::Variable));
    symbols
}

/// 0 for what any file can name, 1 for the key of a literal inside a function, and 2 for what is local.
pub fn locality(r: &Resolver, symbol: Symbol) -> u8 {
    let outline = r.outline(symbol.file);
    if outline.is_local(symbol.id) { 2 } else { u8::from(!is_listed(outline, symbol.id)) }
}

/// What only its own function can name is meant if nothing else is.
pub fn least_local(r: &Resolver, mut symbols: Vec<Symbol>) -> Vec<Symbol> {
    let least = symbols.iter().map(|&it| locality(r, it)).min();
    symbols.retain(|&it| Some(locality(r, it)) == least);
    symbols
}

/// One for each thing that is defined: overloads, prototypes and overrides go with their first.
/// With how many more there are, past `most_compared`.
pub fn distinct(r: &Resolver, mut symbols: Vec<Symbol>, most_compared: usize) -> (Vec<Symbol>, usize) {
    let class_name = |it: Symbol| r.owner(it).map(|owner| r.outline(it.file).label(owner.id));
    symbols.retain(|&it| r.definition(it).kind != Kind::Constructor || class_name(it) != Some(r.name(it)));
    symbols.sort_by_key(|&it| {
        let definition = r.definition(it);
        let is_key = r.owner(it).is_some_and(|owner| r.definition(owner).kind == Kind::Object)
            && definition.kind == Kind::Field;
        (
            is_among_tests(r.path(it.file)),
            is_key,
            definition.is(Flags::PROTOTYPE | Flags::IMPLIED),
            definition.flags.contains(Flags::ASSIGNED | Flags::UNBOUND),
        )
    });
    let (mut kept, mut more) = (Vec::<Symbol>::new(), 0);
    for symbol in symbols {
        if kept.len() == most_compared {
            more += 1;
        } else if !kept.iter().any(|&it| r.is_twin(it, symbol) || r.overrides(symbol, it)) {
            match kept.iter().position(|&it| r.overrides(it, symbol)) {
                Some(first) => {
                    kept[first] = symbol;
                    kept.retain(|&it| it == symbol || !r.overrides(it, symbol));
                }
                None => kept.push(symbol),
            }
        }
    }
    (kept, more)
}
