//! The results as JSON. Programs read it, so within a format a field is only ever added.

use analysis::{Alteration, Break, Cause, Coverage, Gap, Role, Site, Uses, Verdict};
use queries::check::Outcome;
use queries::{best_first, is_unfinished, what_happened};
use serde_json::{Value, json};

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
    let mut all = whole(fields, &assessment.coverage, shown);
    let errors = assessment.coverage.syntax_errors.iter();
    all["syntaxErrors"] = errors
        .map(|(path, (line, message))| json!({ "file": shown(path), "line": line, "message": message }))
        .collect();
    all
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
    let mut places: Vec<_> = uses.sites.iter().map(|it| (it, false)).collect();
    places.extend(uses.unlikely.iter().map(|it| (&it.1, true)));
    places.sort_by_key(|(it, _)| (&it.path, it.line, it.column));
    let with_target = |(site, is_unlikely): (&Site, bool)| {
        let mut place = place(site, shown);
        place["definition"] = json!((site.verdict == Verdict::Sure).then_some(site.target));
        place["unlikely"] = json!(is_unlikely);
        place
    };
    let fields = json!({
        "definitions": definitions.collect::<Value>(),
        "moreDefinitions": uses.more_definitions,
        "places": places.into_iter().map(with_target).collect::<Value>(),
        "remarks": uses.remarks.iter().map(|site| place(site, shown)).collect::<Value>(),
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

/// JSON leaves some characters as they are that a terminal or a CI runner obeys.
pub fn to_text(value: &Value) -> String {
    text::replace_controls(&format!("{value:#}").replace("##", "\\u0023\\u0023"), |control, shown| {
        match control {
            '\n' => shown.push('\n'),
            _ => shown.push_str(&format!("\\u{:04x}", control as u32)),
        }
    })
}

fn whole(fields: Value, coverage: &Coverage, shown: Shown) -> Value {
    let reason = |gap: &Gap| match gap {
        Gap::NotSearched | Gap::NotJudged | Gap::NotCompared => "out-of-time",
        Gap::TooLarge => "too-large-to-read",
        Gap::NotParsed => "too-large-to-parse",
        Gap::Unreadable => "unreadable",
        Gap::OtherLanguage => "other-language",
        Gap::Misread => "partly-parsed",
        Gap::HalfWritten => "syntax-error",
        Gap::NoEarlierText => "no-earlier-text",
        Gap::NotCode => "not-source-code",
        Gap::NotCheckedOut => "not-checked-out",
        Gap::Installed => "installed-packages",
        Gap::Filtered => "filtered",
        Gap::NotUtf8 => "not-utf-8",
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
        Role::InRemark => "remark",
    };
    json!({
        "file": shown(&site.path), "line": site.line, "column": site.column, "text": site.text,
        "sure": site.verdict == Verdict::Sure, "role": role, "within": site.within,
    })
}
