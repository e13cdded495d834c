//! What a file takes from others, and what it passes on.

use std::ops::Range;

use crate::language::Language;
use crate::tokens::{LOOK_AHEAD, Tokens};

#[derive(Clone, Debug, PartialEq)]
pub enum Imported {
    /// One name of the module. A default export's is `default`.
    Name(String),
    Module,
    /// Each of the module's names.
    Everything,
}

#[derive(Clone, Debug)]
pub struct Import {
    /// As written. It is empty where a script exports a name of its own.
    pub module: String,
    pub imported: Imported,
    /// The name that it has here or, for a script's export, to others.
    pub alias: String,
    /// The token that names it.
    pub at: usize,
    pub statement: Range<usize>,
    pub is_export: bool,
}

struct Found<'a> {
    tokens: &'a Tokens,
    all: Vec<Import>,
    /// The statement under way.
    statement: Range<usize>,
    is_export: bool,
}

pub fn imports(tokens: &Tokens) -> Vec<Import> {
    let mut found = Found { tokens, all: Vec::new(), statement: 0..0, is_export: false };
    for at in (0..tokens.len()).filter(|at| tokens.is_word(*at) && tokens.before(*at) != ".") {
        match (tokens.language, tokens.at(at)) {
            _ if at < found.statement.end => {}
            (Language::Script, "import" | "export") if tokens.after(at) != "(" => found.script(at),
            (Language::Script, "const" | "let" | "var") => found.required(at),
            (Language::Script, "module") if tokens.joined(at + 1..at + 4) == ". exports =" => {
                found.common_js(at + 4)
            }
            (Language::Python, "import" | "from") if tokens.begins_line(at) => found.python(at),
            (Language::Go, "import") => found.go(at),
            (Language::Rust, "use") => found.rust(at),
            (Language::Java, "import") => found.java(at),
            _ => {}
        }
    }
    found.all
}

/// The module that `require(…)` or `await import(…)` at `at` loads, and the position after that call.
pub fn loaded_at(tokens: &Tokens, at: usize) -> Option<(&str, usize)> {
    let at = if tokens.at(at) == "await" { at + 1 } else { at };
    let is_loading = matches!(tokens.at(at), "require" | "import") && tokens.after(at) == "(";
    Some((tokens.string(at + 2).filter(|_| is_loading)?, tokens.skip(at + 1)))
}

/// How many inline Rust modules are around a token.
pub fn inline_modules(tokens: &Tokens, at: usize) -> usize {
    tokens.parents(at).filter(|open| tokens.at(open.wrapping_sub(2)) == "mod").count()
}

/// A Rust path as it would be written at the top of the file.
pub fn from_top(tokens: &Tokens, at: usize, mut path: Vec<&str>) -> String {
    let climbed = path.iter().take(inline_modules(tokens, at)).take_while(|part| **part == "super").count();
    if climbed > 0 {
        path.splice(..climbed, ["self"]);
    }
    path.join("::")
}

impl Found<'_> {
    fn begin(&mut self, statement: Range<usize>, is_export: bool) {
        self.statement = statement;
        self.is_export = is_export;
    }

    fn add(&mut self, module: &str, imported: Imported, alias: &str, at: usize) {
        let (statement, is_export) = (self.statement.clone(), self.is_export);
        self.all.push(Import {
            module: module.into(),
            imported,
            alias: alias.into(),
            at,
            statement,
            is_export,
        });
    }

    /// `name`, `name as alias` or `name: alias`.
    fn add_name(&mut self, module: &str, at: usize) {
        let tokens = self.tokens;
        let alias = if matches!(tokens.after(at), "as" | ":") { at + 2 } else { at };
        if tokens.is_word(at) {
            self.add(module, Imported::Name(tokens.at(at).into()), tokens.at(alias), at);
        }
    }

    fn add_names(&mut self, module: &str, open: usize) {
        for item in self.tokens.items(open, |_, _| false) {
            let is_marked = self.tokens.at(item.start) == "type" && item.len() % 2 == 0;
            self.add_name(module, item.start + usize::from(is_marked));
        }
    }

    fn script(&mut self, keyword: usize) {
        let tokens = self.tokens;
        let is_export = tokens.at(keyword) == "export";
        let first = keyword + 1 + usize::from(tokens.after(keyword) == "type");
        let is_clause = |at: &usize| tokens.is_word(*at) || matches!(tokens.at(*at), "{" | "*" | ",");
        let mut clause = tokens.siblings(first).take(if is_export { 4 } else { 7 }).take_while(is_clause);
        let from = clause.find(|at| tokens.at(*at) == "from" && tokens.string(at + 1).is_some());
        let Some(from) = from else {
            if is_export && tokens.at(first) == "{" {
                self.begin(keyword..tokens.skip(first), true);
                self.add_names("", first);
            } else if is_export && tokens.at(first) == "default" {
                self.default_export(first + 1);
            }
            return;
        };
        let module = tokens.string(from + 1).unwrap_or_default();
        self.begin(keyword..from + 2, is_export);
        for at in tokens.siblings(first).take_while(|at| *at < from) {
            match tokens.at(at) {
                "{" => self.add_names(module, at),
                "*" if tokens.after(at) == "as" => {
                    self.add(module, Imported::Module, tokens.at(at + 2), at + 2)
                }
                "*" => self.add(module, Imported::Everything, "", at),
                name if at == first => self.add(module, Imported::Name("default".into()), name, at),
                _ => {}
            }
        }
    }

    fn default_export(&mut self, value: usize) {
        let tokens = self.tokens;
        if tokens.is_word(value) && (tokens.after(value) == ";" || tokens.begins_line(value + 1)) {
            self.begin(value..value + 1, true);
            self.add("", Imported::Name(tokens.at(value).into()), "default", value);
        }
    }

    fn common_js(&mut self, value: usize) {
        let tokens = self.tokens;
        if tokens.at(value) != "{" {
            return self.default_export(value);
        }
        for item in tokens.items(value, |_, _| false) {
            let name = item.end - 1;
            if tokens.is_word(name) && (item.len() == 1 || (item.len() == 3 && tokens.before(name) == ":")) {
                self.begin(item.clone(), true);
                self.add("", Imported::Name(tokens.at(name).into()), tokens.at(item.start), name);
            }
        }
    }

    fn required(&mut self, keyword: usize) {
        let tokens = self.tokens;
        let (pattern, equals) = (keyword + 1, tokens.skip(keyword + 1));
        let Some((module, end)) = loaded_at(tokens, equals + 1).filter(|_| tokens.at(equals) == "=") else {
            return;
        };
        if tokens.at(end) == "." && tokens.is_word(pattern) && tokens.at(end + 2) != "(" {
            self.begin(keyword..end + 2, false);
            self.add(module, Imported::Name(tokens.after(end).into()), tokens.at(pattern), end + 1);
        } else if !matches!(tokens.at(end), "." | "(") {
            self.begin(keyword..end, false);
            match tokens.at(pattern) {
                "{" => self.add_names(module, pattern),
                alias => self.add(module, Imported::Module, alias, pattern),
            }
        }
    }

    fn python(&mut self, keyword: usize) {
        let tokens = self.tokens;
        let line = || tokens.siblings(keyword).take_while(|at| *at == keyword || !tokens.begins_line(*at));
        let Some(import) = line().find(|at| tokens.at(*at) == "import") else { return };
        self.begin(keyword..line().last().map_or(import, |last| tokens.skip(last)), false);
        let written = |range: Range<usize>| range.map(|at| tokens.at(at)).collect::<String>();
        let from = written(keyword + 1..import);
        for at in
            (import + 1..self.statement.end).filter(|at| matches!(tokens.before(*at), "import" | "," | "("))
        {
            let last = tokens.path_end(at);
            match tokens.at(at) {
                "*" => self.add(&from, Imported::Everything, "", at),
                _ if import > keyword => self.add_name(&from, at),
                _ if tokens.after(last) == "as" => {
                    self.add(&written(at..last + 1), Imported::Module, tokens.at(last + 2), at)
                }
                first => self.add(first, Imported::Module, first, at),
            }
        }
    }

    fn go(&mut self, keyword: usize) {
        let tokens = self.tokens;
        let end = tokens.skip(keyword + 1)
            + usize::from(tokens.after(keyword) != "(" && !tokens.is_literal(keyword + 1));
        self.begin(keyword..end, false);
        for at in keyword + 1..end {
            let Some(module) = tokens.string(at) else { continue };
            let is_version =
                |part: &&str| part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
            let package = module.rsplit('/').find(|part| !is_version(part)).unwrap_or_default();
            match tokens.before(at) {
                "." => self.add(module, Imported::Everything, "", at),
                alias if at > keyword + 1 && tokens.is_word(at - 1) => {
                    self.add(module, Imported::Module, alias, at)
                }
                _ => self.add(module, Imported::Module, package.trim_start_matches("go-"), at),
            }
        }
    }

    fn rust(&mut self, keyword: usize) {
        let tokens = self.tokens;
        let Some(end) = tokens.siblings(keyword).take(LOOK_AHEAD).find(|at| tokens.at(*at) == ";") else {
            return;
        };
        self.begin(keyword..end, matches!(tokens.before(keyword), "pub" | ")"));
        let is_leaf =
            |at: &usize| tokens.after(*at) != "::" && tokens.before(*at) != "as" && tokens.at(*at) != "as";
        for at in (keyword + 1..end).filter(|at| tokens.is_word(*at) || tokens.at(*at) == "*").filter(is_leaf)
        {
            let mut path = Vec::new();
            for mut part in [at].into_iter().chain(tokens.parents(at).take_while(|open| *open > keyword)) {
                while tokens.before(part) == "::" && part > keyword + 2 && tokens.is_word(part - 2) {
                    part -= 2;
                    path.push(tokens.at(part));
                }
            }
            path.reverse();
            let name = if tokens.at(at) == "self" { path.pop().unwrap_or("self") } else { tokens.at(at) };
            let module = from_top(tokens, keyword, path);
            let alias = if tokens.after(at) == "as" { tokens.at(at + 2) } else { name };
            match name {
                "*" => self.add(&module, Imported::Everything, "", at),
                _ if module.is_empty() => self.add(name, Imported::Module, alias, at),
                _ => self.add(&module, Imported::Name(name.into()), alias, at),
            }
        }
    }

    fn java(&mut self, keyword: usize) {
        let tokens = self.tokens;
        let first = keyword + 1 + usize::from(tokens.after(keyword) == "static");
        let last = tokens.path_end(first);
        let written = |end: usize| (first..end).map(|at| tokens.at(at)).collect::<String>();
        self.begin(keyword..last + 1, false);
        if tokens.after(last) == "." {
            self.add(&written(last + 1), Imported::Everything, "", last + 2);
        } else {
            self.add_name(&written(last - 1), last);
        }
    }
}
