//! tree-sitter's tree as one flat array, in which every step to a child or a parent takes constant time.

use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, Parser};

use crate::span::Span;

/// Reading a tree recurses. A file that is nested deeper is not parsed. A chain of calls takes two levels for each.
const MAX_DEPTH: usize = 2500;

pub struct Grammar {
    language: tree_sitter::Language,
    kinds: Vec<String>,
    fields: Vec<String>,
}

impl Grammar {
    pub fn new(language: impl Into<tree_sitter::Language>) -> Self {
        let language = language.into();
        let kinds = (0..language.node_kind_count() as u16).map(|id| language.node_kind_for_id(id));
        let fields = (0..=language.field_count() as u16).map(|id| language.field_name_for_id(id));
        Self {
            kinds: kinds.map(|name| name.unwrap_or_default().into()).collect(),
            fields: fields.map(|name| name.unwrap_or_default().into()).collect(),
            language,
        }
    }
}

struct Entry {
    kind: u16,
    field: u16,
    is_named: bool,
    span: Span,
    parent: u32,
    /// The first entry that is not inside this one.
    next: u32,
}

pub struct Tree<'a> {
    text: &'a str,
    grammar: &'a Grammar,
    entries: Vec<Entry>,
    pub comments: Vec<Span>,
    pub errors: Vec<Span>,
    pub is_too_deep: bool,
}

/// What to parse: a part of a file, in the surroundings that make it a program.
pub struct Fragment<'a> {
    pub before: &'a str,
    pub span: Span,
    /// In place of the span's text, and as long.
    pub text: &'a str,
    pub after: &'a str,
}

impl<'a> Tree<'a> {
    /// `None` if it was stopped.
    pub fn parse(
        grammar: &'a Grammar,
        text: &'a str,
        fragment: &Fragment,
        must_stop: &dyn Fn() -> bool,
    ) -> Option<Self> {
        let source = [fragment.before, fragment.text, fragment.after].concat();
        let mut parser = Parser::new();
        parser.set_language(&grammar.language).ok()?;
        let mut progress =
            |_: &_| if must_stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let parsed = parser.parse_with_options(
            &mut |offset, _| source.as_bytes().get(offset..).unwrap_or_default(),
            None,
            Some(ParseOptions::new().progress_callback(&mut progress)),
        )?;
        let mut tree = Self {
            text,
            grammar,
            entries: Vec::new(),
            comments: Vec::new(),
            errors: Vec::new(),
            is_too_deep: false,
        };
        tree.flatten(&parsed, fragment);
        Some(tree)
    }

    fn flatten(&mut self, parsed: &tree_sitter::Tree, fragment: &Fragment) {
        let in_file = |offset: usize| {
            let inside = offset.saturating_sub(fragment.before.len()).min(fragment.text.len());
            fragment.span.start as usize + inside
        };
        let mut cursor = parsed.walk();
        let mut open: Vec<u32> = Vec::new();
        loop {
            let node = cursor.node();
            let span = Span::new(in_file(node.start_byte()), in_file(node.end_byte()));
            let kind = node.kind_id();
            let index = self.entries.len() as u32;
            self.is_too_deep |= open.len() == MAX_DEPTH;
            if node.is_error() || node.is_missing() {
                self.errors.push(span);
            }
            if self.grammar.kinds.get(kind as usize).is_some_and(|kind| kind.ends_with("comment")) {
                self.comments.push(span);
            } else if open.len() < MAX_DEPTH && !node.is_missing() {
                self.entries.push(Entry {
                    kind,
                    field: cursor.field_id().map_or(0, |id| id.get()),
                    is_named: node.is_named(),
                    span,
                    parent: open.last().copied().unwrap_or(ABSENT),
                    next: index + 1,
                });
                if cursor.goto_first_child() {
                    open.push(index);
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(closed) = open.pop() else { return };
                self.entries[closed as usize].next = self.entries.len() as u32;
                cursor.goto_parent();
            }
        }
    }

    /// An error that no gap in the grammar can explain: its offset, and what it is.
    pub fn proved_error(&self) -> Option<(u32, &'static str)> {
        let first = self.errors.iter().map(|it| it.start).min()?;
        // Each branch of a preprocessor's condition may open the same bracket.
        if self.text.lines().any(|line| {
            line.trim_start().strip_prefix('#').is_some_and(|it| it.trim_start().starts_with("if"))
        }) {
            return None;
        }
        let tokens =
            self.entries.iter().filter(|it| !it.is_named).flat_map(|it| it.span.of(self.text).bytes());
        let mut open = [0i64; 3];
        for byte in tokens {
            for (count, pair) in open.iter_mut().zip([b"()", b"[]", b"{}"]) {
                *count += i64::from(byte == pair[0]) - i64::from(byte == pair[1]);
            }
        }
        (open != [0; 3]).then_some((first, "A bracket from here on has no partner"))
    }

    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }
}

const ABSENT: u32 = u32::MAX;

/// Half-written code lacks any part, so a node may be absent: it then has no kind, text or children.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a Tree<'a>,
    index: u32,
}

impl<'a> Node<'a> {
    fn entry(self) -> Option<&'a Entry> {
        self.tree.entries.get(self.index as usize)
    }

    fn at(self, index: u32) -> Self {
        Self { index, ..self }
    }

    pub fn absent(self) -> Self {
        self.at(ABSENT)
    }

    pub fn exists(self) -> bool {
        self.entry().is_some()
    }

    pub fn or(self, other: Self) -> Self {
        if self.exists() { self } else { other }
    }

    pub fn kind(self) -> &'a str {
        self.entry()
            .map_or("", |it| self.tree.grammar.kinds.get(it.kind as usize).map_or("ERROR", |kind| kind))
    }

    pub fn is(self, kind: &str) -> bool {
        self.kind() == kind
    }

    /// The name of the field of its parent that it fills.
    pub fn role(self) -> &'a str {
        self.entry().and_then(|it| self.tree.grammar.fields.get(it.field as usize)).map_or("", |name| name)
    }

    pub fn span(self) -> Span {
        self.entry().map(|it| it.span).unwrap_or_default()
    }

    pub fn text(self) -> &'a str {
        self.span().of(self.tree.text)
    }

    pub fn parent(self) -> Self {
        self.at(self.entry().map_or(ABSENT, |it| it.parent))
    }

    /// The children, keywords and punctuation included.
    pub fn tokens(self) -> impl Iterator<Item = Self> + Clone {
        let end = self.entry().map_or(0, |it| it.next);
        let inside = move |index: u32| (index < end).then(|| self.at(index));
        std::iter::successors(inside(self.index.saturating_add(1)), move |child| inside(child.entry()?.next))
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.tokens().filter(|child| child.entry().is_some_and(|it| it.is_named))
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index..self.entry().map_or(0, |it| it.next)).map(move |index| self.at(index))
    }

    pub fn nth(self, position: usize) -> Self {
        self.children().nth(position).unwrap_or(self.absent())
    }

    pub fn first(self) -> Self {
        self.nth(0)
    }

    pub fn last(self) -> Self {
        self.children().last().unwrap_or(self.absent())
    }

    pub fn field(self, role: &str) -> Self {
        self.tokens().find(|child| child.role() == role).unwrap_or(self.absent())
    }

    pub fn fields(self, role: &str) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.role() == role)
    }

    pub fn child(self, kind: &str) -> Self {
        self.tokens().find(|child| child.is(kind)).unwrap_or(self.absent())
    }

    pub fn all(self, kind: &str) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.is(kind))
    }

    pub fn has(self, kind: &str) -> bool {
        self.child(kind).exists()
    }

    /// The first child with a name after a token.
    pub fn after(self, token: &str) -> Self {
        let later = self.tokens().skip_while(|child| !child.is(token)).skip(1);
        later.into_iter().find(|child| child.entry().is_some_and(|it| it.is_named)).unwrap_or(self.absent())
    }
}

impl From<Node<'_>> for Span {
    fn from(node: Node) -> Self {
        node.span()
    }
}
