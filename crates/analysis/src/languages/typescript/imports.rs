//! Which file an import means. `oxc_resolver` decides, on a file system that holds the project's files alone, with
//! its own packages where a package manager would link them.

use std::io;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};
use std::sync::Arc;

use oxc_resolver::{
    FileMetadata, FileSystem, ResolveError, ResolveOptions, ResolverGeneric, TsconfigDiscovery,
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use crate::language::Import;
use crate::layout::{Layout, Listing, extension, file_name, folder, folders_above, inside, join, stem};
use crate::words::is_among;

/// The mark of a file that imports `.` or `..`, and so need not spell the module's name.
pub const BARE_FOLDER: &str = ".";
const EXTENSIONS: [&str; 11] =
    [".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts", ".vue", ".json"];
/// The resolver looks for settings only from an absolute path, which on Windows needs one.
const DRIVE: &str = if cfg!(windows) { "C:" } else { "" };
const BUILT_FOLDERS: &str = "dist build lib out esm cjs types";

#[derive(Default)]
struct Packages {
    folders: FxHashMap<String, String>,
    dependencies: FxHashSet<String>,
}

fn packages(listing: &Listing) -> Packages {
    let mut packages = Packages::default();
    let mut manifests: Vec<_> = listing.named("package.json").collect();
    // Of two with one name, the deeper is a fixture or a copy.
    manifests.sort_by_key(|path| std::cmp::Reverse(path.matches('/').count()));
    for path in manifests {
        let Some(manifest) = listing.read(path).and_then(|text| serde_json::from_str::<Value>(&text).ok())
        else {
            continue;
        };
        if let Some(name) = manifest["name"].as_str() {
            packages.folders.insert(name.into(), folder(path).into());
        }
        let lists = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];
        for (name, version) in lists.iter().filter_map(|list| manifest[list].as_object()).flatten() {
            let version = version.as_str().unwrap_or_default();
            let linked = version.strip_prefix("file:").or(version.strip_prefix("link:"));
            match linked.and_then(|it| crate::layout::resolve(folder(path), it)) {
                Some(linked) => _ = packages.folders.insert(name.clone(), linked),
                None if !version.starts_with("workspace:") => _ = packages.dependencies.insert(name.clone()),
                None => {}
            }
        }
    }
    packages
}

/// The package's name, and the path inside it.
pub fn split_package(name: &str) -> (&str, &str) {
    let end = name.match_indices('/').nth(usize::from(name.starts_with('@'))).map_or(name.len(), |it| it.0);
    (&name[..end], name[end..].trim_start_matches('/'))
}

#[derive(Clone, Default)]
struct Project(Option<(Listing, Arc<Packages>)>);

enum Entry {
    File(String),
    Folder,
    /// Settings that a `tsconfig.json` extends, of a package that is not the project's.
    Unseen,
    /// A `tsconfig.json` that stands for the `jsconfig.json` beside it.
    ForScripts,
}

impl Project {
    fn entry(&self, path: &Path) -> io::Result<Entry> {
        let absent = || io::Error::from(io::ErrorKind::NotFound);
        let (listing, packages) = self.0.as_ref().ok_or_else(absent)?;
        let path = path.to_string_lossy().replace('\\', "/");
        let mut path = path.trim_start_matches(DRIVE).trim_matches('/').to_owned();
        if path == "node_modules"
            || path.strip_prefix("node_modules/@").is_some_and(|scope| !scope.contains('/'))
        {
            return Ok(Entry::Folder);
        }
        let is_settings = |path: &str| path.ends_with(".json") && file_name(path) != "package.json";
        if let Some((name, rest)) = inside("node_modules", &path).map(split_package) {
            match packages.folders.get(name) {
                Some(linked) => path = join(linked, rest).trim_end_matches('/').into(),
                None if is_settings(rest) => return Ok(Entry::Unseen),
                None if rest.is_empty() => return Ok(Entry::Folder),
                None => return Err(absent()),
            }
        }
        if listing.find(&path).is_some() {
            return Ok(Entry::File(path));
        }
        if file_name(&path) == "tsconfig.json"
            && listing.find(&join(folder(&path), "jsconfig.json")).is_some()
        {
            return Ok(Entry::ForScripts);
        }
        if path.is_empty() || listing.is_folder(&path) || is_among(BUILT_FOLDERS, file_name(&path)) {
            return Ok(Entry::Folder);
        }
        let is_generated_settings = is_settings(&path)
            && stem(&path) == "tsconfig"
            && folder(&path).split('/').any(|it| it.starts_with('.') || it == "node_modules");
        source_of_built(listing, &path)
            .map(Entry::File)
            .or(is_generated_settings.then_some(Entry::Unseen))
            .ok_or_else(absent)
    }
}

/// A package's manifest names what is built from its source, which is not in the project.
fn source_of_built(listing: &Listing, path: &str) -> Option<String> {
    let is_built =
        |folder: &&str| is_among(BUILT_FOLDERS, file_name(folder).split('-').next().unwrap_or_default());
    if !is_among("js mjs cjs ts mts cts", extension(path)) {
        return None;
    }
    let package = folders_above(path).find(|it| listing.find(&join(it, "package.json")).is_some())?;
    let built = folders_above(path)
        .take_while(|it| it.len() > package.len())
        .filter(is_built)
        .filter(|it| !listing.is_folder(it));
    let sources = built.filter_map(|built| inside(built, path)).flat_map(|rest| {
        let module = join(folder(rest), stem(rest));
        [join(package, &join("src", &module)), join(package, &module)]
    });
    sources
        .flat_map(|module| EXTENSIONS.map(|it| format!("{module}{it}")))
        .find(|path| listing.find(path).is_some())
}

impl FileSystem for Project {
    fn new() -> Self {
        Self::default()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        let text = match (self.entry(path)?, &self.0) {
            (Entry::File(path), Some((listing, _))) => listing.read(&path),
            (Entry::Unseen, _) => Some("{}".into()),
            (Entry::ForScripts, _) => {
                Some(r#"{ "extends": "./jsconfig.json", "compilerOptions": { "allowJs": true } }"#.into())
            }
            _ => None,
        };
        text.ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        let is_folder = matches!(self.entry(path)?, Entry::Folder);
        Ok(FileMetadata::new(!is_folder, is_folder, false))
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.metadata(path)
    }

    fn read_link(&self, _: &Path) -> Result<PathBuf, ResolveError> {
        Err(io::Error::from(io::ErrorKind::InvalidInput).into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.into())
    }
}

struct Imports {
    project: Project,
    packages: Arc<Packages>,
    resolver: ResolverGeneric<Project>,
}

fn imports(listing: &Listing) -> Imports {
    let strings = |all: &[&str]| all.iter().map(|&it| it.to_owned()).collect::<Vec<_>>();
    let aliases = [
        (".js", [".ts", ".tsx", ".js", ".d.ts"]),
        (".ts", [".ts", ".tsx", ".d.ts", ".js"]),
        (".jsx", [".tsx", ".ts", ".jsx", ".js"]),
        (".mjs", [".mts", ".ts", ".mjs", ".d.mts"]),
        (".cjs", [".cts", ".ts", ".cjs", ".d.cts"]),
    ];
    let options = ResolveOptions {
        tsconfig: Some(TsconfigDiscovery::Auto),
        condition_names: strings(&["source", "development", "import", "require", "node", "types"]),
        extensions: strings(&EXTENSIONS),
        extension_alias: aliases.iter().map(|(from, to)| ((*from).into(), strings(to))).collect(),
        main_fields: strings(&["source", "module", "main", "types"]),
        symlinks: false,
        node_path: false,
        builtin_modules: true,
        ..ResolveOptions::default()
    };
    let packages = Arc::new(packages(listing));
    let project = Project(Some((listing.clone(), packages.clone())));
    Imports { resolver: ResolverGeneric::new_with_file_system(project.clone(), options), project, packages }
}

pub fn import(layout: &Layout, from: &str, name: &str) -> Import {
    if name.is_empty() {
        return layout.find(from).map_or(Import::Lost, Import::File);
    }
    let imports = layout.derived(imports);
    let from = PathBuf::from(format!("{DRIVE}/{from}").replace('/', MAIN_SEPARATOR_STR));
    // Settings that cannot be read must not cost the imports that need none.
    let without_settings = || imports.resolver.resolve(from.parent().unwrap_or(&from), name);
    let is_relative = name.starts_with('.');
    let resolved = if is_relative {
        without_settings()
    } else {
        // Settings list the files that they govern by extension, and seldom those of scripts or components.
        let as_typed = || imports.resolver.resolve_file(from.with_extension("ts"), name);
        imports.resolver.resolve_file(&from, name).or_else(|_| as_typed()).or_else(|_| without_settings())
    };
    let package = split_package(name).0;
    match resolved.map(|it| imports.project.entry(it.path())) {
        Ok(Ok(Entry::File(path))) => layout.find(&path).map_or(Import::Lost, Import::File),
        Err(ResolveError::Builtin { .. }) => Import::Foreign,
        _ if imports.packages.dependencies.contains(package)
            && !imports.packages.folders.contains_key(package) =>
        {
            Import::Foreign
        }
        _ => Import::Lost,
    }
}

pub fn spellings(layout: &Layout, path: &str) -> Vec<String> {
    let mut spellings = vec![stem(path).to_owned()];
    if stem(path) == "index" {
        spellings.push(file_name(folder(path)).into());
    }
    // A manifest may name any file as its package's entry.
    let imports = layout.derived(imports);
    let manifest =
        folders_above(path).find_map(|above| Some((above, layout.read(&join(above, "package.json"))?)));
    let entry_of = manifest
        .filter(|(_, text)| stem(path) == "index" || crate::words::has_word(text, stem(path)))
        .map(|it| it.0);
    let packages = imports.packages.folders.iter().filter(|it| Some(it.1.as_str()) == entry_of);
    spellings.extend(packages.flat_map(|(name, folder)| [name.clone(), file_name(folder).into()]));
    if stem(path) == "index" || entry_of.is_some() {
        spellings.push(BARE_FOLDER.into());
    }
    spellings
}
