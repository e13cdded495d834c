//! What the person looks up from the editor.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use analysis::{is_code, is_document};
use codegraph::notices::Notice;
use queries::show;
use system::files;
use text::answer::Answer;
use workspace::ReadContext;

use super::state::Session;
use crate::error::Result;
use crate::mentions::{self, Meaning, Mention, Source, Suggestion};

/// So that each has room for a heading and a few lines.
const MOST_MENTIONS: usize = 20;
/// Of those that only look like mentions, too.
const MOST_WRITTEN: usize = 100;
/// For all the names that come with no file. The prompt waits meanwhile.
const SEARCH_LIMIT: Duration = Duration::from_secs(5);

impl Session {
    /// `line` is the editor's line up to the cursor. Gives the part of it to replace, and with what.
    pub fn suggest_mentions(
        self: &Arc<Self>,
        line: String,
    ) -> impl Future<Output = Result<(String, Vec<Suggestion>)>> + use<> {
        let session = self.clone();
        self.engine.workers.run(self.closed.child_token(), async move {
            let prefix = mentions::being_typed(&line)
                .filter(|_| session.setup().settings.mentions)
                .unwrap_or_default();
            Ok((prefix.into(), session.symbols_like(prefix.trim_start_matches(['@', '"']))))
        })
    }

    pub(crate) fn symbols_like(&self, typed: &str) -> Vec<Suggestion> {
        let setup = self.setup();
        let projects = setup.scope.usable().into_iter();
        let of_checkout = |root: &Path| self.symbols.of(root, &self.read_context(self.closed.clone()));
        let sources = projects
            .map(|it| Source::Index(it))
            .chain(setup.checkout.as_deref().map(|it| Source::Files(it, &of_checkout)));
        mentions::suggest(&sources.collect::<Vec<_>>(), &setup.scope.folder, typed)
    }

    /// The definitions that a prompt mentions, if any. The person is told of each mention that attaches nothing.
    pub fn expand_mentions(
        self: &Arc<Self>,
        prompt: String,
    ) -> impl Future<Output = Result<Option<Answer>>> + use<> {
        let session = self.clone();
        self.engine.workers.run(self.closed.child_token(), async move {
            let (answer, complaints) = session.attach(&prompt);
            if !complaints.is_empty() && !session.surroundings.lock().is_unattended {
                session.engine.notices.post(Notice::warning(complaints.join("\n")));
            }
            Ok(answer)
        })
    }

    fn attach(&self, prompt: &str) -> (Option<Answer>, Vec<String>) {
        let setup = self.setup();
        let context = self.read_context(self.closed.clone());
        let search = ReadContext { deadline: Instant::now() + SEARCH_LIMIT, ..context.clone() };
        let (mut seen, mut located, mut complaints) = (Vec::new(), Vec::new(), Vec::new());
        let mut complain =
            |it: Mention, why: &str| complaints.push(mentions::complaint(it.path, it.name, why));
        for mention in mentions::mentions(prompt).take(if setup.settings.mentions { MOST_WRITTEN } else { 0 })
        {
            if seen.contains(&mention) {
                continue;
            }
            seen.push(mention);
            match self.meaning_of(mention, &search) {
                Meaning::One(_) if located.len() == MOST_MENTIONS => {
                    complain(mention, &format!("a prompt takes {MOST_MENTIONS} mentions at most."));
                }
                Meaning::One(place) => located.push((mention, place)),
                Meaning::Nothing(why) => complain(mention, &why),
                Meaning::Prose => {}
            }
        }
        let (written, places): (Vec<_>, Vec<_>) = located.into_iter().unzip();
        let (answer, missing) = show::mentioned(&places, &context, &setup.scope.folder);
        for at in missing {
            complain(written[at], &mentions::why_not_in_file(&places[at]));
        }
        (answer, complaints)
    }

    fn meaning_of(&self, Mention { path, name }: Mention, context: &ReadContext) -> Meaning {
        let (scope, trees) = (&self.setup().scope, self.own_trees());
        let on_disk = scope.resolve(path.unwrap_or(name), &self.host.environment);
        let Some(path) = path else {
            let is_pis_own = on_disk.is_some() || trees.is_empty();
            return if is_pis_own {
                Meaning::Prose
            } else {
                mentions::meaning_of(name, &trees, context, &scope.folder)
            };
        };
        // `@README.md#usage` and `@cart.ts#L12` are links to a place.
        let is_line = name.trim_start_matches('L').starts_with(|first: char| first.is_ascii_digit());
        let locate = |file: &Path| {
            let tree = self.tree_of(file)?;
            Some((tree.clone(), files::relative(&tree.root, file)?, name.to_string()))
        };
        match on_disk.filter(|it| it.is_file()).map(|file| locate(&file)) {
            _ if is_line || is_document(path) => Meaning::Prose,
            Some(Some((tree, path, _)))
                if workspace::is_withheld(&tree.root, &self.host.environment, &path) =>
            {
                Meaning::Nothing("git ignores that file, so it may hold secrets.".into())
            }
            Some(Some(place)) => Meaning::One(place),
            _ if !is_code(path) => Meaning::Prose,
            Some(None) => Meaning::Nothing("that file is in no project that we read.".into()),
            None if trees.is_empty() => Meaning::Prose,
            None => Meaning::Nothing("there is no such file.".into()),
        }
    }
}
