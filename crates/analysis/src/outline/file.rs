use std::ops::Index;

use super::definition::{Definition, Flags, Kind};
use super::expression::{Expression, Form, Place, Record};
use super::ids::{DefinitionId, Expr, List, ScopeId};
use crate::span::Span;
use crate::words::occurrences;

/// Text that is not code.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Region {
    /// Also a string that stands alone as documentation.
    Comment,
    /// Whatever else cannot mean a definition: labels, prose, the paths of imports.
    Inert,
    String,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Scope {
    pub parent: Option<ScopeId>,
    pub owner: Option<DefinitionId>,
}

#[derive(Debug, Default)]
pub struct Outline {
    /// The file's text, and after it the names that it only implies.
    pub(super) text: String,
    pub(super) length: usize,
    pub(super) scopes: Vec<Scope>,
    pub(super) definitions: Vec<Definition>,
    pub(super) expressions: Vec<Expression>,
    pub(super) lists: Vec<Expr>,
    pub(super) regions: Vec<(Span, Region)>,
    /// Later values of variables.
    pub(super) assignments: Vec<(DefinitionId, Expr)>,
    pub records: Vec<Record>,
    /// Where the files of one folder may belong to several packages: the name of this one's.
    pub package: Option<Span>,
    /// Where the grammar did not understand the text.
    pub errors: Vec<Span>,
    /// The first error that is proved, by an exact parser or by its brackets: its offset and its message.
    pub syntax_error: Option<(u32, String)>,
    by_name: Vec<DefinitionId>,
    /// Where in `by_name` each scope's definitions start.
    scope_starts: Vec<u32>,
    by_position: Vec<DefinitionId>,
    mentions: Vec<Expr>,
}

impl Outline {
    /// `writes` are the assignments to plain names, as target and value.
    pub(super) fn index(&mut self, writes: &[(Expr, Expr)]) {
        let mut by_name: Vec<_> = self.ids().collect();
        by_name
            .sort_by(|&a, &b| self[a].scope.cmp(&self[b].scope).then_with(|| self.name(a).cmp(self.name(b))));
        let start_of = |scope| by_name.partition_point(|&id| self[id].scope < ScopeId(scope)) as u32;
        self.scope_starts = (0..self.scopes.len() as u32).map(start_of).collect();
        self.by_name = by_name;
        let mut by_position: Vec<_> = self.ids().collect();
        by_position.sort_by_key(|&id| self[id].name.start);
        self.by_position = by_position;

        let is_mention = |id: &Expr| {
            matches!(self[*id].form, Form::Name(_) | Form::Member(..) | Form::Label(_) | Form::Injected)
        };
        let mut mentions: Vec<_> = self.expression_ids().filter(is_mention).collect();
        mentions.sort_by_key(|&id| self[id].span.start);
        self.mentions = mentions;

        let variable = |target: Expr| {
            let named = |scope| self.named(scope, self.spelling(target)).first().copied();
            self.scopes_from(self[target].scope).find_map(named)
        };
        self.assignments =
            writes.iter().filter_map(|&(target, value)| Some((variable(target)?, value))).collect();
        self.assignments.sort();
        self.regions.sort();
        // The types that a comment states are read, but stay a part of it.
        self.regions.dedup_by(|inner, outer| outer.1 == Region::Comment && outer.0.contains(inner.0.start));
        self.errors.sort();
        self.errors.dedup_by(|next, open| {
            open.end = if next.start <= open.end { open.end.max(next.end) } else { return false };
            true
        });
        self.text.shrink_to_fit();
        self.definitions.shrink_to_fit();
        self.expressions.shrink_to_fit();
        self.lists.shrink_to_fit();
    }

    pub fn source(&self) -> &str {
        &self.text[..self.length]
    }

    pub fn text(&self, span: Span) -> &str {
        span.of(&self.text)
    }

    pub fn is_written(&self, span: Span) -> bool {
        !span.is_empty() && span.end as usize <= self.length
    }

    pub fn name(&self, id: DefinitionId) -> &str {
        self.text(self[id].name)
    }

    pub fn spelling(&self, id: Expr) -> &str {
        self.text(self[id].span)
    }

    /// Where to point for a definition.
    pub fn position(&self, id: DefinitionId) -> u32 {
        if self.is_written(self[id].name) { self[id].name.start } else { self[id].extent.start }
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = DefinitionId> + use<> {
        (0..self.definitions.len() as u32).map(DefinitionId)
    }

    pub fn expression_ids(&self) -> impl Iterator<Item = Expr> + use<> {
        (0..self.expressions.len() as u32).map(Expr).filter(|id| !id.is_shared())
    }

    /// In the order of their names.
    pub fn in_scope(&self, scope: ScopeId) -> &[DefinitionId] {
        let start_of =
            |scope: usize| self.scope_starts.get(scope).map_or(self.by_name.len(), |&it| it as usize);
        &self.by_name[start_of(scope.0 as usize)..start_of(scope.0 as usize + 1)]
    }

    /// In the order of the text.
    pub fn named(&self, scope: ScopeId, name: &str) -> &[DefinitionId] {
        equal_range(self.in_scope(scope), name, |&id| self.name(id))
    }

    pub fn members_named(&self, owner: DefinitionId, name: &str) -> &[DefinitionId] {
        self[owner].inner.map_or(&[], |inner| self.named(inner, name))
    }

    pub fn members(&self, owner: DefinitionId) -> &[DefinitionId] {
        self[owner].inner.map_or(&[], |inner| self.in_scope(inner))
    }

    /// In the order of the text.
    pub fn members_of_kind(&self, owner: DefinitionId, kind: Kind) -> Vec<DefinitionId> {
        let mut found: Vec<_> =
            self.members(owner).iter().copied().filter(|&id| self[id].kind == kind).collect();
        found.sort_unstable();
        found
    }

    pub fn defined_at(&self, offset: u32) -> &[DefinitionId] {
        equal_range(&self.by_position, offset, |&id| self[id].name.start)
    }

    /// From the nearest.
    pub fn defined_before(&self, offset: u32) -> impl Iterator<Item = DefinitionId> {
        self.by_position[..self.by_position.partition_point(|&id| self[id].name.start <= offset)]
            .iter()
            .rev()
            .copied()
    }

    /// One word may say several things: a shorthand property is a key and a variable.
    pub fn mentions_at(&self, offset: u32) -> &[Expr] {
        equal_range(&self.mentions, offset, |&id| self[id].span.start)
    }

    pub fn assigned_to(&self, id: DefinitionId) -> impl Iterator<Item = Expr> {
        equal_range(&self.assignments, id, |it| it.0).iter().map(|it| it.1)
    }

    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.regions.iter().filter(|it| it.1 == Region::String).map(|it| self.text(it.0))
    }

    pub fn region_at(&self, offset: u32) -> Option<Region> {
        self.region_with(offset).map(|it| it.1)
    }

    pub fn region_around(&self, offset: u32, kind: Region) -> Option<Span> {
        self.region_with(offset).filter(|it| it.1 == kind).map(|it| it.0)
    }

    fn region_with(&self, offset: u32) -> Option<(Span, Region)> {
        let before = &self.regions[..self.regions.partition_point(|it| it.0.start <= offset)];
        before.last().filter(|it| it.0.contains(offset)).copied()
    }

    pub fn is_misread_at(&self, offset: u32) -> bool {
        self.errors[..self.errors.partition_point(|it| it.start <= offset)]
            .last()
            .is_some_and(|it| it.contains(offset))
    }

    /// Its text without comments and layout.
    pub fn code(&self, span: Span) -> String {
        let mut code = String::new();
        let mut at = span.start;
        let regions = &self.regions[self.regions.partition_point(|it| it.0.start < span.start)..];
        for &(region, kind) in
            regions.iter().take_while(|it| it.0.end <= span.end).filter(|it| it.0.start >= span.start)
        {
            code.extend(self.text(Span { start: at, end: region.start }).split_whitespace());
            if kind != Region::Comment {
                code += self.text(region);
            }
            at = at.max(region.end);
        }
        code.extend(self.text(Span { start: at, end: span.end }).split_whitespace());
        code
    }

    /// Where to point for an expression.
    pub fn start_of(&self, id: Expr) -> Option<u32> {
        match self[id].form {
            _ if self.is_written(self[id].span) => Some(self[id].span.start),
            Form::Instance(inner) | Form::Part(inner, _) | Form::Index(inner) | Form::Await(inner) => {
                self.start_of(inner)
            }
            _ => match self[id].place {
                Place::Initial(holder) => Some(self.position(holder)),
                _ => None,
            },
        }
    }

    /// From the innermost.
    pub fn scopes_from(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |scope| self.scopes[scope.0 as usize].parent)
    }

    pub fn scope_owner(&self, scope: ScopeId) -> Option<DefinitionId> {
        self.scopes[scope.0 as usize].owner
    }

    /// What it is a direct member, parameter or local of.
    pub fn owner(&self, id: DefinitionId) -> Option<DefinitionId> {
        self.scope_owner(self[id].scope)
    }

    /// From the innermost.
    pub fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = DefinitionId> {
        self.scopes_from(scope).filter_map(|scope| self.scope_owner(scope))
    }

    /// Whether one definition replaces an earlier one that nothing between them has used.
    pub fn hides(&self, later: DefinitionId, earlier: DefinitionId) -> bool {
        let (first, second) = (&self[earlier], &self[later]);
        let is_used = || {
            let between = Span { start: first.extent.end, end: second.name.start };
            let is_run = |&it: &Expr| self[it].scope == first.scope;
            occurrences(self.text(between), self.name(later))
                .any(|at| self.mentions_at(between.start + at).iter().any(is_run))
        };
        earlier < later
            && first.is(Flags::HIDING)
            && second.is(Flags::HIDING)
            && (first.scope, self.name(earlier)) == (second.scope, self.name(later))
            && !is_used()
    }

    pub fn is_member(&self, id: DefinitionId) -> bool {
        self.owner(id).is_some_and(|owner| self[owner].kind.has_members())
    }

    /// Whether only the code around it can name it.
    pub fn is_local(&self, id: DefinitionId) -> bool {
        let is_open =
            |owner: DefinitionId| self[owner].kind.has_members() || self[owner].kind == Kind::Namespace;
        matches!(self[id].kind, Kind::Parameter | Kind::Narrowing)
            || (self[id].scope != ScopeId::FILE
                && (self[id].kind == Kind::TypeParameter || !self.owner(id).is_some_and(is_open)))
    }

    /// What people call it. A literal goes by the name of what holds it, and an extension by its type's.
    pub fn label(&self, id: DefinitionId) -> &str {
        match self[id].kind {
            Kind::Extension => self.spelling(self.head(self[id].declared)),
            _ if self[id].name.is_empty() => self.holder(id).map_or("", |holder| self.name(holder)),
            _ => self.name(id),
        }
    }

    /// The definition whose value or type a literal is.
    pub fn holder(&self, literal: DefinitionId) -> Option<DefinitionId> {
        let extent = self[literal].extent;
        let holds = |id: &DefinitionId| {
            let it = &self[*id];
            !it.name.is_empty() && it.extent.start <= extent.start && extent.end <= it.extent.end
        };
        // A holder is defined just before its literal, is named just after it, or else encloses it.
        let before = (literal.0.saturating_sub(3)..literal.0).rev().map(DefinitionId);
        let after = self.by_position.partition_point(|&id| self[id].name.start < extent.end);
        before
            .chain(self.by_position.get(after).copied())
            .chain(self.enclosing(self[literal].scope))
            .find(holds)
    }

    /// `Cart.total`. Namespaces are left out.
    pub fn qualified_name(&self, id: DefinitionId) -> String {
        match self.owner(id).filter(|_| self.is_member(id)).map(|owner| self.label(owner)) {
            Some(owner) if !matches!(owner, "" | super::definition::WHOLE) => {
                format!("{owner}.{}", self.label(id))
            }
            _ => self.label(id).into(),
        }
    }

    /// A generic type without its arguments.
    pub fn head(&self, id: Expr) -> Expr {
        match self[id].form {
            Form::Apply(generic, _) | Form::TypeOf(generic) => self.head(generic),
            _ => id,
        }
    }

    /// The call of which a name is the callee.
    pub fn call_of(&self, id: Expr) -> Option<Expr> {
        match self[id].place {
            Place::Callee(call) => Some(call),
            Place::Branch(outer) if matches!(self[outer].form, Form::Apply(..)) => self.call_of(outer),
            _ => None,
        }
    }

    /// What a project's other files can name or reach, in the order of the text.
    pub fn symbols(&self) -> impl Iterator<Item = DefinitionId> {
        self.by_position.iter().copied().filter(|&id| {
            let it = &self[id];
            self.is_written(it.name) && !self.is_local(id) && it.kind != Kind::Alias && !it.is(Flags::IMPLIED)
        })
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
            + self.scopes.capacity() * (size_of::<Scope>() + size_of::<u32>())
            + self.definitions.len() * (size_of::<Definition>() + 2 * size_of::<DefinitionId>())
            + self.expressions.len() * size_of::<Expression>()
            + (self.lists.len() + self.mentions.capacity()) * size_of::<Expr>()
            + self.regions.capacity() * size_of::<(Span, Region)>()
    }
}

fn equal_range<T, K: Ord>(sorted: &[T], wanted: K, key: impl Fn(&T) -> K) -> &[T] {
    let later = &sorted[sorted.partition_point(|it| key(it) < wanted)..];
    // Most ranges are short, so their end is looked for near their start.
    let beyond =
        (0..).map(|power| (1 << power) - 1).find(|&at| later.get(at).is_none_or(|it| key(it) != wanted));
    let near = &later[..beyond.unwrap_or_default().min(later.len())];
    &near[..near.partition_point(|it| key(it) == wanted)]
}

impl Index<DefinitionId> for Outline {
    type Output = Definition;

    fn index(&self, id: DefinitionId) -> &Definition {
        &self.definitions[id.0 as usize]
    }
}

impl Index<Expr> for Outline {
    type Output = Expression;

    fn index(&self, id: Expr) -> &Expression {
        &self.expressions[id.0 as usize]
    }
}

impl Index<List> for Outline {
    type Output = [Expr];

    fn index(&self, list: List) -> &[Expr] {
        &self.lists[list.start as usize..list.end as usize]
    }
}
