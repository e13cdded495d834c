//! Which features have turned themselves off, because this codegraph is not as we know it.

use codegraph::connection::{CodegraphRoute, Health};
use codegraph::database::{Database, ReadError, ReadResult};
use codegraph::projects::Project;
use codegraph::prose::source;
use codegraph::{Version, Via};

use super::findings::Finding;

/// `answer` is what explore has just said of a symbol.
pub async fn check(project: &Project, route: &CodegraphRoute, answer: &str) -> Finding {
    let not_attached = match project.connection.health(route) {
        Health::Open(Via::Spawned { version }) => route.why_not_attachable(&project.index, version).await,
        _ => None,
    };
    let unreadable = |read: fn(&Database) -> ReadResult<()>| match project.read(read) {
        Err(ReadError::Unfamiliar(reason)) => Some(reason),
        _ => None,
    };
    let reasons = [
        ("attaching to the daemon", not_attached),
        ("the check against the disk", unreadable(|database| database.files().map(drop))),
        (
            "the graph behind suggestions and some uses",
            unreadable(|database| database.edges_to("").map(drop)),
        ),
        (
            "pointers and highlighting",
            source::is_unfamiliar(answer).then(|| "its answers are not laid out as we know them".into()),
        ),
    ];
    let off: Vec<_> =
        reasons.into_iter().filter_map(|(feature, why)| Some(format!("{feature} ({})", why?))).collect();
    if off.is_empty() {
        return Ok("none has turned itself off".into());
    }
    Err(format!(
        "turned off: {}. If that lasts, update pi-codegraph-native or use codegraph {}.",
        off.join("; "),
        Version::NEWEST_TESTED
    ))
}
