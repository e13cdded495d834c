//! From a command line to what is printed. The caller prints it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use analysis::{Coverage, Doubt, Site, Uses, Verdict};
use queries::check::{self, Layout};
use queries::tests_to_run::{self, TestsToRun};
use queries::{Codebase, best_first, gaps_in_words, is_unfinished, show, uses};
use system::{Environment, files};
use text::answer::Origin;
use text::{count, display_path, one_line, printable};
use workspace::git::Range;
use workspace::{CodeReader, Error, ReadContext, Result};

use crate::arguments::{self, HELP, Options, Request};
use crate::json;
use crate::printing::{as_runner_argument, is_in_ci, without_runner_commands};

/// Whoever runs it decides how long to wait.
const NO_LIMIT: Duration = Duration::from_secs(24 * 60 * 60);
const NAMED_GAPS: usize = 10;
const READING: &str = "Reading the project";

const FINE: u8 = 0;
const BROKEN: u8 = 1;
const WRONG_CALL: u8 = 2;
const UNFINISHED: u8 = 3;

pub struct Invocation {
    pub arguments: Vec<String>,
    pub folder: PathBuf,
    pub tether: PathBuf,
    pub environment: Environment,
}

#[derive(Default)]
pub struct Output {
    pub stdout: String,
    pub stderr: String,
    pub status: u8,
}

impl Output {
    pub fn unfinished(reason: &str) -> Self {
        Self { stderr: lines([printable(reason)]), status: UNFINISHED, ..Self::default() }
    }
}

/// Gives the project whose index is in a folder, if there is one.
pub type FindIndex<'a> = &'a dyn Fn(&Path) -> Option<Codebase>;

struct Run<'a> {
    folder: PathBuf,
    tree: Codebase,
    context: ReadContext<'a>,
    tether: &'a Path,
    options: Options,
    on_progress: &'a (dyn Fn(String) + Sync),
}

pub fn run(invocation: &Invocation, find_index: FindIndex, on_progress: &(dyn Fn(String) + Sync)) -> Output {
    let output = answer(invocation, find_index, on_progress).unwrap_or_else(|error| {
        let status = if matches!(error, Error::Unfinished(_)) { UNFINISHED } else { WRONG_CALL };
        Output { stderr: lines([printable(&error.to_string())]), status, ..Output::default() }
    });
    Output { stderr: without_runner_commands(&output.stderr), ..output }
}

fn answer(
    invocation: &Invocation,
    find_index: FindIndex,
    on_progress: &(dyn Fn(String) + Sync),
) -> Result<Output> {
    let Invocation { arguments, folder, tether, environment } = invocation;
    let ((request, options), reader) = (arguments::parse(arguments)?, &CodeReader::default());
    let run = || {
        let folder = dunce::canonicalize(folder).unwrap_or_else(|_| folder.clone());
        let tree = Codebase::around(&folder, environment, find_index)?;
        let (deadline, is_cancelled) = (Instant::now() + NO_LIMIT, Arc::new(|| false));
        let context = ReadContext { reader, environment, is_cancelled, deadline, limit: NO_LIMIT };
        Result::Ok(Run { folder, tree, context, tether, options, on_progress })
    };
    // Outside CI, code and paths that a program may read stay exact.
    let is_exact = match request {
        Request::Check { .. } | Request::Uses { .. } => false,
        _ => options.ends_with_zero || !is_in_ci(environment),
    };
    let output = match request {
        Request::Help => Output { stdout: lines([HELP.into()]), ..Output::default() },
        Request::Version => Output { stdout: lines([env!("CARGO_PKG_VERSION").into()]), ..Output::default() },
        Request::Check { reference } => run()?.check(reference.as_deref())?,
        Request::TestsOfChanges { reference } => run()?.tests_of_changes(reference.as_deref())?,
        Request::TestsOf { paths } => run()?.tests_of(&paths)?,
        Request::Show { names, is_brief } => run()?.show(show::Request::new(names, is_brief)?),
        Request::Uses { symbol } => run()?.uses(&symbol)?,
    };
    Ok(if is_exact { output } else { Output { stdout: without_runner_commands(&output.stdout), ..output } })
}

fn lines(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| line + "\n").collect()
}

fn status_of(coverage: &Coverage) -> u8 {
    if is_unfinished(coverage) { UNFINISHED } else { FINE }
}

impl Run<'_> {
    fn exact(&self, path: &str) -> String {
        files::path_from(&self.folder, &self.tree.root, path)
    }

    fn shown(&self, path: &str) -> String {
        one_line(&self.exact(path))
    }

    /// `text` is for a program, so what was not checked goes to stderr.
    fn output(
        &self,
        json: impl FnOnce() -> serde_json::Value,
        text: Vec<String>,
        remarks: Vec<String>,
        coverage: &Coverage,
    ) -> Output {
        let gaps = gaps_in_words(coverage, NAMED_GAPS, |path| self.shown(path));
        let (stdout, stderr) = if self.options.is_json {
            (vec![json::to_text(&json())], Vec::new())
        } else {
            (text, [remarks, gaps].concat())
        };
        Output { stdout: lines(stdout), stderr: lines(stderr), status: status_of(coverage) }
    }

    /// git sets `GIT_INDEX_FILE` for the hooks of a commit, and for no others.
    fn range(&self, reference: Option<&str>) -> Result<Range> {
        let index_file = self.context.environment.get("GIT_INDEX_FILE").map(PathBuf::from);
        match Range::parse(reference) {
            range @ Range::WorkingTree { .. } if index_file.is_some() => range.staged(index_file),
            range if self.options.is_staged => range.staged(None),
            range => Ok(range),
        }
    }

    fn check(&self, reference: Option<&str>) -> Result<Output> {
        let outcome = check::run(
            &self.tree.root,
            &self.range(reference)?,
            &self.context,
            self.tether,
            self.on_progress,
        )?;
        let text = if self.options.is_json {
            json::to_text(&json::check(&outcome, &|path| self.exact(path)))
        } else {
            check::listing(&outcome, Layout::Flat, &|path| self.shown(path))
        };
        let is_broken = outcome.places(Verdict::Sure) > 0;
        let status = if is_broken { BROKEN } else { status_of(&outcome.assessment.coverage) };
        Ok(Output { stdout: lines([text]), status, ..Output::default() })
    }

    fn tests_of_changes(&self, reference: Option<&str>) -> Result<Output> {
        let (root, range) = (&self.tree.root, self.range(reference)?);
        Ok(self.tests(tests_to_run::of_changes(root, &range, &self.context, self.tether, self.on_progress)?))
    }

    fn tests_of(&self, typed: &[String]) -> Result<Output> {
        let paths: Vec<_> = typed.iter().map(|path| self.path_in_tree(path)).collect::<Result<_>>()?;
        (self.on_progress)(READING.into());
        Ok(self.tests(tests_to_run::of_paths(&self.tree.root, &paths, &self.context)))
    }

    fn tests(&self, TestsToRun { by_file, coverage }: TestsToRun) -> Output {
        let mut seen = HashSet::new();
        let mut tests: Vec<_> =
            best_first(&by_file).iter().map(|path| as_runner_argument(self.exact(path))).collect();
        tests.retain(|test| seen.insert(test.clone()));
        let remarks =
            tests.is_empty().then(|| "No test was found that can reach it.".into()).into_iter().collect();
        let json = || json::tests(&by_file, &coverage, &|path| self.exact(path));
        let output = self.output(json, tests.iter().map(|test| one_line(test)).collect(), remarks, &coverage);
        if self.options.ends_with_zero {
            return Output { stdout: tests.into_iter().map(|test| test + "\0").collect(), ..output };
        }
        output
    }

    fn show(&self, request: show::Request) -> Output {
        (self.on_progress)(READING.into());
        let (tree, began) = (&self.tree, Instant::now());
        let shown = show::find(tree, &request, &self.context, &self.folder);
        let origin = Origin { root: &tree.root, session_folder: &self.folder, began };
        let answer = show::answer(tree, &request, &shown, origin, &[]).text;
        let text = if self.options.is_json {
            json::to_text(&json::show(&shown, answer, &|path| self.exact(path)))
        } else {
            answer.split('\t').map(printable).collect::<Vec<_>>().join("\t")
        };
        Output { stdout: lines([text]), status: status_of(&shown.coverage), ..Output::default() }
    }

    fn uses(&self, symbol: &str) -> Result<Output> {
        let mut query = uses::query_of(symbol, None)?;
        query.path = query.path.map(|path| self.path_in_tree(&path).unwrap_or(path));
        query.module = query.module.map(|path| self.path_in_tree(&path).unwrap_or(path));
        (self.on_progress)(READING.into());
        let (found, tests) = uses::find_all(&self.tree, &query, &self.context);
        let name = one_line(&query.name);
        let ignored =
            found.ignored.iter().map(|given| format!("{:.200} does not define {name}.", one_line(given)));
        let mut remarks: Vec<_> = ignored.collect();
        remarks.extend(found.defined.is_empty().then(|| format!("No file defines {name}.")));
        remarks.extend((found.more_definitions > 0).then(|| {
            format!(
                "Left out: {}. Choose one as Owner.name or path#name.",
                count(found.more_definitions, "more definition")
            )
        }));
        let words = found.unlikely.iter().filter(|it| it.0 == Doubt::Word).count();
        remarks.extend((words > 0).then(|| {
            format!("Not listed: {} of strings and text. --json has them.", count(words, "mere word"))
        }));
        let json = || json::uses(&found, &tests, &|path| self.exact(path));
        Ok(self.output(json, self.places_of(&found), remarks, &found.coverage))
    }

    fn places_of(&self, uses: &Uses) -> Vec<String> {
        let place = |path: &str, line, column, label: &str, text: &str| {
            format!("{}:{line}:{column}: {}", self.shown(path), one_line(&format!("{label}: {text}")))
        };
        let of_site = |site: &Site, label: &str| place(&site.path, site.line, site.column, label, &site.text);
        let mut lines = Vec::new();
        for (number, it) in uses.defined.iter().enumerate() {
            lines.push(place(&it.path, it.line, it.column, &format!("defines {}", it.full_name()), &it.text));
            let own = uses.sites.iter().filter(|site| site.verdict == Verdict::Sure && site.target == number);
            lines.extend(own.map(|site| of_site(site, "use")));
        }
        let possible = uses.sites.iter().filter(|site| site.verdict == Verdict::Possible);
        lines.extend(possible.map(|site| of_site(site, "possible use")));
        let in_code = uses.unlikely.iter().filter(|it| it.0 != Doubt::Word);
        lines.extend(in_code.map(|it| of_site(&it.1, "unlikely use")));
        lines.extend(uses.remarks.iter().map(|site| of_site(site, "remark")));
        lines
    }

    fn path_in_tree(&self, typed: &str) -> Result<String> {
        let real = dunce::canonicalize(self.folder.join(typed)).ok();
        real.and_then(|it| files::relative(&self.tree.root, &it)).ok_or_else(|| {
            let (typed, root) = (one_line(typed), display_path(&self.tree.root));
            Error::WrongCall(format!("There is no file or folder {typed:.200} in {root}."))
        })
    }
}
