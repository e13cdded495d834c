//! A Go type does not say which interfaces it has. When it loses one, what breaks is each place that passes it as one.

use std::rc::Rc;

use syntax::{Kind, Language, Signature};

use super::leads::Reach;
use super::meaning::{Meaning, Symbol};
use super::resolver::Resolver;
use super::search::search;
use super::site::{Certainty, Site};
use super::sources::File;
use super::target::Target;

/// Where a value goes.
enum Destination {
    /// With the words of its declared type.
    Typed(Vec<String>),
    /// A variable that takes its type, by its name's position.
    Variable(usize),
}

/// `method` is as it was before the edit. Gives the interfaces' names, and the places.
pub fn lost_interfaces(
    resolver: &Resolver,
    method: &Symbol,
    reach: Reach,
) -> Option<(Vec<String>, Vec<Site>)> {
    let key = Some(method.key()).filter(|key| Language::of(&key.path) == Some(Language::Go))?;
    let class = resolver.in_file(&resolver.sources.file(&key.path)?, key.owner.as_ref()?);
    let interfaces = interfaces_lost_by(resolver, &class, method);
    let class = class.symbol().filter(|class| !class.is(Kind::Interface) && !interfaces.is_empty())?;
    let mut broken = Vec::new();
    let mut holders = vec![Target::of(class)];
    // First the type's own values, then the variables of a package that hold one.
    for _ in 0..2 {
        let sites =
            search(resolver, &std::mem::take(&mut holders), None, reach, |path| path.ends_with(".go")).sites;
        for site in sites.into_iter().filter(|site| site.certainty == Certainty::Sure) {
            let Some(file) = resolver.sources.file(&site.path) else { continue };
            let is_lost = |at| matches!(destination(resolver, &file, at), Some(Destination::Typed(words)) if words.iter().any(|word| interfaces.contains(word)));
            match destination(resolver, &file, site.at) {
                Some(Destination::Variable(name)) => match file.source.defined_at(name) {
                    Some(variable) => holders.push(Target::of(Symbol::new(&file, variable))),
                    None => {
                        let tokens = &file.source.tokens;
                        let end =
                            file.source.around(name).next().map_or(name, |function| function.extent.end);
                        let later =
                            tokens.occurrences(tokens.at(name)).filter(|at| (name + 1..end).contains(at));
                        broken.extend(
                            later
                                .filter(|at| is_lost(*at))
                                .map(|at| Site { line: tokens.line(at), ..site.clone() }),
                        );
                    }
                },
                _ if is_lost(site.at) => broken.push(site),
                _ => {}
            }
        }
        if holders.is_empty() {
            break;
        }
    }
    broken.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    Some((interfaces, broken))
}

fn interfaces_lost_by(resolver: &Resolver, class: &Meaning, method: &Symbol) -> Vec<String> {
    let name = &method.definition().name;
    let signature = |symbol: &Symbol| Signature::of(&symbol.source().tokens, symbol.definition());
    let now = resolver.member(class, name, Language::Go).symbol();
    let nodes = resolver.sources.graph(|graph| graph.nodes_named(name)).unwrap_or_default();
    let mut paths: Vec<_> =
        nodes.iter().map(|node| node.file.as_str()).chain(resolver.sources.changed()).collect();
    paths.sort_unstable();
    paths.dedup();
    let mut lost = Vec::new();
    for file in
        paths.into_iter().filter(|path| path.ends_with(".go")).filter_map(|path| resolver.sources.file(path))
    {
        for interface in file.source.definitions.iter().filter(|it| it.kind == Kind::Interface) {
            let Some(wanted) = file.source.named(Some(&interface.name), name).next() else { continue };
            let wanted = signature(&Symbol::new(&file, wanted));
            let fits = |own: &Symbol| {
                signature(own)
                    .zip(wanted.as_ref())
                    .is_some_and(|(own, wanted)| own.can_override(wanted, Language::Go))
            };
            let mut methods =
                file.source.definitions.iter().filter(|it| it.owner.as_ref() == Some(&interface.name));
            if fits(method)
                && !now.as_ref().is_some_and(fits)
                && methods.all(|it| resolver.member(class, &it.name, Language::Go).key().is_some())
            {
                lost.push(interface.name.clone());
            }
        }
    }
    lost.sort();
    lost.dedup();
    lost
}

/// For `name`, `&pkg.name{…}` or `(*name)(nil)`, if that is a whole expression.
fn destination(resolver: &Resolver, file: &Rc<File>, at: usize) -> Option<Destination> {
    let (source, tokens) = (&file.source, &file.source.tokens);
    let mut start = if tokens.before(at) == "." { at.checked_sub(2)? } else { at };
    let mut end = if tokens.after(at) == "{" { tokens.skip(at + 1) } else { at + 1 };
    if tokens.before(start) == "*" && tokens.at(end) == ")" && tokens.after(end) == "(" {
        start = start.checked_sub(2)?;
        end = tokens.skip(end + 1);
    }
    start -= usize::from(tokens.before(start) == "&");
    let words = |file: &File, range: std::ops::Range<usize>| {
        Destination::Typed(range.map(|at| file.source.tokens.at(at).into()).collect())
    };
    match tokens.before(start) {
        _ if matches!(tokens.at(end), "." | "(" | "[") => None,
        ":=" => Some(Destination::Variable(start.checked_sub(2)?)),
        "=" if source.defined_at(start.checked_sub(2)?).is_some()
            || tokens.at(start.wrapping_sub(3)) == "var" =>
        {
            Some(Destination::Variable(start - 2))
        }
        "=" => Some(words(file, start - 2..start)),
        "return" => {
            let results = tokens.skip(source.around(at).next()?.parameters?);
            Some(words(file, results..(results..at).find(|brace| tokens.at(*brace) == "{")?))
        }
        "(" | "," => {
            let name = tokens.parent(start).filter(|open| tokens.at(*open) == "(")?.checked_sub(1)?;
            let callee =
                Some(name).filter(|name| tokens.is_word(*name) && source.defined_at(*name).is_none())?;
            let callee = resolver.meaning_at(file, callee).symbol()?;
            let open = callee.definition().parameters?;
            Some(words(&callee.file, open..callee.source().tokens.skip(open)))
        }
        _ => None,
    }
}
