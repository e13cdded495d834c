//! Puts a question to a project's server, and says what the answer leaves unsaid.

mod call;
mod names;
mod staleness;
mod summary;
mod waiting;
mod withheld;

use std::time::Duration;

use text::answer::Answer;

use crate::database::ReadError;
use crate::error::{Error, Result};
use crate::freshness::{Answered, should_ask_again};
use crate::projects::{Project, State};
use crate::prose::notes;
use crate::tools::EXPLORE;
use call::Requests;
pub use call::{Call, ProjectFiles};
use waiting::Waiting;

/// codegraph keeps its verdict that a file has changed for two seconds, which three of these outlast.
const WITHHOLDING_PAUSE: Duration = Duration::from_millis(700);

pub async fn answer(project: &Project, call: Call<'_>) -> Result<Answer> {
    let launcher = &call.route.launcher;
    let mut requests = Requests::new(project, &call);
    let mut waiting = Waiting::new(project, &call);
    let mut asks = 0;
    let (text, looks) = loop {
        let before = waiting.until_fresh().await;
        if let Err(ReadError::Damaged) = before {
            project.note_damage();
            return Err(damaged(project));
        }
        let result = requests.send().await?;
        asks += 1;
        if result.is_error {
            let is_damaged = notes::tells_of_damage(&result.text) && project.check_for_damage();
            return Err(if is_damaged {
                damaged(project)
            } else {
                Error::Tool(launcher.with_runnable_advice(&result.text))
            });
        }
        let Ok(seen) = &before else { break (result.text, vec![before]) };
        let drifted = notes::drifted_files(&result.text);
        let is_withholding =
            notes::is_refusal(&result.text) || drifted.iter().any(|file| !project.freshness.is_excused(file));
        if !is_withholding && project.index.stamp() == seen.stamp {
            break (result.text, vec![before]);
        }
        let mut after = project.freshness.observe(&launcher.environment);
        let was_overtaken = !after.as_ref().is_ok_and(|now| now.files.fingerprint == seen.files.fingerprint);
        let is_out_of_time = !call.is_read_only || waiting.is_out_of_time();
        if !should_ask_again(Answered { asks, was_overtaken, is_withholding, is_out_of_time }) {
            if let Ok(after) = &mut after {
                after.is_halfway |= was_overtaken;
            }
            break (result.text, vec![before, after]);
        }
        if is_withholding
            && after.is_ok_and(|now| !now.behind().any(|file| drifted.contains(&file.path.as_str())))
        {
            tokio::time::sleep(WITHHOLDING_PAUSE).await;
        }
    };

    let is_compared = looks.iter().all(|look| look.as_ref().is_ok_and(|seen| seen.is_complete));
    let text = if is_compared { notes::without_watcher_notes(&text) } else { &text };
    let mut caveats = Vec::new();
    if let (EXPLORE, Some(query), Some(Ok(seen))) =
        (call.tool, call.arguments["query"].as_str(), looks.last())
    {
        caveats.extend(names::caveats(project, query, text, seen, call.files));
    }
    caveats.extend(staleness::caveats(&looks, &call.unfinished_tools, text));
    if project.state() == State::Damaged {
        return Err(damaged(project));
    }
    if notes::is_refusal(text) {
        let refusal =
            "codegraph gives no answer until the index has caught up. Ask again, or use other tools.";
        return Err(Error::Tool(Answer::new(refusal.into(), String::new(), caveats, call.origin).text));
    }
    let (text, withheld) = withheld::without(text, |path| call.files.is_withheld(path));
    caveats.extend(withheld);
    let mut text = launcher.with_runnable_advice(&notes::advising_only(&text, call.offered_tools));
    if notes::has_gaps(&text) || caveats.iter().any(|caveat| caveat.warning.is_some()) {
        text = notes::without_assurances(&text);
    }
    let summary = summary::summary(&text, call.origin.began.elapsed());
    Ok(Answer::new(text, summary, caveats, call.origin))
}

fn damaged(project: &Project) -> Error {
    let root = &project.index.root;
    Error::unusable(&State::Damaged.problem(root, root).unwrap_or_default())
}
