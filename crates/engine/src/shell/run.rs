//! From a command line to what is printed. The caller prints it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use analysis::{Coverage, Site, Uses, Verdict};
use codegraph::Environment;
use text::{count, display_path, one_line, printable};
use tokio_util::sync::CancellationToken;

use super::arguments::{self, HELP, Request};
use super::json;
use crate::answer::Origin;
use crate::changes::best_first;
use crate::changes::git::{Git, tracked_sources};
use crate::code::{Errand, Tree, gaps_in_words, is_unfinished};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::features::check::{self, Layout};
use crate::features::{file_tests, show, uses};
use crate::files;
use crate::scope::Search;

/// Whoever runs it decides how long to wait.
const NO_LIMIT: Duration = Duration::from_secs(24 * 60 * 60);
const NAMED_GAPS: usize = 10;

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

struct Run<'a> {
    folder: PathBuf,
    tree: Tree,
    errand: Errand<'a>,
    tether: &'a Path,
    is_json: bool,
    on_progress: &'a (dyn Fn(String) + Sync),
}

pub fn run<OnProgress: Fn(String) + Send + Sync + 'static>(
    engine: &Arc<Engine>,
    invocation: Invocation,
    on_progress: OnProgress,
) -> impl Future<Output = Output> + use<OnProgress> {
    let own = engine.clone();
    let output = engine
        .workers
        .run(CancellationToken::new(), async move { answer(&own, &invocation, &on_progress).await });
    async {
        output.await.unwrap_or_else(|error| {
            let is_wrong_call = matches!(error, Error::Command(_) | Error::NoProject(_) | Error::Tool(_));
            let status = if is_wrong_call { WRONG_CALL } else { UNFINISHED };
            Output { stderr: lines([printable(&error.to_string())]), status, ..Output::default() }
        })
    }
}

async fn answer(
    engine: &Engine,
    invocation: &Invocation,
    on_progress: &(dyn Fn(String) + Sync),
) -> Result<Output> {
    let Invocation { arguments, folder, tether, environment } = invocation;
    let (request, is_json) = arguments::parse(arguments)?;
    let run = || {
        let folder = dunce::canonicalize(folder).unwrap_or_else(|_| folder.clone());
        let tree = Tree::around(
            &folder,
            Search { projects: &engine.projects, environment, budget: Duration::ZERO },
        )?;
        let (deadline, cancelled) = (Instant::now() + NO_LIMIT, CancellationToken::new());
        let errand = Errand { reader: &engine.code, environment, cancelled, deadline, limit: NO_LIMIT };
        Result::Ok(Run { folder, tree, errand, tether, is_json, on_progress })
    };
    match request {
        Request::Help => Ok(Output { stdout: lines([HELP.into()]), ..Output::default() }),
        Request::Version => {
            Ok(Output { stdout: lines([env!("CARGO_PKG_VERSION").into()]), ..Output::default() })
        }
        Request::Check { reference } => run()?.check(reference.as_deref()).await,
        Request::TestsOfChanges { reference } => run()?.tests_of_changes(reference.as_deref()).await,
        Request::TestsOf { paths } => run()?.tests_of(&paths).await,
        Request::Show { names, is_brief } => run()?.show(show::Request::new(names, is_brief)?).await,
        Request::Uses { symbol } => run()?.uses(&symbol).await,
    }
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
        json: serde_json::Value,
        text: Vec<String>,
        remarks: Vec<String>,
        coverage: &Coverage,
    ) -> Output {
        let gaps = gaps_in_words(coverage, NAMED_GAPS, |path| self.shown(path));
        let (stdout, stderr) = if self.is_json {
            (vec![json::to_text(&json)], Vec::new())
        } else {
            (text, [remarks, gaps].concat())
        };
        Output { stdout: lines(stdout), stderr: lines(stderr), status: status_of(coverage) }
    }

    async fn check(&self, reference: Option<&str>) -> Result<Output> {
        let outcome = check::run(&self.tree, reference, &self.errand, self.tether, self.on_progress).await?;
        let text = if self.is_json {
            json::to_text(&json::check(&outcome, &|path| self.exact(path)))
        } else {
            check::listing(&outcome, Layout::Flat, &|path| self.shown(path))
        };
        let is_broken = outcome.places(Verdict::Sure) > 0;
        let status = if is_broken { BROKEN } else { status_of(&outcome.assessment.coverage) };
        Ok(Output { stdout: lines([text]), status, ..Output::default() })
    }

    async fn tests_of_changes(&self, reference: Option<&str>) -> Result<Output> {
        let outcome = check::run(&self.tree, reference, &self.errand, self.tether, self.on_progress).await?;
        Ok(self.tests(&outcome.assessment.tests, &outcome.assessment.coverage))
    }

    async fn tests_of(&self, typed: &[String]) -> Result<Output> {
        let paths: Vec<_> = typed.iter().map(|path| self.path_in_tree(path)).collect::<Result<_>>()?;
        let (found, coverage) = file_tests::find(&self.with_tracked_files().await, &paths, &self.errand);
        Ok(self.tests(&found, &coverage))
    }

    fn tests(&self, found: &[(String, Vec<String>)], coverage: &Coverage) -> Output {
        // A test runner would take a name that starts with a dash for an option.
        let safe = |path: String| if path.starts_with('-') { format!("./{path}") } else { path };
        let tests: Vec<_> = best_first(found).iter().map(|path| safe(self.shown(path))).collect();
        let remarks = tests.is_empty().then(|| "No likely test was found.".into()).into_iter().collect();
        self.output(json::tests(found, coverage, &|path| self.exact(path)), tests, remarks, coverage)
    }

    async fn show(&self, request: show::Request) -> Result<Output> {
        let tree = self.with_tracked_files().await;
        let shown = show::find(&tree, &request, &self.errand, &self.folder);
        let origin =
            Origin { root: &tree.root, worktree: None, session_folder: &self.folder, began: Instant::now() };
        let answer = show::answer(&tree, &request, &shown, origin, &[]).text;
        let text = if self.is_json {
            json::to_text(&json::show(&shown, answer, &|path| self.exact(path)))
        } else {
            answer.split('\t').map(printable).collect::<Vec<_>>().join("\t")
        };
        Ok(Output { stdout: lines([text]), status: status_of(&shown.coverage), ..Output::default() })
    }

    async fn uses(&self, symbol: &str) -> Result<Output> {
        let mut query = uses::query_of(symbol, None)?;
        query.path = query.path.map(|path| self.path_in_tree(&path).unwrap_or(path));
        let (found, tests) = uses::find_all(&self.with_tracked_files().await, &query, &self.errand);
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
        let json = json::uses(&found, &tests, &|path| self.exact(path));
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
        lines
    }

    fn path_in_tree(&self, typed: &str) -> Result<String> {
        let real = dunce::canonicalize(self.folder.join(typed)).ok();
        real.and_then(|it| files::relative(&self.tree.root, &it)).ok_or_else(|| {
            let (typed, root) = (one_line(typed), display_path(&self.tree.root));
            Error::Command(format!("There is no file or folder {typed:.200} in {root}."))
        })
    }

    /// Without git, the ignore rules alone say which files count.
    async fn with_tracked_files(&self) -> Tree {
        (self.on_progress)("Reading the project".into());
        let tracked = match Git::new(&self.tree.root, self.tether, self.errand.environment) {
            Ok(git) => tracked_sources(&git).await.unwrap_or_default(),
            Err(_) => Vec::new(),
        };
        Tree { tracked, ..self.tree.clone() }
    }
}
