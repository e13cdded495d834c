//! An answer cut into prose and source for display, with nothing in it that a terminal would obey.

use codegraph::prose::source::{self, Line};
use text::{one_line, printable};

#[derive(Debug, PartialEq)]
pub struct Block {
    pub text: String,
    /// For source: its file, and the number of its first line.
    pub from: Option<(String, u32)>,
}

pub fn blocks(text: &str) -> Vec<Block> {
    let lines: Vec<Line> = source::lines(text).filter(|line| !line.raw.starts_with("```")).collect();
    let belong_together = |above: &Line, below: &Line| match (above.source, below.source) {
        (Some(above), Some(below)) => {
            above.file == below.file && above.number.checked_add(1) == Some(below.number)
        }
        (above, below) => above.is_none() && below.is_none(),
    };
    let block = |lines: &[Line]| match lines[0].source {
        Some(first) => {
            let code =
                lines.iter().filter_map(|line| Some(printable(line.source?.code.trim_end_matches('\r'))));
            Block {
                text: code.collect::<Vec<_>>().join("\n"),
                from: Some((one_line(first.file), first.number)),
            }
        }
        None => {
            let prose: String = lines.iter().map(|line| line.raw.replace("**", "")).collect();
            Block { text: printable(prose.strip_suffix('\n').unwrap_or(&prose)), from: None }
        }
    };
    lines.chunk_by(belong_together).map(block).collect()
}
