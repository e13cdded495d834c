//! One file's lines and definitions, and the excerpts that can be cut from them.

use std::ops::RangeInclusive;

use super::found::{Excerpt, Row, Shape};
use crate::languages::other::is_comment;
use crate::outline::{Kind, Outline, Region};
use crate::references::Defined;
use crate::span::Span;

/// A longer type is given as its outline.
const MAX_CLASS_LINES: u32 = 300;
const MAX_DOC_LINES: u32 = 12;
/// Around a line of a longer definition, only a window is given.
const MAX_LINES_AROUND: u32 = 80;
const WINDOW_LINES: u32 = 30;
/// Nobody writes a longer line by hand.
const MAX_LINE_BYTES: usize = 2000;
const START_OF_A_LONG_LINE: usize = 160;
const MAX_HEAD_LINES: u32 = 8;

pub struct Page<'a> {
    path: &'a str,
    text: &'a str,
    /// A carriage return stays, as in what `read` gives.
    lines: Vec<&'a str>,
    outline: Option<&'a Outline>,
    /// In the order of the text.
    definitions: Vec<Defined>,
}

impl<'a> Page<'a> {
    pub fn new(
        path: &'a str,
        text: &'a str,
        outline: Option<&'a Outline>,
        definitions: Vec<Defined>,
    ) -> Self {
        Self {
            path,
            text,
            lines: text.strip_suffix('\n').unwrap_or(text).split('\n').collect(),
            outline,
            definitions,
        }
    }

    pub fn length(&self) -> u32 {
        self.lines.len() as u32
    }

    fn line(&self, number: u32) -> &'a str {
        self.lines.get((number as usize).wrapping_sub(1)).copied().unwrap_or_default()
    }

    pub fn row(&self, number: u32) -> Row {
        match self.line(number) {
            line if line.len() <= MAX_LINE_BYTES => Row::Code(number, line.into()),
            line => {
                Row::Long(number, line.chars().count(), line.chars().take(START_OF_A_LONG_LINE).collect())
            }
        }
    }

    pub fn excerpt(&self, name: String, lines: RangeInclusive<u32>, shape: Shape, rows: Vec<Row>) -> Excerpt {
        let (path, (first_line, last_line)) = (self.path.into(), lines.into_inner());
        Excerpt {
            path,
            name,
            first_line,
            last_line,
            shape,
            rows,
            outline: Vec::new(),
            users: (Vec::new(), 0),
        }
    }

    pub fn definition(&self, it: &Defined) -> Excerpt {
        let lines = self.start_of(it)..=it.last_line.min(self.length());
        let outline = if it.kind.is_callable() { Vec::new() } else { self.outline_of(it) };
        if it.last_line - it.first_line >= MAX_CLASS_LINES && !outline.is_empty() {
            return self.excerpt(it.full_name(), lines, Shape::Outline, outline);
        }
        let mut rows = self.without_long_docs(it, &lines);
        if let [Row::Long(_, _, start)] = &mut rows[..] {
            *start = it.text.clone();
        }
        Excerpt { outline, ..self.excerpt(it.full_name(), lines, Shape::Whole, rows) }
    }

    /// Some languages write them after the type.
    pub fn methods_of(&self, class: &Defined) -> Option<Excerpt> {
        let is_own = |it: &&Defined| it.owner.as_ref() == Some(&class.name) && it.kind.is_callable();
        let is_outside = |it: &&Defined| !(class.first_line..=class.last_line).contains(&it.line);
        let is_alone =
            self.definitions.iter().filter(|it| it.name == class.name && it.kind.has_members()).count() < 2;
        let lines: Vec<_> =
            self.definitions.iter().filter(is_own).filter(is_outside).map(|it| it.line).collect();
        let range = *lines.first().filter(|_| is_alone)?..=*lines.last()?;
        Some(self.excerpt(class.full_name(), range, Shape::Methods, self.rows(lines)))
    }

    /// A file with no definitions gives its first lines.
    pub fn overview(&self) -> Excerpt {
        let lines = self.definitions.iter().filter(|it| !self.is_in_function(it)).map(|it| it.line);
        match self.rows(lines) {
            rows if rows.is_empty() => {
                let range = 1..=self.length().min(WINDOW_LINES);
                let shape =
                    if self.length() > WINDOW_LINES { Shape::Part(1, self.length()) } else { Shape::Lines };
                self.excerpt(String::new(), range.clone(), shape, self.rows(range))
            }
            rows => self.excerpt(String::new(), 1..=self.length(), Shape::FileOutline, rows),
        }
    }

    pub fn range(&self, lines: RangeInclusive<u32>) -> Excerpt {
        self.excerpt(String::new(), lines.clone(), Shape::Lines, self.rows(lines))
    }

    pub fn around(&self, line: u32) -> Excerpt {
        let holder = self.holder_of(line);
        if let Some(it) = holder.filter(|it| it.last_line - it.first_line < MAX_LINES_AROUND) {
            let lines = self.start_of(it)..=it.last_line.min(self.length());
            return self.excerpt(
                it.full_name(),
                lines.clone(),
                Shape::Whole,
                self.without_long_docs(it, &lines),
            );
        }
        let (first, last) =
            holder.map_or((1, self.length()), |it| (it.first_line, it.last_line.min(self.length())));
        let start =
            line.saturating_sub(WINDOW_LINES / 2).min((last + 1).saturating_sub(WINDOW_LINES)).max(first);
        let window = start..=last.min(start + WINDOW_LINES - 1);
        match holder {
            Some(it) => {
                self.excerpt(it.full_name(), window.clone(), Shape::Part(first, last), self.rows(window))
            }
            None => self.range(window),
        }
    }

    /// The smallest function or type that a line is in, or else any definition.
    pub fn holder_of(&self, line: u32) -> Option<&Defined> {
        let around = self.definitions.iter().filter(|it| (it.first_line..=it.last_line).contains(&line));
        let is_minor =
            |it: &Defined| !it.kind.is_callable() && !matches!(it.kind, Kind::Class | Kind::Interface);
        around.min_by_key(|it| (is_minor(it), it.last_line - it.first_line))
    }

    /// In a language that is not parsed.
    pub fn lines_with_code(&self, it: &Defined) -> impl Iterator<Item = (u32, &'a str)> {
        (it.line..=it.last_line.min(self.length()))
            .map(|it| (it, self.line(it)))
            .filter(|it| !is_comment(it.1))
    }

    pub fn rows(&self, lines: impl IntoIterator<Item = u32>) -> Vec<Row> {
        let mut lines: Vec<_> = lines.into_iter().collect();
        lines.sort_unstable();
        lines.dedup();
        lines.into_iter().map(|number| self.row(number)).collect()
    }

    fn is_in_function(&self, it: &Defined) -> bool {
        let before = &self.definitions[..self.definitions.partition_point(|other| other.line < it.line)];
        before
            .iter()
            .rfind(|other| other.kind.is_callable())
            .is_some_and(|function| it.line <= function.last_line)
    }

    fn inside<'b>(&'b self, it: &'b Defined) -> impl Iterator<Item = &'b Defined> {
        self.definitions.iter().filter(|other| (it.line + 1..=it.last_line).contains(&other.line))
    }

    /// Of a field that methods assign, the first assignment.
    fn outline_of(&self, it: &Defined) -> Vec<Row> {
        let mut names = rustc_hash::FxHashSet::default();
        let members: Vec<_> = self
            .inside(it)
            .filter(|it| names.insert((&it.owner, &it.name)) || it.kind.is_callable())
            .collect();
        let Some(first) = members.first() else { return Vec::new() };
        let opens = |number: &u32| self.line(*number).trim_end().ends_with(['{', ':']);
        let head_end =
            (it.line..first.first_line.min(it.line + MAX_HEAD_LINES)).find(opens).unwrap_or(it.line);
        self.rows((it.first_line..=head_end).chain(members.iter().map(|it| it.line)))
    }

    /// Where the comment or the prose that a line begins with starts and ends.
    fn remark_at(&self, number: u32) -> Option<Span> {
        let (outline, code) = (self.outline?, self.line(number).trim_start());
        outline.region_around(Span::within(self.text, code.get(..1)?).start, Region::Comment)
    }

    fn is_comment_line(&self, number: u32) -> bool {
        let line = self.line(number);
        let Some(remark) = self.remark_at(number) else {
            // A grammar may take a comment for the end of the statement before it.
            return is_comment(line)
                && (self.outline.is_none() || !line.trim_start().starts_with(['#', '-']));
        };
        let last = Span::within(self.text, line.trim_end()).end - 1;
        is_comment(remark.of(self.text))
            && self.outline.is_some_and(|it| it.region_at(last) == Some(Region::Comment))
    }

    /// With the comment just above it.
    fn start_of(&self, it: &Defined) -> u32 {
        let mut start = it.first_line;
        while start > 1 && self.is_comment_line(start - 1) {
            start -= 1;
            if let Some(remark) = self.remark_at(start) {
                let first = self.number_at(remark.start);
                start = if self.remark_at(first) == Some(remark) { first } else { return start + 1 };
            }
        }
        start
    }

    fn number_at(&self, offset: u32) -> u32 {
        self.lines.partition_point(|line| Span::within(self.text, line).start <= offset) as u32
    }

    /// The comment above a definition, and the string that opens its body.
    fn docs_of(&self, it: &Defined) -> [Option<RangeInclusive<u32>>; 2] {
        let opens_body = |number: &u32| {
            self.line(*number - 1).split('#').next().is_some_and(|it| it.trim_end().ends_with(':'))
        };
        let first = (it.line + 1..=it.last_line).find(opens_body);
        let prose = first.and_then(|number| Some((number, self.remark_at(number)?)));
        let prose = prose.filter(|(_, span)| !is_comment(span.of(self.text)));
        [
            it.first_line.checked_sub(1).map(|last| self.start_of(it)..=last),
            prose.map(|(first, span)| first..=self.number_at(span.end - 1)),
        ]
    }

    fn without_long_docs(&self, it: &Defined, lines: &RangeInclusive<u32>) -> Vec<Row> {
        let members = self.inside(it).filter(|_| !it.kind.is_callable());
        let docs = std::iter::once(it).chain(members).flat_map(|it| self.docs_of(it)).flatten();
        let cut = |doc: RangeInclusive<u32>| {
            let first = doc.clone().find(|&number| self.line(number).contains(char::is_alphanumeric))?;
            (doc.end() - doc.start() >= MAX_DOC_LINES && first < *doc.end())
                .then_some((first + 1, *doc.end()))
        };
        let cuts: Vec<_> = docs.filter(|doc| !doc.is_empty()).filter_map(cut).collect();
        let row = |number: u32| match cuts.iter().find(|(first, last)| (first..=last).contains(&&number)) {
            Some(&(first, last)) => (number == first).then_some(Row::Doc(first, last)),
            None => Some(self.row(number)),
        };
        lines.clone().filter_map(row).collect()
    }
}
