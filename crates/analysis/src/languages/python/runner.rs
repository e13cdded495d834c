//! What pytest and unittest collect.

use globset::GlobSet;

use crate::language::{Bound, Reach};
use crate::languages::patterns::any_of;
use crate::layout::{FileId, Layout, Listing, extension, file_name, folder, folders_above, inside, join};
use crate::words::{has_word, is_among};

pub const REACH: Reach = Reach {
    bound: Bound::Imports,
    is_settings,
    loaded_before: |layout, path| {
        folders_above(path).filter_map(|above| layout.find(&join(above, "__init__.py"))).collect()
    },
    loads_by_name: |text| LOADERS.split_whitespace().any(|name| has_word(text, name)),
    program_words: "subprocess pexpect multiprocessing pytester testdir playwright selenium system popen",
    modules_in_string,
    own_place_words: "__file__",
    has_submodules: true,
    ..Reach::WHOLE_FAMILY
};

const LOADERS: &str = "import_module __import__ spec_from_file_location SourceFileLoader iter_modules walk_packages \
    entry_points iter_entry_points load_setuptools_entrypoints runpy";
/// pytest takes the first that it finds in a folder. These count even when they are empty.
const OWN_SETTINGS: [&str; 4] = ["pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini"];
/// These count only if they have a section for pytest.
const SHARED_SETTINGS: [&str; 3] = ["pyproject.toml", "tox.ini", "setup.cfg"];

fn is_settings(path: &str) -> bool {
    let name = file_name(path);
    OWN_SETTINGS.contains(&name)
        || SHARED_SETTINGS.contains(&name)
        || is_among("conftest.py manage.py runtests.py uv.lock poetry.lock", name)
}

/// `shop.views.index` may name the module `shop.views`, or `shop`.
fn modules_in_string(string: &str) -> Vec<&str> {
    let is_dotted = string
        .split('.')
        .all(|part| !part.is_empty() && part.chars().all(|it| it.is_alphanumeric() || it == '_'));
    let shorter = string.rmatch_indices('.').map(|(at, _)| &string[..at]);
    [string].into_iter().chain(shorter).filter(|_| is_dotted).collect()
}

struct Settings {
    folder: String,
    files: GlobSet,
    paths: Option<GlobSet>,
    skipped: GlobSet,
    /// Tests may have other names than `test_*` and `Test*`.
    has_own_names: bool,
    has_own_files: bool,
}

struct Runners(Vec<Settings>);

/// pytest's, and unittest's and Django's.
const DEFAULT_FILES: [&str; 2] = ["test*.py", "*_test.py"];

fn options_in(path: &str, text: &str) -> Option<[Vec<String>; 5]> {
    let keys = ["python_files", "testpaths", "norecursedirs", "python_functions", "python_classes"];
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
    let names = OWN_SETTINGS.into_iter().chain(SHARED_SETTINGS);
    let settings = names.flat_map(|name| listing.named(name)).filter_map(|path| {
        let is_own = OWN_SETTINGS.contains(&file_name(path));
        let [files, paths, skipped, functions, classes] =
            options_in(path, &listing.read(path)?).or_else(|| is_own.then(Default::default))?;
        let below = |path: &String| {
            let path = path.trim_start_matches("./").trim_end_matches('/');
            if path == "." { ["**".into(), "**".into()] } else { [path.to_owned(), format!("{path}/**")] }
        };
        // A path that leads nowhere shows that the tests are not run by this list.
        let exists = |test_path: &String| {
            let pattern = any_of(below(test_path));
            listing
                .under(folder(path))
                .any(|file| inside(folder(path), listing.path(file)).is_some_and(|it| pattern.is_match(it)))
        };
        Some(Settings {
            has_own_files: !files.is_empty(),
            has_own_names: !functions.is_empty() || !classes.is_empty(),
            folder: folder(path).into(),
            files: if files.is_empty() {
                any_of(DEFAULT_FILES.map(|it| format!("**/{it}")))
            } else {
                any_of(files.iter().map(|it| format!("**/{it}")))
            },
            paths: (!paths.is_empty() && paths.iter().all(exists))
                .then(|| any_of(paths.iter().flat_map(below))),
            skipped: any_of(skipped.iter().map(|it| format!("**/{it}/**"))),
        })
    });
    Runners(settings.collect())
}

pub fn is_test(layout: &Layout, path: &str) -> bool {
    let (runners, name) = (layout.derived(runners), file_name(path));
    let nearest = folders_above(path).find_map(|above| runners.0.iter().find(|it| it.folder == above));
    let is_collected = match nearest.and_then(|it| Some((it, inside(&it.folder, path)?))) {
        None => name.starts_with("test") || name.ends_with("_test.py"),
        Some((settings, path)) => {
            settings.files.is_match(path)
                && !is_among("conftest.py __init__.py", name)
                && !settings.skipped.is_match(path)
                && settings.paths.as_ref().is_none_or(|it| it.is_match(path))
        }
    };
    let holds_tests = |text: String| {
        // Its classes may inherit all their tests.
        let is_test =
            |line: &str| line.contains("def test") || (line.starts_with("class ") && line.contains("Test"));
        let is_named = name.starts_with("test_") || name.ends_with("_test.py") || name == "tests.py";
        // It may also make its tests as it is loaded, or take them from another file.
        let may_hold_others = nearest.is_some_and(|it| it.has_own_names)
            || ["scenarios(", "import *", "\ntest_", "\nTest", "load_tests"]
                .iter()
                .any(|it| text.contains(it));
        if is_named || nearest.is_some_and(|it| it.has_own_files) {
            text.lines().any(is_test) || may_hold_others
        } else {
            // Only unittest collects a file such as `testcart.py`.
            text.contains("def test") && text.contains("TestCase")
        }
    };
    is_collected && extension(path) == "py" && layout.read(path).is_some_and(holds_tests)
}

pub fn conftests(layout: &Layout, path: &str) -> Vec<FileId> {
    folders_above(path).filter_map(|above| layout.find(&join(above, "conftest.py"))).collect()
}
