//! The uses of a file or a module: its importers, its stubs, and the texts that name it.

use super::hit::{Hit, Role, Verdict};
use super::namesakes::is_at;
use super::spelling::Spelling;
use super::verdict::role_of;
use crate::coverage::Coverage;
use crate::language::{Habits, Sharing};
use crate::languages::{self, other::is_stand_in};
use crate::layout::{FileId, extension, file_name, folder, inside, join, resolve, stem};
use crate::outline::{Expr, Form, Region};
use crate::resolve::{Resolver, Value};
use crate::vocabulary::Key;
use crate::words::{has_word, is_among, occurrences};

/// Such a file stands for its folder.
const FOLDER_FILES: &str = "__init__ index mod";

pub struct Module<'a> {
    pub file: FileId,
    /// Its path without an extension, or its folder's if it stands for that.
    place: &'a str,
    pub name: &'a str,
}

impl<'a> Module<'a> {
    pub fn of(r: &Resolver<'a>, file: FileId) -> Self {
        let path = r.path(file);
        let is_for_folder = is_among(FOLDER_FILES, stem(path)) && !folder(path).is_empty();
        let bare = path.rsplit_once('.').filter(|it| !it.1.contains('/')).map_or(path, |it| it.0);
        let place = if is_for_folder { folder(path) } else { bare.trim_end_matches(".d") };
        Self { file, place, name: file_name(place) }
    }

    /// By a path or its end, with or without an extension, or by a dotted name. A stub comes after its source.
    pub fn all_named(r: &Resolver<'a>, written: &str) -> Vec<Self> {
        let written = written.replace('\\', "/");
        let written = written.trim_start_matches("./").trim_end_matches('/');
        let as_path = written.replace("::", "/").replace('.', "/");
        let ends_as = |path: &str, end: &str| {
            path.strip_suffix(end).is_some_and(|it| it.is_empty() || it.ends_with('/'))
        };
        let is_meant = |it: &Self| {
            let is_code = r.workspace.language(it.file).is_some();
            (is_at(r.path(it.file), written) && file_name(r.path(it.file)) == file_name(written))
                || (is_code && (ends_as(it.place, written) || ends_as(it.place, &as_path)))
        };
        let last_part =
            as_path.rsplit('/').nth(usize::from(!extension(written).is_empty())).unwrap_or_default();
        let mut found: Vec<_> = (r.layout().under(""))
            .filter(|&file| r.path(file).contains(last_part))
            .map(|file| Self::of(r, file))
            .filter(is_meant)
            .collect();
        if found.iter().any(|it| r.path(it.file) == written) {
            found.retain(|it| r.path(it.file) == written);
        }
        found.sort_by_key(|it| (it.place, is_stand_in(r.path(it.file))));
        found.dedup_by_key(|it| it.place);
        found
    }

    pub fn uses(&self, r: &Resolver, coverage: &mut Coverage) -> Vec<Hit> {
        let mut files = r.importers(self.file);
        files.extend(r.files_with(Key::name(self.name)));
        files.extend(r.files_with(Key::name(file_name(folder(r.path(self.file))))).into_iter().filter(
            |&it| r.language(it).family == r.language(self.file).family && self.is_imported_by_folder(r),
        ));
        files.sort_unstable();
        files.dedup();
        r.workspace.prepare(&files);
        let mut hits = self.stubs(r);
        for file in files {
            match r.workspace.outline(file) {
                Ok(outline) => {
                    hits.extend(outline.expression_ids().filter_map(|it| self.import(r, file, it)));
                    let is_in_string = |&at: &u32| outline.region_at(at) == Some(Region::String);
                    let places =
                        self.places_in(r, r.path(file), outline.source()).into_iter().filter(is_in_string);
                    hits.extend(places.map(|at| Hit::new(file, at, Verdict::Possible, Role::InString)));
                }
                Err(gap) => {
                    gap.into_iter().for_each(|gap| coverage.add(gap, r.path(file)));
                    let (path, text) = (r.path(file), r.workspace.read(file).unwrap_or_default());
                    let places = if self.may_be_imported_by(path, &text) {
                        occurrences(&text, self.name).collect()
                    } else {
                        self.places_in(r, path, &text)
                    };
                    hits.extend(
                        places.into_iter().map(|at| Hit::new(file, at, Verdict::Possible, Role::Text)),
                    );
                }
            }
        }
        hits
    }

    /// Whether another file of the project as `r` has it is at its place.
    pub fn has_heir(&self, r: &Resolver) -> bool {
        let mut near = r.layout().in_folder(folder(self.place)).chain(r.layout().in_folder(self.place));
        near.any(|it| {
            it != self.file && r.workspace.language(it).is_some() && Module::of(r, it).place == self.place
        })
    }

    /// Whether an import such as `@/shop/cart` may be of it, through an alias that we cannot see.
    pub fn is_at_end_of(&self, import: &str) -> bool {
        import
            .split_once('/')
            .is_some_and(|(_, rest)| self.place.ends_with(&format!("/{rest}")) || self.place == rest)
    }

    /// For code that is not parsed, whose import may name the package apart from the module.
    fn may_be_imported_by(&self, holder: &str, text: &str) -> bool {
        let package = folder(self.place);
        (languages::is_code(holder) || ["import", "cimport"].iter().any(|it| has_word(text, it)))
            && (package == folder(holder) || (!package.is_empty() && has_word(text, file_name(package))))
    }

    fn is_imported_by_folder(&self, r: &Resolver) -> bool {
        matches!(r.language(self.file).sharing, Sharing::Folder)
    }

    /// What must move with it: its declarations, and its manual mock.
    fn stubs(&self, r: &Resolver) -> Vec<Hit> {
        let path = r.path(self.file);
        let (beside, mocks) = (folder(path), join(folder(path), "__mocks__"));
        let is_stub =
            |&it: &FileId| it != self.file && stem(r.path(it)) == stem(path) && is_stand_in(r.path(it));
        let near = r.layout().in_folder(beside).chain(r.layout().in_folder(&mocks));
        near.filter(is_stub).map(|it| Hit::new(it, 0, Verdict::Sure, Role::Declaration)).collect()
    }

    fn import(&self, r: &Resolver, file: FileId, expr: Expr) -> Option<Hit> {
        let (outline, path) = (r.outline(file), r.path(self.file));
        let spelling = outline.spelling(expr);
        let is_import = outline[expr].form == Form::Module;
        let is_name = matches!(outline[expr].form, Form::Member(..) | Form::Name(_)) && spelling == self.name;
        let at =
            Some(outline[expr].span).filter(|&it| (is_import || is_name) && outline.is_written(it))?.start;
        // A path to a module of a package leads through the package.
        let leads_through =
            |inner: &str| inside(self.place, inner).is_some() && has_word(spelling, self.name);
        let verdict = match r.value(file, expr) {
            _ if outline.region_at(at) == Some(Region::String) => return None,
            Value::Module(module, _) if module == self.file => Verdict::Sure,
            Value::Module(module, _)
                if r.language(file).reach.has_submodules && leads_through(r.path(module)) =>
            {
                Verdict::Sure
            }
            Value::Folder(package) if self.is_imported_by_folder(r) && *package == *folder(path) => {
                Verdict::Sure
            }
            Value::Lost if is_import && self.is_at_end_of(spelling) && !spelling.starts_with('.') => {
                Verdict::Possible
            }
            _ => return None,
        };
        // A name is a use only where it is the module's own, and no alias that an import chose.
        let is_by_alias = is_name && r.has_habit(file, Habits::EXPLICIT_EXPORTS);
        let role = if is_import { Role::Import } else { role_of(outline, expr) };
        (!is_by_alias).then(|| Hit { mention: is_name.then_some(expr), ..Hit::new(file, at, verdict, role) })
    }

    /// Where a text spells its path or its dotted name.
    pub fn places_in(&self, r: &Resolver, holder: &str, text: &str) -> Vec<u32> {
        let path = r.path(self.file);
        let ending = path.strip_prefix(self.place).unwrap_or_default();
        let is_named = |&at: &u32| {
            let spelling = Spelling::at(text, at, self.name);
            let (before, after) = spelling.path_around();
            // An import may give the extension of what is built from it.
            let is_file = after == ending
                || languages::of(after).is_some_and(|it| it.family == r.language(self.file).family);
            if before.starts_with("./") || before.starts_with("../") {
                let from = |base| {
                    resolve(base, &format!("{before}{}", self.name)).is_some_and(|it| it == self.place)
                };
                return (is_file || after.is_empty()) && (from(folder(holder)) || from(""));
            }
            let written =
                format!("/{}{}", before.replace('.', "/").trim_start_matches(['@', '/']), self.name);
            let is_its_end = format!("/{}", self.place).ends_with(&written);
            let is_at_top = folder(self.place).is_empty() || is_among("src lib", folder(self.place));
            let is_top_module = is_at_top
                && r.language(self.file).reach.has_submodules
                && (spelling.is_quoted_alone() || after.starts_with('.') || spelling.is_followed_by(":"));
            let ends_there = is_file || after.is_empty() || after.starts_with('/') || !before.contains('/');
            is_its_end
                && !after.starts_with('-')
                && ends_there
                && (is_file || !before.is_empty() || is_top_module)
        };
        occurrences(text, self.name).filter(is_named).collect()
    }
}
