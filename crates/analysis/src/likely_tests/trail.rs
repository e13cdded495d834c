//! Follows uses outward from the changed code, the most promising first, until they reach tests.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::neighbours::{TestPaths, is_about, kinship, names_module, subject};
use super::seed::Seed;
use crate::files::Pace;
use crate::language::Sharing;
use crate::languages;
use crate::languages::other::is_among_tests;
use crate::layout::{FileId, stem};
use crate::outline::{Expr, Flags, Form, Kind, Region};
use crate::project::Workspace;
use crate::references::{Hit, Role, Search, holder_at};
use crate::resolve::{Resolver, Symbol, Value};
use crate::threads::with_deep_stack;
use crate::vocabulary::Key;

const MAX_TESTS: usize = 3;
/// An edit of more is a rewrite, whose first parts stand for the rest.
const MAX_SEEDS: usize = 24;
const MAX_STEPS: usize = 60;
const USUAL_FILE_BYTES: usize = 32 << 10;
/// Once a test is more likely than this, a better one is worth only a part of the budget.
const GOOD_ENOUGH: f32 = 0.15;
const BYTES_FOR_A_BETTER_TEST: usize = 1 << 18;
/// Of the files that hold a name, so many tests and so many others are parsed.
const FILES_PER_STEP: usize = 8;
/// The chance that a function runs a given one of its calls.
const STEP: f32 = 0.7;
/// The chance that a use which is only possible is one, if few files have the name.
const DOUBT: f32 = 0.5;

/// The chance that a call of a base's method runs a given override.
const DISPATCH: f32 = 0.4;
/// The chance that a file runs the code of one that it imports.
const IMPORT: f32 = 0.3;
/// The chance that a test runs what it is named after.
const NAMESAKE: f32 = 0.6;

/// A test that calls the code, or calls a function that does, is likelier than this.
const WELL_FOUNDED: f32 = 0.5;

/// The best first.
pub fn tests_of(workspace: &Workspace, seeds: &[Seed]) -> Vec<String> {
    ranked_tests(workspace, seeds).into_iter().map(|it| it.0).collect()
}

/// Those of [`tests_of`] for which there is good evidence.
pub fn well_founded_tests_of(workspace: &Workspace, seeds: &[Seed]) -> Vec<String> {
    ranked_tests(workspace, seeds).into_iter().filter(|it| it.1 >= WELL_FOUNDED).map(|it| it.0).collect()
}

/// Each with the chance that its uses lead to the code.
fn ranked_tests(workspace: &Workspace, seeds: &[Seed]) -> Vec<(String, f32)> {
    with_deep_stack(|| {
        let r = &Resolver::new(workspace);
        let budget = seeds.iter().map(|it| it.budget).max().unwrap_or_default();
        let mut trail = Trail {
            r,
            budget: workspace.parsed_bytes() + budget,
            budget_for_better: workspace.parsed_bytes() + BYTES_FOR_A_BETTER_TEST,
            new_files: (budget / USUAL_FILE_BYTES).clamp(1, FILES_PER_STEP / 2),
            open: Vec::new(),
            seen: FxHashSet::default(),
            scores: FxHashMap::default(),
            traced: FxHashMap::default(),
            tests: RefCell::default(),
            by_path: r.layout().derived(TestPaths::of),
        };
        seeds.iter().take(MAX_SEEDS).for_each(|seed| trail.start(seed));
        trail.follow();
        let mut sources: Vec<_> = seeds.iter().map(|it| it.path.as_str()).collect();
        sources.retain(|path| !path.is_empty());
        sources.dedup();
        trail.best(&sources[..sources.len().min(MAX_SEEDS)])
    })
}

fn add_chance(scores: &mut FxHashMap<FileId, f32>, test: FileId, chance: f32) {
    let score = scores.entry(test).or_default();
    *score += (1.0 - *score) * chance;
}

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
enum Code {
    Symbol(Symbol),
    /// What stands outside all definitions, and runs when the file is imported.
    Module(FileId),
}

struct Trail<'a> {
    r: &'a Resolver<'a>,
    budget: usize,
    budget_for_better: usize,
    /// How many of a step's files may be new to parse, among tests and among others.
    new_files: usize,
    /// With the chance that running it runs the changed code.
    open: Vec<(f32, Code)>,
    seen: FxHashSet<Code>,
    scores: FxHashMap<FileId, f32>,
    /// The same, without what only a test's name suggests.
    traced: FxHashMap<FileId, f32>,
    tests: RefCell<FxHashMap<FileId, bool>>,
    by_path: Arc<TestPaths>,
}

impl Trail<'_> {
    fn is_test(&self, file: FileId) -> bool {
        let (layout, path) = (self.r.layout(), self.r.path(file));
        let decide = || languages::is_test(layout, path);
        layout.exists(file) && *self.tests.borrow_mut().entry(file).or_insert_with(decide)
    }

    fn credit(&mut self, test: FileId, chance: f32) {
        add_chance(&mut self.scores, test, chance);
        add_chance(&mut self.traced, test, chance);
    }

    fn start(&mut self, seed: &Seed) {
        let r = self.r;
        for (path, chance) in &seed.users {
            if let Some(test) = r.layout().find(path).filter(|&it| self.is_test(it)) {
                self.credit(test, *chance);
            }
        }
        for (path, within) in &seed.broken {
            let Some(file) = r.layout().find(path) else { continue };
            let outline = r.outline(file);
            let holder = within
                .as_ref()
                .and_then(|it| outline.symbols().find(|&id| outline.qualified_name(id) == *it));
            self.open.push(
                holder.map_or((IMPORT, Code::Module(file)), |id| (STEP, Code::Symbol(Symbol { file, id }))),
            );
        }
        let Some(file) = r.workspace.earlier_layout.find(&seed.path) else { return };
        if self.is_test(file) || seed.symbol.is_some_and(|it| self.is_inline_test(it)) {
            return self.credit(file, 1.0);
        }
        if let Some(mocked) = (r.language(file).stands_in_for)(&seed.path) {
            let name = stem(&mocked);
            let mocks = |it: &FileId| r.may_have(*it, Key::word("mock")) && self.is_test(*it);
            r.files_with(Key::name(name))
                .into_iter()
                .filter(mocks)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|it| self.credit(it, 0.9));
        }
        match seed.symbol {
            Some(symbol) => self.open.push((1.0, Code::Symbol(symbol))),
            None if seed.name.is_empty() => {
                let outline = r.outline(file);
                let symbols = outline.symbols().filter(|&id| {
                    outline[id].kind != Kind::Namespace
                        && (!outline.is_member(id) || outline[id].kind.is_callable())
                });
                let mut symbols: Vec<_> = symbols.collect();
                symbols.sort_by_key(|&id| (outline[id].is(Flags::PRIVATE), outline.is_member(id)));
                self.open.extend(
                    symbols
                        .into_iter()
                        .take(MAX_SEEDS)
                        .rev()
                        .map(|id| (1.0, Code::Symbol(Symbol { file, id }))),
                );
                self.open.push((IMPORT, Code::Module(file)));
            }
            None => {}
        }
    }

    fn is_inline_test(&self, symbol: Symbol) -> bool {
        !self.r.language(symbol.file).inline_tests.is_empty() && self.r.definition(symbol).is(Flags::TEST)
    }

    fn follow(&mut self) {
        for _ in 0..MAX_STEPS {
            self.open.retain(|it| !self.seen.contains(&it.1));
            let Some(best) = (0..self.open.len()).max_by(|&a, &b| self.open[a].0.total_cmp(&self.open[b].0))
            else {
                return;
            };
            let (chance, code) = self.open.remove(best);
            let is_settled = self.scores.values().filter(|&&score| score > chance * 0.9).count() >= MAX_TESTS;
            if self.scores.values().any(|&score| score > GOOD_ENOUGH) {
                self.budget = self.budget.min(self.budget_for_better);
            }
            if is_settled
                || self.r.workspace.pace() != Pace::Go
                || self.r.workspace.parsed_bytes() > self.budget
            {
                return;
            }
            self.seen.insert(code);
            match code {
                Code::Symbol(symbol) => self.step(chance, symbol),
                Code::Module(file) => self.step_to_importers(chance, file),
            }
        }
    }

    fn step(&mut self, chance: f32, symbol: Symbol) {
        let r = self.r;
        let (name, definition) = (r.name(symbol), r.definition(symbol));
        let class = r.class_of(symbol).filter(|&it| r.definition(it).kind != Kind::Extension);
        let holder = class.and_then(|it| {
            if r.name(it).is_empty() {
                r.outline(it.file).holder(it.id).map(|id| it.beside(id))
            } else {
                Some(it)
            }
        });
        // The language or a framework may call a method of an object that a test only builds.
        self.open.extend(holder.map(|it| {
            (chance * if definition.kind == Kind::Constructor { 0.95 } else { 0.4 }, Code::Symbol(it))
        }));
        let namesakes: Vec<_> = self
            .by_path
            .named()
            .filter(|it| is_about(it.1, name) && !r.may_have(it.0, Key::name(name)))
            .map(|it| it.0)
            .collect();
        for test in namesakes.into_iter().filter(|&it| self.is_test(it)).collect::<Vec<_>>() {
            add_chance(
                &mut self.scores,
                test,
                chance * NAMESAKE * (0.5 + kinship(r.path(test), r.path(symbol.file))).min(1.0),
            );
        }
        if definition.is(Flags::AMBIENT) {
            let is_provided =
                |it: &FileId| (r.language(*it).providers)(r.layout(), r.path(*it)).contains(&symbol.file);
            let tests: Vec<_> = self
                .by_path
                .named()
                .map(|it| it.0)
                .filter(is_provided)
                .filter(|&it| self.is_test(it))
                .take(FILES_PER_STEP)
                .collect();
            tests.into_iter().for_each(|test| self.credit(test, chance));
        }
        if definition.kind == Kind::Constructor {
            return;
        }
        let promise = |file: FileId| {
            let names_owner = holder.is_some_and(|it| r.may_have(file, Key::name(r.name(it))));
            f32::from(file == symbol.file)
                + 0.5 * f32::from(names_owner)
                + 0.3 * f32::from(names_module(r, file, symbol.file))
                + kinship(r.path(file), r.path(symbol.file))
        };
        let choose = |files: &mut Vec<FileId>| {
            files.retain(|&file| {
                r.language(file).family == r.language(symbol.file).family
                    && (r.workspace.parsed_bytes() < self.budget || r.workspace.is_parsed(file))
            });
            files.sort_by_cached_key(|&file| -(promise(file) * 1000.0) as i32);
            let mut counts = [0, 0];
            files.retain(|&file| {
                let count = &mut counts[usize::from(is_among_tests(r.path(file)))];
                *count += 1;
                *count <= if r.workspace.is_parsed(file) { FILES_PER_STEP } else { self.new_files }
            });
        };
        let doubt = DOUBT / (1.0 + r.files_with(Key::name(name)).len() as f32 / 40.0);
        let hits = Search::among(r, name, &[symbol], &choose).hits;
        for hits in hits.chunk_by(|a, b| a.file == b.file) {
            self.visit(hits, symbol, chance, doubt);
        }
    }

    fn step_to_importers(&mut self, chance: f32, module: FileId) {
        let r = self.r;
        let mut files = r.importers(module);
        files.sort_by_cached_key(|&file| -(kinship(r.path(file), r.path(module)) * 1000.0) as i32);
        files.truncate(2 * FILES_PER_STEP);
        r.workspace.prepare(&files);
        for file in files.into_iter().filter(|&file| file != module && r.workspace.is_parsed(file)) {
            let outline = r.outline(file);
            let imports_it = |it: Expr| {
                outline[it].form == Form::Module
                    && matches!(r.value(file, it), Value::Module(imported, _) if imported == module)
            };
            if !outline.expression_ids().any(imports_it) {
                continue;
            }
            if self.is_test(file) {
                self.credit(file, chance)
            } else {
                self.open.push((chance * STEP, Code::Module(file)))
            }
        }
    }

    fn visit(&mut self, hits: &[Hit], symbol: Symbol, chance: f32, doubt: f32) {
        let (r, file) = (self.r, hits[0].file);
        let (outline, is_test) = (r.outline(file), self.is_test(file));
        let weight = |hit: &Hit| {
            let by_role = match hit.role {
                Role::Call => 1.0,
                Role::Read | Role::Write => 0.7,
                Role::Import | Role::InString | Role::Text | Role::InRemark => 0.3,
                Role::Override | Role::Base | Role::Declaration => 0.1,
            };
            let is_own = |it| r.meaning(file, it).symbols.iter().any(|&it| r.is_twin(it, symbol));
            by_role
                * match () {
                    () if !hit.is_sure() => doubt,
                    () if hit.mention.is_none_or(is_own) => 1.0,
                    () => DISPATCH,
                }
        };
        let mut best: f32 = 0.0;
        let mut count = 0.0;
        for hit in hits.iter().filter(|hit| outline.region_at(hit.at) != Some(Region::Comment)) {
            let holder = holder_at(outline, hit).map(|id| Symbol { file, id });
            if is_test || holder.is_some_and(|it| self.is_inline_test(it)) {
                best = best.max(weight(hit));
                count += 1.0;
            } else if hit.role != Role::Import {
                self.open.push(match holder {
                    Some(holder) => (chance * weight(hit) * STEP, Code::Symbol(holder)),
                    None => (chance * weight(hit) * IMPORT, Code::Module(file)),
                });
            }
        }
        if best > 0.0 {
            self.credit(file, chance * best * (1.0 - 0.2 / count));
        }
    }

    fn best(&self, sources: &[&str]) -> Vec<(String, f32)> {
        let r = self.r;
        let kin =
            |file: FileId| sources.iter().map(|source| kinship(r.path(file), source)).fold(0.0, f32::max);
        let mut ranked: Vec<_> = self
            .scores
            .iter()
            .map(|(&file, &score)| (score * (1.0 + 0.5 * kin(file)) + 0.1 * kin(file), file))
            .collect();
        // A test that is named after the file may reach it in a way that we cannot see.
        let is_of_family = |file| {
            sources
                .iter()
                .filter_map(|it| r.workspace.earlier_layout.find(it))
                .any(|it| r.language(it).family == r.language(file).family)
        };
        let shares_folder = |source: &&str| {
            r.workspace
                .earlier_layout
                .find(source)
                .is_some_and(|it| matches!(r.language(it).sharing, Sharing::Folder))
        };
        let least = if self.scores.is_empty() && sources.iter().any(shares_folder) { 0.39 } else { 0.59 };
        let subjects: Vec<_> = sources.iter().map(|it| subject(it)).collect();
        let others = if least < 0.4 { self.by_path.all() } else { self.by_path.named_like(r, &subjects) };
        ranked.extend(
            (others.into_iter())
                .filter(|file| !self.scores.contains_key(file) && is_of_family(*file))
                .map(|file| (kin(file), file))
                .filter(|it| it.0 > least)
                .map(|it| (0.35 * it.0 * it.0, it.1)),
        );
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let tests = ranked.into_iter().filter(|it| self.scores.contains_key(&it.1) || self.is_test(it.1));
        tests
            .take(MAX_TESTS)
            .map(|it| (r.path(it.1).into(), self.traced.get(&it.1).copied().unwrap_or_default()))
            .collect()
    }
}
