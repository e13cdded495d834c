//! Reads the files that may use some symbols, and tells each use from those of a namesake.

use std::collections::BTreeSet;
use std::rc::Rc;

use syntax::{Imported, Kind, Language, is_test};

use super::guesses::{self, Habits};
use super::leads::{Leads, Reach};
use super::meaning::{Key, Meaning, Symbol};
use super::paths::module_name;
use super::resolver::Resolver;
use super::site::{Certainty, LINE_REACH, Role, Site};
use super::sources::{File, has_word};
use super::target::Target;

/// A symbol gets other names from re-exports and subclasses. Each round looks for those of the last.
const ROUNDS: usize = 3;

pub struct Findings {
    /// In the order of their paths and lines.
    pub sites: Vec<Site>,
    pub has_read_every_file: bool,
    /// False if the time ran out.
    pub is_complete: bool,
}

struct Search<'a> {
    resolver: &'a Resolver<'a>,
    targets: &'a [Target],
    leads: &'a Leads,
    sites: Vec<Site>,
    other_names: BTreeSet<String>,
    habits: Habits,
}

/// `name` is looked for even if no target has it.
pub fn search(
    resolver: &Resolver,
    targets: &[Target],
    name: Option<&str>,
    reach: Reach,
    is_wanted: fn(&str) -> bool,
) -> Findings {
    let sources = resolver.sources;
    let keys: Vec<_> = targets.iter().map(|target| &target.key).collect();
    let mut known: BTreeSet<String> =
        targets.iter().map(Target::spoken_name).chain(name).map(String::from).collect();
    known.extend(targets.iter().any(Target::is_default_export).then(|| "default".into()));
    let mut names: Vec<String> = known.iter().cloned().collect();
    let mut findings =
        Findings { sites: Vec::new(), has_read_every_file: true, is_complete: sources.seen.is_complete };
    // These may give a symbol another name.
    let is_read = |path: &&str| {
        is_wanted(path) || super::paths::is_front(path) || keys.iter().any(|key| key.path == *path)
    };
    for _ in 0..ROUNDS {
        let leads = Leads::gather(sources, &keys, &names);
        let (paths, is_every_file) = leads.files(sources, reach);
        let mut search = Search {
            resolver,
            targets,
            leads: &leads,
            sites: Vec::new(),
            other_names: BTreeSet::new(),
            habits: Habits::default(),
        };
        for path in paths.into_iter().filter(is_read).take_while(|_| sources.has_time()) {
            search.read(path, &names);
        }
        search.habits.settle(&mut search.sites);
        findings.has_read_every_file &= is_every_file;
        findings.sites.append(&mut search.sites);
        names = search.other_names.into_iter().filter(|name| known.insert(name.clone())).collect();
        if names.is_empty() {
            break;
        }
    }
    findings.is_complete &= sources.has_time();
    let is_own_name =
        |site: &Site| site.target.is_some() || name.is_some_and(|name| has_word(&site.text, name));
    findings.sites.retain(is_own_name);
    findings.sites.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    findings
        .sites
        .dedup_by(|a, b| (&a.path, a.line, a.target, &a.role) == (&b.path, b.line, b.target, &b.role));
    findings
}

impl Search<'_> {
    fn read(&mut self, path: &str, names: &[String]) {
        let language = Language::of(path);
        let is_of_its_language =
            |target: &Target| Language::of(&target.key.path).is_none_or(|own| Some(own) == language);
        if language.is_some() && !self.targets.is_empty() && !self.targets.iter().any(is_of_its_language) {
            return;
        }
        let Some(text) = self.resolver.sources.text(path) else { return };
        let is_in_text = |name: &&String| match name.as_str() {
            "default" if language == Some(Language::Script) => {
                self.targets.iter().any(|target| text.contains(module_name(&target.key.path)))
            }
            name => has_word(&text, name),
        };
        let names: Vec<_> = names.iter().filter(is_in_text).collect();
        if language.is_none() {
            names.iter().for_each(|name| self.read_lines(path, &text, name));
        } else if !names.is_empty()
            && let Some(file) = self.resolver.sources.file_with_text(path, text)
        {
            names.iter().for_each(|name| self.read_tokens(&file, name));
        }
    }

    /// For a language whose syntax we do not read.
    fn read_lines(&mut self, path: &str, text: &str, name: &str) {
        for (text, line) in text.lines().zip(1..).filter(|(text, _)| has_word(text, name)) {
            let edge = self.sure_edge(path, line, name);
            self.sites.push(Site {
                target: edge.map(|(target, _)| *target),
                certainty: if edge.is_some() { Certainty::Sure } else { Certainty::ByName },
                is_defined: true,
                role: Role::Mention,
                path: path.into(),
                line,
                at: 0,
                text: text.trim().chars().take(2 * LINE_REACH).collect(),
                within: edge.filter(|(_, from)| !from.is_file).map(|(_, from)| from.name.clone()),
                is_in_test: is_test(path),
            });
        }
    }

    fn sure_edge(&self, path: &str, line: u32, name: &str) -> Option<&(usize, codegraph::database::Node)> {
        self.leads
            .sure
            .get(&(path.into(), line))?
            .iter()
            .find(|(target, _)| self.targets[*target].key.name == name)
    }

    fn read_tokens(&mut self, file: &Rc<File>, name: &str) {
        let source = &file.source;
        let mut names = vec![name];
        for import in source.imports.iter().filter(|import| import.alias != name) {
            if matches!(&import.imported, Imported::Name(imported) if imported == name)
                && let meaning = self.resolver.follow(file, import)
                && let Some(target) = self.target_meant(&meaning)
            {
                self.add(file, import.at, Some(target), Certainty::Sure, &meaning);
                names.extend((!import.is_export).then_some(import.alias.as_str()));
                let is_passed_on = import.is_export || super::paths::is_front(&file.path);
                self.other_names.extend(is_passed_on.then(|| import.alias.clone()));
            }
        }
        for name in
            names.into_iter().filter(|name| *name != "default" || source.language() != Language::Script)
        {
            let is_member = |at: usize| source.defined_at(at).is_some_and(|it| it.owner.is_some());
            let is_of_a_member = |target: &Target| target.key.owner.is_some() && target.key.name == name;
            let wants_members = self.targets.is_empty() || self.targets.iter().any(is_of_a_member);
            let is_method = |target: &Target| target.symbol.as_ref().is_some_and(|it| it.is(Kind::Method));
            let mut meant = self.targets.iter().filter(|target| target.key.name == name).peekable();
            let are_all_methods = meant.peek().is_some() && meant.all(is_method);
            for at in
                source.tokens.occurrences(name).filter(|at| !are_all_methods || !source.is_field_access(*at))
            {
                if !source.is_qualified(at) && !is_member(at) && (source.is_label(at) || source.is_local(at))
                {
                    continue;
                }
                // Working out a receiver's type is slow, and of no use if only a module could have the name.
                let is_on_an_object = source.is_qualified(at) && !source.may_be_in_module(at);
                if wants_members
                    || !is_on_an_object
                    || self.targets.iter().any(|it| guesses::fits(it, source, at))
                {
                    self.judge(file, at);
                }
            }
        }
    }

    fn target_meant(&self, meaning: &Meaning) -> Option<usize> {
        let key = meaning.key()?;
        self.targets.iter().position(|target| {
            let constructor =
                || self.resolver.member(meaning, &target.key.name, Language::of(&key.path)?).key();
            let is_inherited = Language::of(&key.path) != Some(Language::Java) || key.name == target.key.name;
            target.key == key
                || (target.is_constructor() && is_inherited && constructor().as_ref() == Some(&target.key))
        })
    }

    fn judge(&mut self, file: &Rc<File>, at: usize) {
        let source = &file.source;
        let meaning = self.resolver.meaning_at(file, at);
        if !matches!(meaning, Meaning::Unknown) {
            self.habits.learn(source, at, self.target_meant(&meaning));
        }
        if let Some(definition) = source.defined_at(at) {
            if let Some(target) = self.target_overridden_by(&Symbol::new(file, definition)) {
                self.add(file, at, Some(target), Certainty::Sure, &Meaning::Unknown);
            }
        } else if let Some(target) = self.target_meant(&meaning) {
            self.add(file, at, Some(target), Certainty::Sure, &meaning);
            if self.targets[target].is_constructor() {
                self.read_subclass(file, at, target);
            }
        } else if let Some(target) =
            meaning.clone().symbol().and_then(|method| self.target_overridden_by(&method))
        {
            self.add(file, at, Some(target), Certainty::Sure, &meaning).role = Role::OfOverride;
        } else if matches!(meaning, Meaning::Unknown) {
            self.guess(file, at);
        } else if self.is_base_of_a_target(&meaning) || (self.targets.is_empty() && meaning.key().is_none()) {
            self.add(file, at, None, Certainty::ByName, &meaning);
        }
    }

    /// For a name whose receiver has no type that we can see.
    fn guess(&mut self, file: &File, at: usize) {
        let source = &file.source;
        let Some(target) = self.targets.iter().position(|target| guesses::fits(target, source, at)) else {
            self.add(file, at, None, Certainty::ByName, &Meaning::Unknown);
            return;
        };
        if let Some((target, _)) = self.sure_edge(&file.path, source.tokens.line(at), source.tokens.at(at)) {
            self.add(file, at, Some(*target), Certainty::Sure, &Meaning::Unknown);
        } else if guesses::is_unique(&self.targets[target].key, &self.leads.nodes) {
            self.add(file, at, Some(target), Certainty::Likely, &Meaning::Unknown);
        } else {
            self.habits.ask(source, at, self.sites.len());
            self.add(file, at, Some(target), Certainty::ByName, &Meaning::Unknown);
        }
    }

    fn target_overridden_by(&self, method: &Symbol) -> Option<usize> {
        let key = Some(method.key()).filter(|key| key.owner.is_some() && !method.is(Kind::Constructor))?;
        let is_base =
            |base: &Key| base.name == key.name && *base != key && self.resolver.overrides(method, base);
        self.targets.iter().position(|target| is_base(&target.key))
    }

    /// A call of a base's method may reach any that overrides it.
    fn is_base_of_a_target(&self, meaning: &Meaning) -> bool {
        let Some(base) = meaning.key().filter(|base| base.owner.is_some()) else { return false };
        let mut methods = self
            .targets
            .iter()
            .filter(|target| target.key.name == base.name)
            .flat_map(|target| &target.symbol);
        methods.any(|method| self.resolver.overrides(method, &base))
    }

    /// A subclass calls its base's constructor, or has it for its own.
    fn read_subclass(&mut self, file: &Rc<File>, base: usize, target: usize) {
        let (source, tokens) = (&file.source, &file.source.tokens);
        let Some(class) = source.definitions.iter().find(|class| class.bases.contains(&base)) else { return };
        let keyword = if source.language() == Language::Python { "__init__" } else { "super" };
        let is_call = |at: &usize| {
            class.extent.contains(at) && tokens.after(*at) == "(" && source.defined_at(*at).is_none()
        };
        for at in tokens.occurrences(keyword).filter(is_call) {
            self.add(file, at, Some(target), Certainty::Sure, &Meaning::Unknown);
        }
        if self.target_meant(&Meaning::of(file, class)).is_some() {
            self.other_names.insert(class.name.clone());
        }
    }

    fn add(
        &mut self,
        file: &File,
        at: usize,
        target: Option<usize>,
        certainty: Certainty,
        meaning: &Meaning,
    ) -> &mut Site {
        let symbol = target.and_then(|target| self.targets[target].symbol.as_ref());
        let is_defined = matches!(meaning, Meaning::Symbol(_));
        let number = self.sites.len();
        self.sites.push(Site { target, certainty, is_defined, ..Site::at(file, at, symbol) });
        &mut self.sites[number]
    }
}
