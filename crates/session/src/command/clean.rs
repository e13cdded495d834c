//! `/codegraph clean`: servers that some other integration leaked.

use std::path::PathBuf;

use codegraph::notices::Notice;
use leaks::Outcome;
use text::count;

pub async fn offer<Agreed: Future<Output = bool>>(
    under: Option<PathBuf>,
    confirm: impl FnOnce(String, String) -> Agreed,
) -> Notice {
    let found = leaks::find(under.as_deref());
    let detail = found.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n");
    match found.iter().filter(|leak| leak.is_certain()).count() {
        0 if found.is_empty() => Notice::info("No leaked codegraph servers."),
        0 => Notice::info(format!("None of these is proved to be leaked, so they stay:\n{detail}")),
        certain => {
            if !confirm(format!("Stop {}?", count(certain, "leaked codegraph server")), detail).await {
                return Notice::info("Nothing was stopped.");
            }
            summary(&leaks::stop(&found))
        }
    }
}

fn summary(outcomes: &[Outcome]) -> Notice {
    let number = |wanted: Outcome| outcomes.iter().filter(|outcome| **outcome == wanted).count();
    let stopped = format!("Stopped {}.", count(number(Outcome::Stopped), "server"));
    match number(Outcome::Survived) {
        0 => Notice::info(stopped),
        survivors => Notice::warning(format!(
            "{stopped} {survivors} outlived SIGKILL; check for a hung disk or mount."
        )),
    }
}
