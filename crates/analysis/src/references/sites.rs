//! Places and definitions as plain values, for people to read.

use super::hit::{Doubt, Hit, Role, Verdict};
use crate::outline::{DefinitionId, Expr, Form, Kind, Outline, Place};
use crate::resolve::{Resolver, Symbol};
use crate::span::{Lines, Span};

/// A longer line is cut around the place.
const MAX_LINE_BYTES: usize = 120;

#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub path: String,
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    pub text: String,
    /// The definition that it stands in.
    pub within: Option<String>,
    pub verdict: Verdict,
    pub role: Role,
    /// Which definition it uses, or the first that it may use.
    pub target: usize,
    /// The name of the object whose member it is.
    pub receiver: Option<String>,
    /// It is possible, and something speaks against it.
    pub is_weak: bool,
}

impl Site {
    pub(super) fn new(path: &str, text: &str, lines: &Lines, at: u32, verdict: Verdict, role: Role) -> Self {
        let (line, column) = (lines.number(at), lines.column(at));
        let text = line_around(text, lines.span(line), at);
        Self {
            path: path.into(),
            line,
            column,
            text,
            within: None,
            verdict,
            role,
            target: 0,
            receiver: None,
            is_weak: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Defined {
    pub name: String,
    pub owner: Option<String>,
    pub kind: Kind,
    pub path: String,
    pub line: u32,
    pub column: u32,
    /// With its decorators.
    pub first_line: u32,
    pub last_line: u32,
    pub text: String,
}

impl Defined {
    pub(crate) fn new(path: &str, outline: &Outline, lines: &Lines, id: DefinitionId) -> Self {
        let (name, at) = (outline.label(id), outline.position(id));
        Self {
            name: name.into(),
            owner: outline
                .qualified_name(id)
                .strip_suffix(name)
                .and_then(|it| it.strip_suffix('.'))
                .map(String::from),
            kind: outline[id].kind,
            path: path.into(),
            line: lines.number(at),
            column: lines.column(at),
            first_line: lines.number(outline[id].extent.start.min(at)),
            last_line: lines.number(outline[id].extent.end.saturating_sub(1).max(at)),
            text: line_around(outline.source(), lines.span(lines.number(at)), at),
        }
    }

    pub(super) fn of_file(path: &str) -> Self {
        let (name, kind, text) = (path.into(), Kind::Namespace, String::new());
        Self {
            name,
            owner: None,
            kind,
            path: path.into(),
            line: 1,
            column: 1,
            first_line: 1,
            last_line: 1,
            text,
        }
    }

    pub fn is_file(&self) -> bool {
        self.name == self.path
    }

    pub fn full_name(&self) -> String {
        self.owner.as_ref().map_or_else(|| self.name.clone(), |owner| format!("{owner}.{}", self.name))
    }
}

pub fn line_around(text: &str, line: Span, at: u32) -> String {
    let start = text.floor_char_boundary(if line.range().len() > 2 * MAX_LINE_BYTES {
        (at as usize).saturating_sub(MAX_LINE_BYTES / 2).max(line.start as usize)
    } else {
        line.start as usize
    });
    let rest = text.get(start..line.end as usize).unwrap_or_default();
    let rest = rest[..rest.floor_char_boundary(4 * MAX_LINE_BYTES)].trim();
    let shown = &rest[..rest.floor_char_boundary(MAX_LINE_BYTES)];
    let dots = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{shown}{}", dots(start > line.start as usize), dots(shown.len() < rest.len()))
}

/// The innermost that has a name, even if it is inside another.
fn function_around(outline: &Outline, hit: &Hit) -> Option<DefinitionId> {
    let is_named = |&id: &DefinitionId| outline[id].kind.is_callable() && !outline[id].name.is_empty();
    outline.enclosing(outline[hit.mention?].scope).find(is_named)
}

/// The innermost definition around a hit that other code can name.
pub fn holder_at(outline: &Outline, hit: &Hit) -> Option<DefinitionId> {
    let is_named = |&id: &DefinitionId| {
        outline[id].kind != Kind::Namespace
            && !outline.label(id).is_empty()
            && !outline[id].name.is_empty()
            && !outline.is_local(id)
            && outline.enclosing(outline[id].scope).all(|it| !outline[it].kind.is_callable())
    };
    let scope = hit.mention.map(|it| outline[it].scope).or(hit.definition.map(|it| outline[it].scope));
    let scoped = scope.and_then(|scope| outline.enclosing(scope).find(is_named));
    let is_function = scoped.is_some_and(|it| outline[it].kind.is_callable());
    let stated = || {
        outline.defined_before(hit.at).take(16).filter(is_named).find(|&id| {
            outline[id].extent.contains(hit.at)
                && outline[id].name.start != hit.at
                && outline[id].kind != Kind::Alias
        })
    };
    if is_function { scoped } else { stated().or(scoped) }
}

/// The name of the object whose member a mention is.
pub fn receiver_name(outline: &Outline, mention: Expr) -> Option<String> {
    match outline[mention].form {
        Form::Member(object, _) if outline[mention].place != Place::Key => name_of(outline, object),
        _ => None,
    }
}

fn name_of(outline: &Outline, object: Expr) -> Option<String> {
    match outline[object].form {
        Form::Name(_) | Form::Member(..) => Some(outline.spelling(object).into()),
        Form::Call(callee, _) => name_of(outline, callee).map(|name| format!("{name}()")),
        Form::Apply(inner, _) | Form::Index(inner) | Form::Part(inner, _) => {
            name_of(outline, inner).map(|name| format!("{name}[]"))
        }
        Form::Await(inner) | Form::Pointee(inner) => name_of(outline, inner),
        _ => None,
    }
}

/// The hits must be in the order of their files. One line counts once for each target and verdict.
pub fn sites(r: &Resolver, hits: &[Hit]) -> Vec<Site> {
    let mut sites: Vec<_> = every_site(r, hits, &|_, _| None).into_iter().map(|it| it.1).collect();
    for line in sites.chunk_by_mut(|a, b| a.line == b.line && a.path == b.path) {
        line.sort_by_key(|it| (it.verdict, it.target, it.role));
    }
    sites.dedup_by(|next, kept| {
        (next.line, &next.path) == (kept.line, &kept.path)
            && (next.target == kept.target || next.verdict != Verdict::Sure)
    });
    sites
}

/// One for each word, with what `doubt` says of it, given its file's text.
pub fn every_site(
    r: &Resolver,
    hits: &[Hit],
    doubt: &dyn Fn(&Hit, &str) -> Option<Doubt>,
) -> Vec<(Option<Doubt>, Site)> {
    let mut sites = Vec::new();
    for hits in hits.chunk_by(|a, b| a.file == b.file) {
        let file = hits[0].file;
        let is_text = hits.iter().all(|it| it.role == Role::Text) && !r.workspace.is_parsed(file);
        let outline = if is_text { None } else { r.parsed(file) };
        let read = outline.is_none().then(|| r.workspace.read(file).unwrap_or_default());
        let text = outline.map_or(read.as_deref().unwrap_or_default(), Outline::source);
        let lines = Lines::of(text);
        let mut hits: Vec<_> = hits.iter().filter(|hit| text.is_char_boundary(hit.at as usize)).collect();
        hits.sort_by_key(|hit| (hit.at, hit.verdict, hit.role));
        hits.dedup_by_key(|hit| hit.at);
        sites.extend(hits.into_iter().map(|hit| {
            let site = Site {
                within: outline.and_then(|outline| {
                    let around = function_around(outline, hit).or_else(|| holder_at(outline, hit))?;
                    Some(outline.qualified_name(around))
                }),
                target: hit.target,
                is_weak: hit.is_weak,
                receiver: outline
                    .zip(hit.mention)
                    .and_then(|(outline, mention)| receiver_name(outline, mention)),
                ..Site::new(r.path(file), text, &lines, hit.at, hit.verdict, hit.role)
            };
            (doubt(hit, text), site)
        }));
    }
    sites
}

pub fn defined(r: &Resolver, symbol: Symbol) -> Defined {
    let outline = r.outline(symbol.file);
    Defined::new(r.path(symbol.file), outline, &Lines::of(outline.source()), symbol.id)
}
