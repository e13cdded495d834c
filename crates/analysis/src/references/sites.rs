//! Places and definitions as plain values, for people to read.

use super::hit::{Hit, Role, Verdict};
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

fn receiver_name(outline: &Outline, object: Expr) -> Option<String> {
    match outline[object].form {
        Form::Name(_) | Form::Member(..) => Some(outline.spelling(object).into()),
        Form::Call(callee, _) => receiver_name(outline, callee).map(|name| format!("{name}()")),
        Form::Apply(inner, _) | Form::Index(inner) | Form::Part(inner, _) => {
            receiver_name(outline, inner).map(|name| format!("{name}[]"))
        }
        Form::Await(inner) | Form::Pointee(inner) => receiver_name(outline, inner),
        _ => None,
    }
}

/// The hits must be in the order of their files. One line counts once for each target and verdict.
pub fn sites(r: &Resolver, hits: &[Hit]) -> Vec<Site> {
    let mut sites: Vec<Site> = Vec::new();
    for hits in hits.chunk_by(|a, b| a.file == b.file) {
        let file = hits[0].file;
        let outline = if hits.iter().all(|it| it.role == Role::Text) && !r.workspace.is_parsed(file) {
            None
        } else {
            r.parsed(file)
        };
        let read = outline.is_none().then(|| r.workspace.read(file).unwrap_or_default());
        let text = outline.map_or(read.as_deref().unwrap_or_default(), Outline::source);
        let lines = Lines::of(text);
        let mut hits: Vec<_> = hits
            .iter()
            .filter(|hit| text.is_char_boundary(hit.at as usize))
            .map(|hit| (lines.number(hit.at), hit))
            .collect();
        hits.sort_by_key(|(line, hit)| (*line, hit.verdict, hit.target, hit.role));
        hits.dedup_by(|next, kept| next.0 == kept.0 && (next.1.target == kept.1.target || !next.1.is_sure()));
        sites.extend(hits.into_iter().map(|(line, hit)| Site {
            path: r.path(file).into(),
            line,
            column: lines.column(hit.at),
            text: line_around(text, lines.span(line), hit.at),
            within: outline.and_then(|outline| Some(outline.qualified_name(holder_at(outline, hit)?))),
            verdict: hit.verdict,
            role: hit.role,
            target: hit.target,
            receiver: outline.zip(hit.mention).and_then(|(outline, mention)| match outline[mention].form {
                Form::Member(object, _) if outline[mention].place != Place::Key => {
                    receiver_name(outline, object)
                }
                _ => None,
            }),
        }));
    }
    sites
}

pub fn defined(r: &Resolver, symbol: Symbol) -> Defined {
    let outline = r.outline(symbol.file);
    Defined::new(r.path(symbol.file), outline, &Lines::of(outline.source()), symbol.id)
}
