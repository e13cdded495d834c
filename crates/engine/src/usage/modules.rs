//! From a module's name in an import to its place in the project.

use syntax::Language;

use super::packages::Packages;
use super::paths::{as_folder, folder_of, folders_above, is_front, join, module_name, stem};
use super::sources::Sources;

const SCRIPT_ENDINGS: [&str; 9] = ["ts", "tsx", "js", "jsx", "mts", "mjs", "cts", "cjs", "d.ts"];

pub struct Modules<'a> {
    sources: &'a Sources<'a>,
    packages: Packages,
    /// The files that the question is about. Other packages import theirs by its name.
    focus: Vec<String>,
}

impl<'a> Modules<'a> {
    pub fn new(sources: &'a Sources<'a>, focus: Vec<String>) -> Self {
        Self { sources, packages: Packages::default(), focus }
    }

    fn folders_near<'b>(&'b self, from: &'b str) -> impl Iterator<Item = &'b str> {
        [from].into_iter().chain(self.focus.iter().map(String::as_str)).flat_map(folders_above)
    }

    fn by_alias(
        &self,
        from: &str,
        module: &str,
        language: Language,
        find: impl Fn(&str) -> Option<String>,
    ) -> Option<String> {
        self.folders_near(from).find_map(|folder| {
            let aliases = self.packages.aliases(self.sources, folder, language);
            aliases.iter().find_map(|alias| find(&alias.apply(module)?))
        })
    }

    fn first(&self, paths: impl IntoIterator<Item = String>) -> Option<String> {
        paths.into_iter().find(|path| self.sources.has(path))
    }

    pub fn script(&self, from: &str, module: &str) -> Option<String> {
        if module.starts_with('.') {
            return self.script_at(&join(folder_of(from), module)?);
        }
        self.by_alias(from, module, Language::Script, |place| self.script_at(place)).or_else(|| {
            // A bundler's alias for the top of the source.
            let rest = ["@/", "~/", "#", "$"].iter().find_map(|mark| module.strip_prefix(mark))?;
            let places = folders_above(from)
                .flat_map(|folder| [format!("{folder}src/{rest}"), format!("{folder}{rest}")]);
            places.into_iter().find_map(|place| self.script_at(&place))
        })
    }

    fn script_at(&self, place: &str) -> Option<String> {
        let bare = place.rsplit_once('.').filter(|(_, ending)| SCRIPT_ENDINGS.contains(ending));
        let starts = [bare.map_or(place, |(bare, _)| bare).into(), format!("{}index", as_folder(place))];
        let with_endings =
            starts.iter().flat_map(|start| SCRIPT_ENDINGS.iter().map(move |end| format!("{start}.{end}")));
        self.first([place.into()].into_iter().chain(with_endings))
    }

    pub fn python(&self, from: &str, module: &str) -> Option<String> {
        let name = module.trim_start_matches('.');
        let inside = |folder: &str| self.python_at(&join(folder, &name.replace('.', "/"))?);
        match module.len() - name.len() {
            0 => {
                let is_top = |folder: &&str| !self.sources.has(&format!("{folder}__init__.py"));
                let mut tops = self.folders_near(from).filter(is_top);
                tops.find_map(|top| {
                    inside(top).filter(|found| !found.ends_with('/')).or(inside(&format!("{top}src")))
                })
                .or_else(|| self.folders_near(from).filter(is_top).find_map(inside))
            }
            dots => inside(folders_above(from).nth(dots - 1)?),
        }
    }

    pub fn python_at(&self, place: &str) -> Option<String> {
        let folder = as_folder(place);
        self.first([format!("{folder}__init__.py"), format!("{place}.py"), format!("{place}.pyi")])
            .or_else(|| self.sources.below(&folder).any(|path| path.ends_with(".py")).then(|| folder.clone()))
    }

    pub fn go(&self, from: &str, module: &str) -> Option<String> {
        self.by_alias(from, module, Language::Go, |place| Some(as_folder(place)))
    }

    /// The file of a class. `package` is as [`super::Meaning::Module`] has it.
    pub fn java_class(&self, package: &str, class: &str) -> Option<String> {
        let ending = format!("{package}{class}.java");
        let is_it =
            |path: &&str| path.strip_suffix(&ending).is_some_and(|top| top.is_empty() || top.ends_with('/'));
        self.sources.below("").find(is_it).map(String::from)
    }

    pub fn rust_crate(&self, from: &str, name: &str) -> Option<String> {
        self.by_alias(from, name, Language::Rust, |place| self.first([place.into()]))
    }

    pub fn rust_child(&self, parent: &str, name: &str) -> Option<String> {
        let folder = folder_of(parent);
        let own = format!("{folder}{}/", stem(parent));
        let folders = [
            (!is_front(parent)).then_some(own.as_str()),
            self.rust_parent(parent).is_none().then_some(folder),
            is_front(parent).then_some(folder),
        ];
        let places = folders.into_iter().flatten();
        self.first(places.flat_map(|folder| [format!("{folder}{name}.rs"), format!("{folder}{name}/mod.rs")]))
    }

    pub fn rust_parent(&self, child: &str) -> Option<String> {
        let folder = match stem(child) {
            "lib" | "main" => return None,
            "mod" => folder_of(folder_of(child)),
            _ => folder_of(child),
        };
        let beside = format!("{}.rs", folder.trim_end_matches('/'));
        let fronts = ["mod", "lib", "main"].map(|front| format!("{folder}{front}.rs"));
        let parents: Vec<_> =
            [beside].into_iter().chain(fronts).filter(|path| self.sources.has(path)).collect();
        let declaration = format!("mod {};", module_name(child));
        let declares =
            |path: &&String| self.sources.text(path).is_some_and(|text| text.contains(&declaration));
        parents.iter().find(|path| parents.len() == 1 || declares(path)).cloned()
    }

    pub fn rust_root(&self, from: &str) -> String {
        let upward = std::iter::successors(Some(from.to_string()), |child| self.rust_parent(child));
        upward.last().unwrap_or_default()
    }
}
