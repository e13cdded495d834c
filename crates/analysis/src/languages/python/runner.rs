//! What pytest and unittest collect.

use globset::GlobSet;

use crate::languages::patterns::any_of;
use crate::layout::{FileId, Layout, Listing, extension, file_name, folder, folders_above, inside, join};

struct Settings {
    folder: String,
    files: GlobSet,
    paths: Option<GlobSet>,
    skipped: GlobSet,
}

struct Runners(Vec<Settings>);

/// `tests.py` is unittest's and Django's.
const DEFAULT_FILES: [&str; 3] = ["test_*.py", "*_test.py", "tests.py"];

fn options_in(path: &str, text: &str) -> Option<[Vec<String>; 3]> {
    let keys = ["python_files", "testpaths", "norecursedirs"];
    let split = |value: &str| value.split_whitespace().map(String::from).collect::<Vec<_>>();
    if extension(path) == "toml" {
        let manifest: toml::Table = text.parse().ok()?;
        let table = manifest.get("tool").and_then(|it| it.get("pytest")).or(manifest.get("pytest"))?;
        let table = table.get("ini_options").unwrap_or(table);
        return Some(keys.map(|key| match table.get(key) {
            Some(toml::Value::Array(values)) => {
                values.iter().filter_map(toml::Value::as_str).map(String::from).collect()
            }
            other => other.and_then(toml::Value::as_str).map(split).unwrap_or_default(),
        }));
    }
    let options = ini::ParseOption {
        enabled_indented_mutiline_value: true,
        enabled_escape: false,
        ..Default::default()
    };
    let file = ini::Ini::load_from_str_opt(text, options).ok()?;
    let section = file.section(Some("pytest")).or(file.section(Some("tool:pytest")))?;
    Some(keys.map(|key| section.get(key).map(split).unwrap_or_default()))
}

fn runners(listing: &Listing) -> Runners {
    let names = ["pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"];
    let settings = names.into_iter().flat_map(|name| listing.named(name)).filter_map(|path| {
        let [files, paths, skipped] = options_in(path, &listing.read(path)?)?;
        let below = |path: &String| {
            let path = path.trim_start_matches("./").trim_end_matches('/');
            if path == "." { ["**".into(), "**".into()] } else { [path.to_owned(), format!("{path}/**")] }
        };
        Some(Settings {
            folder: folder(path).into(),
            files: if files.is_empty() {
                any_of(DEFAULT_FILES.map(|it| format!("**/{it}")))
            } else {
                any_of(files.iter().map(|it| format!("**/{it}")))
            },
            paths: (!paths.is_empty()).then(|| any_of(paths.iter().flat_map(below))),
            skipped: any_of(skipped.iter().map(|it| format!("**/{it}/**"))),
        })
    });
    Runners(settings.collect())
}

pub fn is_test(layout: &Layout, path: &str) -> bool {
    // Its classes may inherit all their tests.
    let is_test =
        |line: &str| line.contains("def test") || (line.starts_with("class ") && line.contains("Test"));
    is_collected(layout, path)
        && layout.read(path).is_some_and(|text| text.lines().any(is_test) || text.contains("scenarios("))
}

fn is_collected(layout: &Layout, path: &str) -> bool {
    let runners = layout.derived(runners);
    let nearest = folders_above(path).find_map(|above| runners.0.iter().find(|it| it.folder == above));
    let Some((settings, path)) = nearest.and_then(|it| Some((it, inside(&it.folder, path)?))) else {
        let name = file_name(path);
        return name.starts_with("test_") || name.ends_with("_test.py") || name == "tests.py";
    };
    let is_collected =
        settings.files.is_match(path) && file_name(path) != "conftest.py" && file_name(path) != "__init__.py";
    is_collected
        && !settings.skipped.is_match(path)
        && settings.paths.as_ref().is_none_or(|it| it.is_match(path))
}

pub fn conftests(layout: &Layout, path: &str) -> Vec<FileId> {
    folders_above(path).filter_map(|above| layout.find(&join(above, "conftest.py"))).collect()
}
