//! What a request has shown of one file, and where in that a new excerpt's lines stood.

use rustc_hash::FxHashMap;

/// Fewer lines than this read better in place.
pub const MIN_RUN_LINES: usize = 4;

#[derive(Default)]
pub struct Shown<'a> {
    /// By number, as of the end of the last answer.
    lines: FxHashMap<u32, &'a str>,
    /// What is new in the answer at hand.
    coming: Vec<(u32, &'a str)>,
    /// Some number has had two texts. Until then, lines that match under other numbers are only look-alikes.
    has_changed: bool,
    /// The first number of each run of the shortest length, by its text. Made when it is needed.
    starts: Option<FxHashMap<[&'a str; MIN_RUN_LINES], u32>>,
}

impl<'a> Shown<'a> {
    pub fn show(&mut self, first: u32, code: &[&'a str]) {
        self.coming.reserve(code.len());
        for (code, number) in code.iter().zip(first..=u32::MAX) {
            let known = self.lines.get(&number);
            if known != Some(code) {
                self.has_changed |= known.is_some();
                self.coming.push((number, code));
            }
        }
    }

    pub fn end_answer(&mut self) {
        if !self.coming.is_empty() {
            self.lines.extend(std::mem::take(&mut self.coming));
            self.starts = None;
        }
    }

    /// For each line, the number under which it was shown, if it is in a run of such lines.
    pub fn origins(&mut self, first: u32, code: &[&'a str]) -> Vec<Option<u32>> {
        let mut origins = Vec::with_capacity(code.len());
        while origins.len() < code.len() && !self.lines.is_empty() {
            let rest = &code[origins.len()..];
            let shifted = self.start_of(rest);
            let run = |from: u32| {
                let is_same = |(code, number): &(&&str, u32)| self.lines.get(number) == Some(code);
                (rest.iter().zip(from..=u32::MAX).take_while(is_same).count(), from)
            };
            let in_place = run(first + origins.len() as u32);
            match shifted.map(run).filter(|shifted| shifted.0 > in_place.0).unwrap_or(in_place) {
                (length @ MIN_RUN_LINES.., from) => origins.extend((from..=u32::MAX).take(length).map(Some)),
                _ => origins.push(None),
            }
        }
        origins.resize(code.len(), None);
        origins
    }

    fn start_of(&mut self, code: &[&'a str]) -> Option<u32> {
        let wanted: &[_; MIN_RUN_LINES] = code.first_chunk().filter(|_| self.has_changed)?;
        let starts = self.starts.get_or_insert_with(|| {
            let mut lines: Vec<_> = self.lines.iter().map(|(number, code)| (*number, *code)).collect();
            lines.sort_unstable_by_key(|(number, _)| *number);
            let is_run =
                |run: &&[(u32, &str)]| (run[MIN_RUN_LINES - 1].0 - run[0].0) as usize == MIN_RUN_LINES - 1;
            let runs = lines.windows(MIN_RUN_LINES).filter(is_run).rev();
            runs.map(|run| (std::array::from_fn(|at| run[at].1), run[0].0)).collect()
        });
        starts.get(wanted).copied()
    }
}
