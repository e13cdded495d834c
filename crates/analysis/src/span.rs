const MAX_COUNTED_BYTES: usize = 4096;

/// A range of bytes in a file's text.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn of(self, text: &str) -> &str {
        text.get(self.range()).unwrap_or_default()
    }

    pub fn contains(self, offset: u32) -> bool {
        self.start <= offset && offset < self.end
    }

    pub fn is_empty(self) -> bool {
        self.end <= self.start
    }

    /// Widened to the lines of `text` that it touches, without the last line break.
    pub fn whole_lines(self, text: &str) -> Self {
        let (bytes, start, end) = (text.as_bytes(), self.start as usize, self.end as usize);
        let (before, after) = (&bytes[..start.min(bytes.len())], &bytes[end.min(bytes.len())..]);
        let line_end = memchr::memchr(b'\n', after).map_or(bytes.len(), |at| end + at);
        Self::new(memchr::memrchr(b'\n', before).map_or(0, |at| at + 1), line_end)
    }

    /// Where `part`, a slice of `text`, is.
    pub fn within(text: &str, part: &str) -> Self {
        let start = part.as_ptr() as usize - text.as_ptr() as usize;
        Self::new(start, start + part.len())
    }
}

/// Turns offsets into lines.
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<u32>,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        let later = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end as u32 + 1);
        Self { text, starts: std::iter::once(0).chain(later).collect() }
    }

    /// From 1.
    pub fn number(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }

    /// In characters, from 1. In bytes on a line so long that counting for each of its names would take too long.
    pub fn column(&self, offset: u32) -> u32 {
        let start = self.starts[self.number(offset) as usize - 1];
        let before = Span { start, end: offset }.of(self.text);
        1 + if before.len() > MAX_COUNTED_BYTES { before.len() } else { before.chars().count() } as u32
    }

    /// The reverse of [`Self::number`] and [`Self::column`], on a line of a usual length.
    pub fn offset(&self, number: u32, column: u32) -> u32 {
        let line = self.span(number);
        line.of(self.text)
            .char_indices()
            .nth(column as usize - 1)
            .map_or(line.start, |it| line.start + it.0 as u32)
    }

    /// Without its line break. Empty past the last line.
    pub fn span(&self, number: u32) -> Span {
        let start_of =
            |index: u32| self.starts.get(index as usize).map_or(self.text.len(), |&at| at as usize);
        let start = start_of(number.saturating_sub(1));
        Span::new(start, start + self.text[start..start_of(number)].trim_end_matches(['\n', '\r']).len())
    }
}
