use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::rc::Rc;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::meaning::Meaning;
use super::value::{Symbol, Value};
use crate::files::Pace;
use crate::language::{Habits, Language};
use crate::layout::{FileId, Layout};
use crate::outline::{Definition, DefinitionId, Expr, Kind, Outline, Space};
use crate::project::Workspace;
use crate::vocabulary::Key;

/// A longer chain of types is left unknown.
const MAX_DEPTH: usize = 150;
/// Between two looks at the clock.
const STEPS_PER_LOOK: u32 = 1024;

static NO_OUTLINE: LazyLock<Outline> = LazyLock::new(Outline::default);
static NO_LANGUAGE: Language = Language::PLAIN;

/// `None` marks a question that is being answered, so that a cycle ends.
pub(super) type Memo<K, V> = RefCell<FxHashMap<K, Option<V>>>;

pub struct Resolver<'a> {
    pub workspace: &'a Workspace<'a>,
    layout: &'a Layout,
    /// Files as they were before they changed, in their order.
    earlier: Vec<(FileId, &'a Outline)>,
    depth: Cell<usize>,
    steps: Cell<u32>,
    is_stopped: Cell<bool>,
    pub(super) memos: Memos,
}

#[derive(Default)]
pub(super) struct Memos {
    pub meanings: Memo<(FileId, Expr), Rc<Meaning>>,
    pub wholes: Memo<FileId, Meaning>,
    pub values: Memo<(FileId, Expr), Value>,
    pub expected: Memo<(FileId, Expr), Value>,
    pub symbols: Memo<Symbol, Value>,
    pub imports: Memo<(FileId, String), Value>,
    pub bases: Memo<Symbol, Rc<[Value]>>,
    pub ancestors: Memo<Symbol, Rc<[Symbol]>>,
    pub shared: Memo<(String, String, Space, &'static str), Rc<[Symbol]>>,
    pub extensions: Memo<(Symbol, String), Rc<[Symbol]>>,
    pub kinds: Memo<(FileId, Kind), Rc<[DefinitionId]>>,
    pub by_label: Memo<(FileId, Kind), Rc<[DefinitionId]>>,
    pub indirect_extensions: Memo<FileId, Rc<[DefinitionId]>>,
    pub classes: Memo<Symbol, Symbol>,
    pub results: Memo<Symbol, Value>,
    pub open_interfaces: Memo<Symbol, bool>,
    pub bodies: Memo<Symbol, Rc<[Symbol]>>,
}

impl<'a> Resolver<'a> {
    pub fn new(workspace: &'a Workspace<'a>) -> Self {
        Self {
            workspace,
            layout: &workspace.layout,
            earlier: Vec::new(),
            depth: Cell::new(0),
            steps: Cell::new(0),
            is_stopped: Cell::new(false),
            memos: Memos::default(),
        }
    }

    /// The project as it is, but for one file.
    pub fn with_earlier(workspace: &'a Workspace<'a>, file: FileId, outline: &'a Outline) -> Self {
        Self::as_it_was(workspace, &workspace.earlier_layout, vec![(file, outline)])
    }

    /// The project before some files changed, which are in their order.
    pub fn as_it_was(
        workspace: &'a Workspace<'a>,
        layout: &'a Layout,
        earlier: Vec<(FileId, &'a Outline)>,
    ) -> Self {
        Self { earlier, layout, ..Self::new(workspace) }
    }

    pub fn layout(&self) -> &'a Layout {
        self.layout
    }

    pub fn earlier_files(&self) -> impl Iterator<Item = FileId> {
        self.earlier.iter().map(|it| it.0)
    }

    fn earlier_outline(&self, file: FileId) -> Option<&'a Outline> {
        self.earlier.binary_search_by_key(&file, |it| it.0).ok().map(|at| self.earlier[at].1)
    }

    pub fn path(&self, file: FileId) -> &'a str {
        self.workspace.path(file)
    }

    pub fn parsed(&self, file: FileId) -> Option<&'a Outline> {
        self.earlier_outline(file).or_else(|| self.workspace.outline(file).ok())
    }

    /// Empty for a file that is not parsed.
    pub fn outline(&self, file: FileId) -> &'a Outline {
        self.parsed(file).unwrap_or(&NO_OUTLINE)
    }

    pub fn language(&self, file: FileId) -> &'static Language {
        self.workspace.language(file).unwrap_or(&NO_LANGUAGE)
    }

    pub fn has_habit(&self, file: FileId, habit: Habits) -> bool {
        self.language(file).has(habit)
    }

    pub fn definition(&self, symbol: Symbol) -> &'a Definition {
        &self.outline(symbol.file)[symbol.id]
    }

    pub fn name(&self, symbol: Symbol) -> &'a str {
        self.outline(symbol.file).name(symbol.id)
    }

    pub fn owner(&self, symbol: Symbol) -> Option<Symbol> {
        self.outline(symbol.file).owner(symbol.id).map(|id| symbol.beside(id))
    }

    pub fn is_member(&self, symbol: Symbol) -> bool {
        self.outline(symbol.file).is_member(symbol.id)
    }

    pub fn members_of_kind(&self, owner: Symbol, kind: Kind) -> Vec<Symbol> {
        self.outline(owner.file)
            .members_of_kind(owner.id, kind)
            .into_iter()
            .map(|id| owner.beside(id))
            .collect()
    }

    /// Whether a module that `importer` could import may be at a path, though no source file is.
    pub fn may_have_unlisted(&self, path: &str, importer: FileId) -> bool {
        let language = self.language(importer);
        (language.checks.may_be_compiled)(self.layout, path)
            || self.workspace.may_have_unlisted(path, language.extensions)
    }

    /// With no need to parse it.
    pub fn text(&self, file: FileId) -> Option<String> {
        self.earlier_outline(file).map(|it| it.source().into()).or_else(|| self.workspace.read(file).ok())
    }

    pub fn may_have(&self, file: FileId, key: Key) -> bool {
        self.earlier_outline(file).is_some() || self.workspace.has(file, key)
    }

    pub fn files_with(&self, key: Key) -> Vec<FileId> {
        let mut files = self.workspace.files_with(key).to_vec();
        files.extend(self.earlier_files().filter(|&file| !self.workspace.has(file, key)));
        files
    }

    pub fn all_of_kind(&self, file: FileId, kind: Kind) -> Rc<[DefinitionId]> {
        let outline = self.outline(file);
        let find = || outline.ids().filter(|&id| outline[id].kind == kind).collect();
        self.remember(&self.memos.kinds, (file, kind), find).unwrap_or_default()
    }

    /// In the order of the text.
    pub(super) fn all_labelled(&self, file: FileId, kind: Kind, label: &str) -> Vec<DefinitionId> {
        let outline = self.outline(file);
        let sort = || {
            let mut all = self.all_of_kind(file, kind).to_vec();
            all.sort_by_key(|&id| outline.label(id));
            all.into()
        };
        let all = self.remember(&self.memos.by_label, (file, kind), sort).unwrap_or_default();
        let later = &all[all.partition_point(|&id| outline.label(id) < label)..];
        later.iter().copied().take_while(|&id| outline.label(id) == label).collect()
    }

    /// `None` in a cycle, or too deep.
    pub(super) fn remember<K: Clone + Eq + Hash, V: Clone>(
        &self,
        memo: &Memo<K, V>,
        key: K,
        find: impl FnOnce() -> V,
    ) -> Option<V> {
        if let Some(known) = memo.borrow().get(&key) {
            return known.clone();
        }
        self.deeper(|| {
            memo.borrow_mut().insert(key.clone(), None);
            let found = find();
            memo.borrow_mut().insert(key, Some(found.clone()));
            found
        })
    }

    pub(super) fn remember_value<K: Clone + Eq + Hash>(
        &self,
        memo: &Memo<K, Value>,
        key: K,
        find: impl FnOnce() -> Value,
    ) -> Value {
        self.remember(memo, key, || find().within_bounds()).unwrap_or(Value::Unknown)
    }

    pub(super) fn deeper<T>(&self, find: impl FnOnce() -> T) -> Option<T> {
        (!self.is_too_deep()).then(|| {
            self.depth.set(self.depth.get() + 1);
            let found = find();
            self.depth.set(self.depth.get() - 1);
            found
        })
    }

    /// Also once time has run out, so that no chain of types can outlast a question.
    pub(super) fn is_too_deep(&self) -> bool {
        self.steps.set(self.steps.get().wrapping_add(1));
        if self.steps.get().is_multiple_of(STEPS_PER_LOOK) {
            self.is_stopped.set(self.workspace.pace() == Pace::Stop);
        }
        self.depth.get() >= MAX_DEPTH || self.is_stopped.get()
    }
}
