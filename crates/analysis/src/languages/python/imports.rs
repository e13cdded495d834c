//! Which file a dotted name means. The path that Python would search is not written down, so every folder that is
//! no package counts as a root, and the nearest wins.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::language::Import;
use crate::layout::{
    Layout, Listing, extension, file_name, folder, folders_above, inside, join, nearness, stem,
};
use crate::words::is_among;

/// Those whose names projects also give to their own modules.
const STANDARD_MODULES: &str = "abc argparse array ast asyncio base64 builtins calendar cmd code codecs collections \
    concurrent configparser contextlib copy csv ctypes dataclasses datetime decimal email enum errno fnmatch functools \
    gc gettext glob gzip hashlib html http importlib inspect io itertools json keyword locale logging math mimetypes \
    multiprocessing numbers operator os pathlib pickle platform profile queue random re resource secrets select shutil \
    signal site socket sqlite3 ssl stat statistics string struct subprocess sys tempfile textwrap threading time token \
    tokenize trace traceback types typing unittest urllib uuid warnings weakref xml zipfile";

/// Every module and folder of modules by its last name, without an extension.
struct Modules(FxHashMap<String, Vec<String>>);

impl Modules {
    fn of(listing: &Listing) -> Self {
        let mut paths = FxHashSet::default();
        for path in listing.all_paths().filter(|path| matches!(extension(path), "py" | "pyi")) {
            paths.insert(join(folder(path), stem(path)));
            for above in folders_above(path).filter(|it| !it.is_empty()) {
                if !paths.insert(above.into()) && above != folder(path) {
                    break;
                }
            }
        }
        let mut by_name: FxHashMap<String, Vec<String>> = FxHashMap::default();
        for path in paths {
            by_name.entry(file_name(&path).into()).or_default().push(path);
        }
        Self(by_name)
    }
}

fn at(layout: &Layout, path: &str) -> Option<Import> {
    let files =
        [join(path, "__init__.py"), format!("{path}.py"), join(path, "__init__.pyi"), format!("{path}.pyi")];
    let file = files.iter().find_map(|file| layout.find(file)).map(Import::File);
    let has_modules = || layout.under(path).any(|file| extension(layout.path(file)) == "py");
    file.or_else(|| has_modules().then(|| Import::Folder(path.into())))
}

pub fn import(layout: &Layout, from: &str, name: &str) -> Import {
    let name: String = name.chars().filter(|it| !it.is_whitespace() && *it != '\\').collect();
    let dotted = name.trim_start_matches('.');
    let relative = dotted.replace('.', "/");
    if let Some(up) = (name.len() - dotted.len()).checked_sub(1) {
        let path = folders_above(from).nth(up).map(|base| join(base, &relative));
        return path.and_then(|path| at(layout, path.trim_end_matches('/'))).unwrap_or(Import::Lost);
    }
    let top = dotted.split('.').next().unwrap_or_default();
    let is_standard = is_among(STANDARD_MODULES, top);
    let is_package = |path: &str| layout.find(&join(path, "__init__.py")).is_some();
    let modules = layout.derived(Modules::of);
    let ranked = modules.0.get(file_name(&relative)).into_iter().flatten().filter_map(|path| {
        let root = path
            .strip_suffix(&relative)
            .filter(|root| root.is_empty() || root.ends_with('/'))?
            .trim_end_matches('/');
        let is_above = inside(root, from).is_some();
        let found = at(layout, path)?;
        let is_file = matches!(found, Import::File(_));
        let is_root = !is_package(root);
        let counts = if is_standard { is_root && is_above && is_file } else { is_root || is_above };
        counts.then(|| {
            ((is_root, is_file, is_above, nearness(&join(root, "_"), from), !root.contains("build/")), found)
        })
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|it| std::cmp::Reverse(it.0));
    match &ranked[..] {
        [best, next, ..] if best.0 == next.0 => Import::Lost,
        [best, ..] => best.1.clone(),
        [] if is_standard => Import::Foreign,
        // The project may be the inside of a package, or a build may give a folder the package's name.
        [] => match relative.split_once('/').map_or("", |it| it.1) {
            rest if is_package("") => at(layout, rest).filter(|_| !rest.is_empty()).unwrap_or(Import::Lost),
            rest if !rest.is_empty()
                && ["src", "lib"].iter().any(|it| layout.find(&format!("{it}/{rest}.py")).is_some()) =>
            {
                Import::Lost
            }
            _ if modules.0.contains_key(top) => Import::Lost,
            _ => Import::Foreign,
        },
    }
}

/// `module` is a file, or a folder with a `/` at its end.
pub fn submodule(layout: &Layout, module: &str, name: &str) -> Option<Import> {
    at(layout, &join(folder(module), name)).filter(|_| matches!(stem(module), "__init__" | ""))
}
