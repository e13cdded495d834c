//! Splits a byte stream into lines, in bounded memory.

use std::mem;

use bstr::ByteSlice;

/// Enough of each end of an overlong line to hold its id, whichever end the server put it at.
const EDGE_BYTES: usize = 128;

#[derive(Debug, PartialEq)]
pub enum Frame {
    Line(Vec<u8>),
    /// A line past the limit, of which only the two ends were kept.
    Overlong {
        head: Vec<u8>,
        tail: Vec<u8>,
    },
}

pub struct Framer {
    limit: usize,
    /// The line so far or, once it is overlong, its tail.
    line: Vec<u8>,
    overlong_head: Option<Vec<u8>>,
}

impl Framer {
    pub fn new(limit: usize) -> Self {
        Self { limit, line: Vec::new(), overlong_head: None }
    }

    pub fn push(&mut self, mut bytes: &[u8]) -> Vec<Frame> {
        let mut frames = Vec::new();
        while let Some(end) = bytes.find_byte(b'\n') {
            self.extend(&bytes[..end]);
            let line = mem::take(&mut self.line);
            frames.push(match self.overlong_head.take() {
                Some(head) => Frame::Overlong { head, tail: line },
                None => Frame::Line(line),
            });
            bytes = &bytes[end + 1..];
        }
        self.extend(bytes);
        frames
    }

    fn extend(&mut self, bytes: &[u8]) {
        let edge = EDGE_BYTES.min(self.limit);
        if self.overlong_head.is_none() && self.line.len() + bytes.len() > self.limit {
            self.overlong_head = Some(self.line.iter().chain(bytes).take(edge).copied().collect());
        }
        if self.overlong_head.is_none() {
            return self.line.extend_from_slice(bytes);
        }
        let ends = [last(&self.line, edge), last(bytes, edge)].concat();
        self.line = last(&ends, edge).to_vec();
    }
}

pub fn last(bytes: &[u8], length: usize) -> &[u8] {
    &bytes[bytes.len().saturating_sub(length)..]
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn frames_do_not_depend_on_how_the_bytes_arrive(
            lines in prop::collection::vec(prop::collection::vec(11u8.., 0..400), 0..8),
            chunk in 1usize..500,
            limit in 1usize..400,
        ) {
            let stream: Vec<u8> = lines.iter().flat_map(|line| [line.as_slice(), b"\n"].concat()).collect();
            let mut framer = Framer::new(limit);
            let mut frames = Vec::new();
            for bytes in stream.chunks(chunk) {
                frames.extend(framer.push(bytes));
                prop_assert!(framer.line.len() <= limit);
            }
            let edge = EDGE_BYTES.min(limit);
            let expected = lines.into_iter().map(|line| if line.len() > limit {
                Frame::Overlong { head: line[..edge].to_vec(), tail: last(&line, edge).to_vec() }
            } else {
                Frame::Line(line)
            });
            prop_assert_eq!(frames, expected.collect::<Vec<_>>());
        }
    }
}
