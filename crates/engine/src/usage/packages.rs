//! What a folder's manifests say of the names under which its code is imported.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::Value;
use syntax::Language;

use super::paths::{as_folder, folder_of, join};
use super::sources::Sources;
use crate::settings::parse_json;

/// How many `extends` of a `tsconfig.json` are followed.
const LONGEST_CHAIN: usize = 4;

/// An import that matches `pattern` may be at `place`. A `*` in one fills the `*` in the other.
pub struct Alias {
    pattern: String,
    place: String,
}

impl Alias {
    pub fn apply(&self, module: &str) -> Option<String> {
        let rest = match self.pattern.split_once('*') {
            Some((start, end)) => module.strip_prefix(start)?.strip_suffix(end)?,
            None => (self.pattern == module).then_some("")?,
        };
        join("", &self.place.replace('*', rest))
    }
}

#[derive(Default)]
pub struct Packages(RefCell<FxHashMap<(String, Language), Aliases>>);

type Aliases = Rc<[Alias]>;

impl Packages {
    pub fn aliases(&self, sources: &Sources, folder: &str, language: Language) -> Aliases {
        let read = || match language {
            Language::Script => script(sources, folder),
            Language::Go => go(sources, folder).unwrap_or_default(),
            Language::Rust => rust(sources, folder).into_iter().collect(),
            Language::Python | Language::Java => Vec::new(),
        };
        self.0.borrow_mut().entry((folder.into(), language)).or_insert_with(|| read().into()).clone()
    }
}

fn package(name: &str, folder: &str) -> [Alias; 2] {
    [
        Alias { pattern: name.into(), place: folder.into() },
        Alias { pattern: format!("{name}/*"), place: format!("{folder}*") },
    ]
}

fn go(sources: &Sources, folder: &str) -> Option<Vec<Alias>> {
    let text = sources.text(&format!("{folder}go.mod"))?;
    let name = text.lines().find_map(|line| line.strip_prefix("module"))?.split_whitespace().next()?;
    Some(package(name.trim_matches('"'), folder).into())
}

fn rust(sources: &Sources, folder: &str) -> Option<Alias> {
    let text = sources.text(&format!("{folder}Cargo.toml"))?;
    let name_in = |section| {
        let lines = text.split_once(section)?.1.lines().take_while(|line| !line.starts_with('['));
        lines.filter(|line| line.starts_with("name")).find_map(|line| line.split('"').nth(1))
    };
    let name = name_in("[lib]").or(name_in("[package]"))?;
    Some(Alias { pattern: name.replace('-', "_"), place: format!("{folder}src/lib.rs") })
}

fn script(sources: &Sources, folder: &str) -> Vec<Alias> {
    let json = |path: &str| parse_json(sources.text(path)?.as_bytes()).ok();
    let mut aliases = Vec::new();
    for name in ["tsconfig.json", "jsconfig.json"] {
        let mut path = format!("{folder}{name}");
        for _ in 0..LONGEST_CHAIN {
            let Some(config) = json(&path) else { break };
            aliases.extend(compiler_paths(&config["compilerOptions"], folder_of(&path)));
            let Some(next) = config["extends"].as_str().and_then(|next| join(folder_of(&path), next)) else {
                break;
            };
            path = format!("{}.json", next.trim_end_matches(".json"));
        }
    }
    // Its `exports` lead to built files, so the usual folders of their source are tried.
    if let Some(Value::String(name)) = json(&format!("{folder}package.json")).as_ref().map(|it| &it["name"]) {
        aliases
            .extend(["src/", "", "lib/"].iter().flat_map(|inner| package(name, &format!("{folder}{inner}"))));
    }
    aliases
}

fn compiler_paths(options: &Value, folder: &str) -> Vec<Alias> {
    let base_url = options["baseUrl"].as_str();
    let base = as_folder(&join(folder, base_url.unwrap_or_default()).unwrap_or_default());
    let alias =
        |pattern: &str, place: &str| Alias { pattern: pattern.into(), place: format!("{base}{place}") };
    let mut aliases = Vec::new();
    for (pattern, places) in options["paths"].as_object().into_iter().flatten() {
        let places = places.as_array().into_iter().flatten().filter_map(Value::as_str);
        aliases.extend(places.map(|place| alias(pattern, place)));
    }
    aliases.extend(base_url.map(|_| alias("*", "*")));
    aliases
}
