//! The results as JSON. Programs read it, so within a format a field is only ever added.

use analysis::{Alteration, Break, Cause, Coverage, Gap, Role, Site, Uses, Verdict};
use serde_json::{Value, json};

use crate::changes::{best_first, what_happened};
use crate::code::is_unfinished;
use crate::features::check::Outcome;

const FORMAT: u32 = 1;

pub type Shown<'a> = &'a dyn Fn(&str) -> String;

pub fn check(outcome: &Outcome, shown: Shown) -> Value {
    let assessment = &outcome.assessment;
    let symbol = |it: &analysis::ChangedSymbol| {
        let change = match it.alteration {
            Alteration::Removed => "removed",
            Alteration::Changed => "changed",
            Alteration::Added => "added",
        };
        json!({ "name": it.name, "file": shown(&it.path), "line": it.line, "change": change })
    };
    let fields = json!({
        "base": outcome.base,
        "files": paths(&outcome.files, shown),
        "symbols": assessment.changed.iter().map(symbol).collect::<Value>(),
        "breaks": assessment.breaks.iter().map(|it| broken(it, shown)).collect::<Value>(),
        "tests": paths(&best_first(&assessment.tests), shown),
    });
    whole(fields, &assessment.coverage, shown)
}

pub fn tests(found: &[(String, Vec<String>)], coverage: &Coverage, shown: Shown) -> Value {
    let files =
        found.iter().map(|(path, tests)| json!({ "file": shown(path), "tests": paths(tests, shown) }));
    whole(
        json!({ "tests": paths(&best_first(found), shown), "files": files.collect::<Value>() }),
        coverage,
        shown,
    )
}

pub fn uses(uses: &Uses, tests: &[String], shown: Shown) -> Value {
    let definitions = uses.defined.iter().map(|it| {
        json!({ "name": it.full_name(), "file": shown(&it.path), "line": it.line, "column": it.column, "text": it.text })
    });
    let with_target = |site: &Site| {
        let mut place = place(site, shown);
        place["definition"] = json!((site.verdict == Verdict::Sure).then_some(site.target));
        place
    };
    let fields = json!({
        "definitions": definitions.collect::<Value>(),
        "moreDefinitions": uses.more_definitions,
        "places": uses.sites.iter().map(with_target).collect::<Value>(),
        "tests": paths(tests, shown),
    });
    whole(fields, &uses.coverage, shown)
}

pub fn show(found: &analysis::Shown, text: String, shown: Shown) -> Value {
    let excerpts = found.found.iter().flat_map(|it| &it.excerpts).map(|it| {
        json!({ "name": it.name, "file": shown(&it.path), "firstLine": it.first_line, "lastLine": it.last_line })
    });
    whole(json!({ "text": text, "excerpts": excerpts.collect::<Value>() }), &found.coverage, shown)
}

/// JSON leaves some characters as they are that a terminal obeys.
pub fn to_text(value: &Value) -> String {
    text::replace_controls(&format!("{value:#}"), |control, shown| match control {
        '\n' => shown.push('\n'),
        _ => shown.push_str(&format!("\\u{:04x}", control as u32)),
    })
}

fn whole(fields: Value, coverage: &Coverage, shown: Shown) -> Value {
    let reason = |gap: &Gap| match gap {
        Gap::NotSearched | Gap::NotJudged | Gap::NotCompared => "out-of-time",
        Gap::TooLarge => "too-large-to-read",
        Gap::NotParsed => "too-large-to-parse",
        Gap::Unreadable => "unreadable",
        Gap::OtherLanguage => "other-language",
        Gap::HalfWritten => "syntax-error",
        Gap::NoEarlierText => "no-earlier-text",
        Gap::NotCode => "not-source-code",
        Gap::NotCheckedOut => "not-checked-out",
    };
    let gaps = coverage
        .gaps
        .iter()
        .map(|(gap, files)| json!({ "reason": reason(gap), "files": paths(files, shown) }));
    let mut whole = json!({ "format": FORMAT, "finished": !is_unfinished(coverage) });
    for (name, value) in fields.as_object().into_iter().flatten() {
        whole[name] = value.clone();
    }
    whole["unchecked"] = gaps.collect();
    whole
}

fn paths<'a>(paths: impl IntoIterator<Item = &'a String>, shown: Shown) -> Value {
    paths.into_iter().map(|path| shown(path)).collect()
}

fn broken(found: &Break, shown: Shown) -> Value {
    let successor = if let Cause::Renamed(name) = &found.cause { Some(name) } else { None };
    json!({
        "name": found.name,
        "message": what_happened(found),
        "renamedTo": successor,
        "causedBy": paths(&found.origins, shown),
        "places": found.sites.iter().map(|site| place(site, shown)).collect::<Value>(),
        "lessLikely": paths(&found.faint_files, shown),
    })
}

fn place(site: &Site, shown: Shown) -> Value {
    let role = match site.role {
        Role::Call => "call",
        Role::Write => "write",
        Role::Read => "read",
        Role::Override => "override",
        Role::Base => "base",
        Role::Declaration => "declaration",
        Role::Import => "import",
        Role::InString => "string",
        Role::Text => "text",
    };
    json!({
        "file": shown(&site.path), "line": site.line, "column": site.column, "text": site.text,
        "sure": site.verdict == Verdict::Sure, "role": role, "within": site.within,
    })
}
