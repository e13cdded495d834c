//! Finds every place that may mean some symbols, under their own name and under those that imports give them.

use rustc_hash::FxHashSet;

use super::hit::{Hit, Role, Verdict};
use super::verdict::{Judge, role_of};
use crate::coverage::{Coverage, Gap};
use crate::files::Pace;
use crate::language::Habits;
use crate::languages::{self, other::is_among_tests};
use crate::layout::{FileId, nearness, stem};
use crate::outline::{DEFAULT, Expr, Flags, Form, Kind, Place, WHOLE};
use crate::project::MAX_PARSED_BYTES;
use crate::resolve::{Resolver, Rest, Symbol, Value};
use crate::vocabulary::Key;
use crate::words::{occurrences, with_initial};

pub struct Search<'a> {
    resolver: &'a Resolver<'a>,
    targets: &'a [Symbol],
    judge: Judge<'a>,
    /// Narrows down the files that hold a name.
    choose: &'a dyn Fn(&mut Vec<FileId>),
    followed: FxHashSet<Symbol>,
    aliases: Vec<Symbol>,
    pub hits: Vec<Hit>,
    pub coverage: Coverage,
}

impl<'a> Search<'a> {
    /// The targets share the name. With none, every place that names nothing else is a possible one.
    pub fn everywhere(resolver: &'a Resolver<'a>, name: &str, targets: &'a [Symbol]) -> Self {
        Self::among(resolver, name, targets, &|_| {})
    }

    pub fn among(
        resolver: &'a Resolver<'a>,
        name: &str,
        targets: &'a [Symbol],
        choose: &'a dyn Fn(&mut Vec<FileId>),
    ) -> Self {
        let mut search = Self {
            resolver,
            targets,
            judge: Judge::new(resolver, targets),
            choose,
            followed: FxHashSet::default(),
            aliases: Vec::new(),
            hits: Vec::new(),
            coverage: Coverage::default(),
        };
        if matches!(name, DEFAULT | WHOLE) && !targets.iter().any(|&it| resolver.is_member(it)) {
            search.aliases.extend(targets);
        } else {
            search.word(name, resolver.files_with(Key::name(name)), None);
            search.as_property(name);
        }
        while let Some(alias) = search.aliases.pop() {
            if search.followed.insert(alias) {
                search.follow(alias);
            }
        }
        search.hits.sort_by_key(|hit| (hit.file, hit.at, hit.verdict));
        search.hits.dedup_by_key(|hit| (hit.file, hit.at));
        search
    }

    /// Makes possible the sure places whose object may be of another type that has the member too.
    pub fn doubt_the_ambiguous(&mut self) {
        for hit in self.hits.iter_mut().filter(|it| it.is_sure()) {
            if hit.mention.is_some_and(|it| self.judge.is_ambiguous(hit.file, it, hit.target)) {
                hit.verdict = Verdict::Possible;
            }
        }
    }

    /// Calls `visit` for the files that can be parsed in time, and gives the others.
    fn parsed(&mut self, mut files: Vec<FileId>, mut visit: impl FnMut(&mut Self, FileId)) -> Vec<FileId> {
        let (r, workspace) = (self.resolver, self.resolver.workspace);
        (self.choose)(&mut files);
        if let Some(home) = self.targets.first().map(|it| r.path(it.file)) {
            files.sort_by_cached_key(|&file| {
                (is_among_tests(r.path(file)), std::cmp::Reverse(nearness(r.path(file), home)))
            });
        }
        let mut others = Vec::new();
        workspace.each_prepared(&files, |&file| {
            let pace = workspace.pace();
            let is_in_time = pace == Pace::Go || (pace == Pace::Hurry && workspace.is_parsed(file));
            if is_in_time && r.parsed(file).is_some() { visit(self, file) } else { others.push(file) }
        });
        others
    }

    fn word(&mut self, name: &str, files: Vec<FileId>, alias: Option<Symbol>) {
        let r = self.resolver;
        let unparsed = self.parsed(files, |search, file| {
            let first = search.hits.len();
            for (count, at) in occurrences(r.outline(file).source(), name).enumerate() {
                if count % 256 == 255 && r.workspace.pace() == Pace::Stop {
                    search.coverage.add(Gap::NotSearched, r.path(file));
                    break;
                }
                let hit = search.judge.at(file, at, name).or_else(|| search.through_lost(alias?, file, at));
                let is_of_alias = |hit: &Hit| {
                    hit.is_sure()
                        || hit.mention.is_some_and(|it| {
                            alias.is_some_and(|alias| r.meaning(file, it).route.contains(&alias))
                        })
                };
                search.hits.extend(hit.filter(|hit| alias.is_none() || is_of_alias(hit)));
            }
            search.note_aliases(file, first, name);
        });
        for file in unparsed {
            self.as_text(file, name, alias.is_none());
        }
    }

    /// One language may read and write another's accessors as properties.
    fn as_property(&mut self, method: &str) {
        let r = self.resolver;
        let Some(&target) = self.targets.first().filter(|&&it| r.definition(it).kind == Kind::Function)
        else {
            return;
        };
        for language in languages::ALL.iter().filter(|it| it.family == r.language(target.file).family) {
            let rest = language
                .accessors
                .split(' ')
                .filter(|it| !it.is_empty())
                .find_map(|it| method.strip_prefix(it));
            if let Some(property) =
                rest.filter(|it| it.starts_with(char::is_uppercase)).map(|it| with_initial(it, false))
            {
                let mut files = r.files_with(Key::name(&property));
                files.retain(|&file| std::ptr::eq(r.language(file), *language));
                self.word(&property, files, Some(target));
            }
        }
    }

    /// A use of an import that may be the target's.
    fn through_lost(&self, alias: Symbol, file: FileId, at: u32) -> Option<Hit> {
        let outline = self.resolver.outline(file);
        let is_alias = |&&it: &&_| {
            self.resolver.meaning(file, it).route.contains(&alias)
                && self.resolver.meaning(file, it).rest == Rest::Lost
        };
        let mention = *outline.mentions_at(at).iter().find(is_alias)?;
        let role = if outline.call_of(mention).is_some() { Role::Call } else { Role::Read };
        Some(Hit { mention: Some(mention), ..Hit::new(file, at, Verdict::Possible, role) })
    }

    fn as_text(&mut self, file: FileId, name: &str, is_own_name: bool) {
        let (workspace, path) = (self.resolver.workspace, self.resolver.path(file));
        if workspace.pace() == Pace::Stop {
            return self.coverage.add(Gap::NotSearched, path);
        }
        let is_code = workspace.language(file).is_some();
        let text = workspace.read(file).unwrap_or_default();
        let first = self.hits.len();
        self.hits.extend(
            occurrences(&text, name)
                .filter(|_| is_code || is_own_name)
                .map(|at| Hit::new(file, at, Verdict::Possible, Role::Text)),
        );
        if is_code && self.hits.len() > first {
            let is_too_deep = workspace.is_parsed(file)
                && workspace.outline(file).is_err_and(|gap| gap == Some(Gap::NotParsed));
            let is_past_limit = is_too_deep || text.len() > MAX_PARSED_BYTES;
            self.coverage.add(if is_past_limit { Gap::NotParsed } else { Gap::NotJudged }, path);
        }
    }

    /// Queues the other names that a file gives to what was found in it.
    fn note_aliases(&mut self, file: FileId, first_hit: usize, name: &str) {
        let (r, outline) = (self.resolver, self.resolver.outline(file));
        let found: FxHashSet<_> = self.hits[first_hit..]
            .iter()
            .filter(|it| it.role == Role::Import)
            .filter_map(|it| it.mention)
            .collect();
        if found.is_empty() && self.targets.iter().all(|it| it.file != file) {
            return;
        }
        let renames = r.all_of_kind(file, Kind::Alias).iter().copied().filter(|&id| {
            let is_of_target = matches!(outline[outline[id].value].form, Form::Defined(id) if self.targets.contains(&Symbol { file, id }));
            outline.name(id) != name && (is_of_target || found.contains(&outline[id].value))
        }).collect::<Vec<_>>();
        self.aliases.extend(renames.into_iter().map(|id| Symbol { file, id }));
    }

    fn follow(&mut self, alias: Symbol) {
        let r = self.resolver;
        let (name, outline) = (r.name(alias), r.outline(alias.file));
        if matches!(name, DEFAULT | WHOLE) {
            return self.renamed_by_importers(alias.file);
        }
        let is_kept_in = outline.is_local(alias.id)
            || r.has_habit(alias.file, Habits::PRIVATE_IMPORTS.union(Habits::EXPLICIT_EXPORTS));
        let mut files = match () {
            () if r.definition(alias).is(Flags::EXPORTED) || r.is_member(alias) => {
                r.files_with(Key::name(name))
            }
            () if is_kept_in => Vec::new(),
            () => r
                .importers(alias.file)
                .into_iter()
                .filter(|&file| r.may_have(file, Key::name(name)))
                .collect(),
        };
        if !files.contains(&alias.file) {
            files.push(alias.file);
        }
        self.word(name, files, Some(alias));
    }

    /// An import that is called or passed on where it stands.
    fn nameless_imports(&self, file: FileId, module: FileId) -> Vec<Hit> {
        let (r, outline) = (self.resolver, self.resolver.outline(file));
        let Some(target) = self.judge.target_of(&r.whole(module)) else { return Vec::new() };
        let is_used = |&it: &Expr| {
            outline[it].form == Form::Module
                && matches!(
                    outline[it].place,
                    Place::Callee(_) | Place::Argument(..) | Place::Item(_) | Place::Returned(_)
                )
                && matches!(r.value(file, it), Value::Module(imported, _) if imported == module)
        };
        let hit = |it: Expr| Hit {
            target,
            mention: Some(it),
            ..Hit::new(file, outline[it].span.start, Verdict::Sure, role_of(outline, it))
        };
        outline.expression_ids().filter(is_used).map(hit).collect()
    }

    /// Each importer of a default export gives it a name of its own.
    fn renamed_by_importers(&mut self, module: FileId) {
        let r = self.resolver;
        let unparsed = self.parsed(r.importers(module), |search, file| {
            let outline = r.outline(file);
            search.hits.extend(search.nameless_imports(file, module));
            for &id in r.all_of_kind(file, Kind::Alias).iter() {
                let value = outline[id].value;
                let import = match outline[value].form {
                    Form::Module => value,
                    Form::Member(import, _) if outline.spelling(value) == DEFAULT => import,
                    _ => continue,
                };
                let meaning = r.aliased(Symbol { file, id });
                let may_be_it =
                    meaning.rest == Rest::Lost && stem(outline.spelling(import)) == stem(r.path(module));
                let target = search.judge.target_of(&meaning);
                if target.is_some() || may_be_it {
                    let hit = Hit::new(
                        file,
                        outline.position(id),
                        if target.is_some() { Verdict::Sure } else { Verdict::Possible },
                        Role::Import,
                    );
                    search.hits.push(Hit { target: target.unwrap_or_default(), mention: Some(value), ..hit });
                    search.aliases.push(Symbol { file, id });
                }
            }
        });
        unparsed.into_iter().for_each(|file| self.coverage.add(Gap::NotSearched, r.path(file)));
    }
}
