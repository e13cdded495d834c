//! Loads a module in thought, to find an import that asks a half-loaded module for a name that it lacks so far.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::fault::{Diagnostic, Fault};
use super::selection::Selection;
use crate::checks::Proves;
use crate::language::Import;
use crate::layout::FileId;
use crate::outline::{ALL, DefinitionId, Expr, Form, Kind, Outline, ScopeId};
use crate::resolve::{Resolver, Value};

/// No program's imports are nested deeper.
const MAX_DEPTH: usize = 200;

/// One import that always runs when its module is loaded.
struct Statement {
    id: DefinitionId,
    module: Expr,
    member: Option<Expr>,
}

/// Those at the margin. An indented one is behind a condition, or guarded.
fn imports_of(outline: &Outline) -> Vec<Statement> {
    let at_margin = |id: &DefinitionId| {
        let before = &outline.source()[..outline[*id].extent.start as usize];
        outline[*id].kind == Kind::Alias && (before.is_empty() || before.ends_with('\n'))
    };
    let mut ids: Vec<_> = outline.in_scope(ScopeId::FILE).iter().copied().filter(at_margin).collect();
    ids.sort_unstable();
    let import = |id: DefinitionId| match outline[outline[id].value].form {
        Form::Member(module, _) => Statement { id, module, member: Some(outline[id].value) },
        _ => Statement { id, module: whole_module_of(outline, id), member: None },
    };
    ids.into_iter().map(import).collect()
}

/// `import a.b` binds `a`, and loads `a.b`, which is read just before it.
fn whole_module_of(outline: &Outline, id: DefinitionId) -> Expr {
    let bound = outline[id].value;
    let is_longer =
        |&it: &Expr| outline[it].form == Form::Module && outline[it].span.start == outline[bound].span.start;
    outline.expression_ids().take_while(|&it| it <= bound).find(is_longer).unwrap_or(bound)
}

pub fn from_file(r: &Resolver, file: FileId, selection: &Selection) -> Option<Diagnostic> {
    let outline = r.outline(file);
    // Where a file has new parts, a new cycle leads through one. A variable that shares an import's name makes none.
    let no_names = BTreeSet::new();
    let names = if selection.spans.is_empty() { selection.names } else { &no_names };
    let selection = Selection { names, ..*selection };
    let is_selected = |it: &Statement| {
        selection.has(outline[it.id].name.start, outline.name(it.id))
            && matches!(r.value(file, it.module), Value::Module(..))
    };
    if !r.language(file).checks.proves.contains(Proves::LOAD_ORDER)
        || !imports_of(outline).iter().any(is_selected)
    {
        return None;
    }
    let load = |entry| {
        let mut loading = Loading { r, states: FxHashMap::default(), open: Vec::new() };
        loading.load(entry).err().flatten().map(|failure| (failure, loading))
    };
    let ((module, name), loading) = load(file)?;
    let cycle = &loading.open[loading.open.iter().position(|&it| it == module)?..];
    // The place to mend is this file's import that was under way.
    let State::At(id) = *loading.states.get(&file).filter(|_| cycle.contains(&file))? else { return None };
    let is_certain = cycle.iter().all(|&entry| load(entry).is_some());
    let fault = Fault::Cycle { module: r.path(module).into(), wanted: name.into(), is_certain };
    Some(Diagnostic { file, at: outline.position(id), name: outline.name(id).into(), fault, mention: None })
}

#[derive(Clone, Copy)]
enum State {
    At(DefinitionId),
    Loaded,
}

struct Loading<'a> {
    r: &'a Resolver<'a>,
    states: FxHashMap<FileId, State>,
    /// The modules that are being loaded, from the first.
    open: Vec<FileId>,
}

/// The half-loaded module and the name that it lacks. `None` if the loading could not be followed.
type Failure<'a> = Option<(FileId, &'a str)>;

impl<'a> Loading<'a> {
    fn load(&mut self, file: FileId) -> Result<(), Failure<'a>> {
        let r = self.r;
        let mut packages = (r.language(file).reach.loaded_before)(r.layout(), r.path(file));
        packages.sort_by_key(|&it| r.path(it).len());
        packages.into_iter().chain([file]).try_for_each(|it| self.run(it))
    }

    fn run(&mut self, file: FileId) -> Result<(), Failure<'a>> {
        if self.states.contains_key(&file) {
            return Ok(());
        }
        let r = self.r;
        let outline =
            r.parsed(file).filter(|_| self.open.len() < MAX_DEPTH && r.workspace.has_time()).ok_or(None)?;
        self.open.push(file);
        for import in imports_of(outline) {
            self.states.insert(file, State::At(import.id));
            let Value::Module(module, _) = r.value(file, import.module) else { continue };
            self.load(module)?;
            let Some(name) = import.member.map(|it| outline.spelling(it)) else { continue };
            match (r.language(module).submodule)(r.layout(), r.path(module), name) {
                Some(Import::File(inner)) => self.load(inner)?,
                None if self.is_yet_to_define(module, name) => return Err(Some((module, name))),
                _ => {}
            }
        }
        self.open.pop();
        self.states.insert(file, State::Loaded);
        Ok(())
    }

    fn is_yet_to_define(&self, module: FileId, name: &str) -> bool {
        let (outline, Some(&State::At(reached))) = (self.r.outline(module), self.states.get(&module)) else {
            return false;
        };
        let fallback = self.r.language(module).library.protocols.fallback;
        let is_done = |name| outline.named(ScopeId::FILE, name).iter().any(|&id| id < reached);
        !outline.named(ScopeId::FILE, name).is_empty() && ![name, ALL, fallback].into_iter().any(is_done)
    }
}
