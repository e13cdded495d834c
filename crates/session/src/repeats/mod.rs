//! Leaves out of each answer what the same request already holds.
//!
//! A pointer stands for the *latest* text shown under those numbers of that file, before this answer.
//! So it has one meaning, and each answer depends only on what comes before it.

mod pointers;
mod shown;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use codegraph::prose::source::{self, Line};
use codegraph::prose::{filler, relations};
use rustc_hash::{FxHashMap, FxHashSet};
use system::files;

use self::shown::Shown;

#[derive(Clone, Debug)]
pub struct SentAnswer {
    pub root: String,
    pub text: String,
    /// Set if this is no answer of ours, but the result of pi's `read`. `root` is then its file.
    pub read_from: Option<u32>,
}

/// For each answer, its shorter text, or `None` when it is unchanged.
pub fn omit(answers: &[SentAnswer]) -> Vec<Option<String>> {
    let mut request = Request::default();
    let shorten = answers.iter().map(|SentAnswer { root, text, read_from }| {
        let shorter = match read_from {
            Some(first) => request.note_read(root, *first, text),
            None => Some(request.shorten(root, text)),
        };
        request.files.values_mut().for_each(Shown::end_answer);
        shorter.filter(|shorter| shorter.len() < text.len())
    });
    shorten.collect()
}

#[derive(Default)]
struct Request<'a> {
    files: FxHashMap<PathBuf, Shown<'a>>,
    paragraphs: FxHashSet<&'static str>,
}

impl<'a> Request<'a> {
    fn note_read(&mut self, file: &str, first: u32, text: &'a str) -> Option<String> {
        let is_footer = |last: &str| last.ends_with(" to continue.]") && !last.contains('\n');
        let text =
            text.rsplit_once("\n\n[").filter(|(_, last)| is_footer(last)).map_or(text, |(code, _)| code);
        let lines: Vec<_> = text.split('\n').take((u32::MAX - first) as usize).collect();
        self.files.entry(files::comparable(Path::new(file))).or_default().show(first, &lines);
        None
    }

    fn shorten(&mut self, root: &str, text: &'a str) -> String {
        let mut lines = Vec::with_capacity(memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1);
        lines.extend(source::lines(text));
        let prose: Vec<_> =
            lines.iter().take_while(|line| line.source.is_none()).map(|line| line.raw).collect();
        let mut unrelated = relations::unrelated(&prose).into_iter();
        lines.retain(|_| unrelated.next() != Some(true));
        let mut title = filler::title(text);
        let mut shorter = String::with_capacity(text.len());
        for block in lines.chunk_by(are_consecutive) {
            let Some(first) = block[0].source else {
                title = filler::asked_for_in(block[0].raw).unwrap_or(title);
                self.push_prose(block[0].raw, &mut shorter);
                continue;
            };
            let code: Vec<_> = block.iter().map(|line| line.source.map_or("", |it| it.code)).collect();
            let shown = self.files.entry(files::comparable(&Path::new(root).join(first.file))).or_default();
            shown.show(first.number, &code);
            pointers::push_block(block, &code, shown.origins(first.number, &code), title, &mut shorter);
        }
        shorter
    }

    fn push_prose(&mut self, line: &str, shorter: &mut String) {
        match filler::fixed_paragraph(line) {
            Some((name, rest)) if !self.paragraphs.insert(name) => {
                if rest.is_empty() && shorter.ends_with("\n\n") {
                    shorter.pop();
                }
                shorter.push_str(&rest);
            }
            _ => shorter.push_str(filler::without_empty_entries(line).as_deref().unwrap_or(line)),
        }
    }
}

fn are_consecutive(above: &Line, below: &Line) -> bool {
    above
        .source
        .zip(below.source)
        .is_some_and(|(above, below)| above.number.checked_add(1) == Some(below.number))
}
