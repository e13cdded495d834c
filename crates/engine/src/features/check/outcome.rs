use std::path::Path;

use analysis::Verdict;

use crate::changes::git::{Diff, Git, diff};
use crate::changes::{Assessment, Terms, Tests, assess};
use crate::code::{Errand, Tree};
use crate::error::Result;

pub struct Outcome {
    /// As it was typed.
    pub reference: Option<String>,
    /// The commit that was compared with. `None` in a repository that has none yet.
    pub base: Option<String>,
    /// The source files that differ.
    pub files: Vec<String>,
    pub assessment: Assessment,
}

pub async fn run(
    tree: &Tree,
    reference: Option<&str>,
    errand: &Errand<'_>,
    tether: &Path,
    on_progress: &(dyn Fn(String) + Sync),
) -> Result<Outcome> {
    on_progress("Looking for changes".into());
    let git = Git::new(&tree.root, tether, errand.environment)?;
    let Diff { tree, base, changes } = diff(errand, &git, tree, reference).await?;
    let files: Vec<_> = changes.files.iter().map(|file| file.path.clone()).collect();
    let originals = &changes.files.iter().map(|file| (file.path.clone(), file.before.clone())).collect();
    let assessment =
        assess(errand, &tree, &changes, &Terms { originals, tests: Tests::ForEachFile, on_progress });
    Ok(Outcome { reference: reference.map(String::from), base, files, assessment })
}

impl Outcome {
    pub fn places(&self, verdict: Verdict) -> usize {
        self.assessment.breaks.iter().flat_map(|it| &it.sites).filter(|site| site.verdict == verdict).count()
    }
}
