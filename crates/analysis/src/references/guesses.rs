//! Which possible uses are worth a reader's time. The places that were proved, to be the symbol's or another's,
//! say how likely an unproved one is.

use std::cell::RefCell;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::hit::{Doubt, Hit, Role, Verdict};
use super::sites::receiver_name;
use super::spelling::{Spelling, is_distinctive, resembles};
use crate::language::Habits;
use crate::languages::other::{is_source, is_template};
use crate::layout::FileId;
use crate::outline::{Expr, Flags, Form, Kind, Outline, Place, Space};
use crate::resolve::{Callable, Misfit, Resolver, Symbol, Value};
use crate::span::Span;
use crate::vocabulary::Key;
use crate::words::{has_word, is_among, occurrences};

/// So few unlikely places in code cost a reader less than to wonder about them.
pub const FEW_UNLIKELY: usize = 5;
/// A place that is less likely than this is only counted.
const LEAST_CHANCE: f32 = 0.25;
/// In a file that names the symbol's type or module, before the file's own places are looked at.
const CHANCE_NEAR_ITS_OWNER: f32 = 0.3;
/// For an object that is named like the symbol's type.
const CHANCE_ON_ITS_NAMESAKE: f32 = 0.8;
/// For an object whose other members the symbol's type has too.
const CHANCE_IF_IT_FITS: f32 = 0.5;
/// So many of an object's other members, and of the symbol's types, are compared.
const MAX_COMPARED: usize = 12;
/// A member that the language's own containers have counts as so many places of another symbol.
const WEIGHT_OF_A_BUILTIN: f32 = 50.0;

/// How many places are proved to be the symbol's, and how many another's.
#[derive(Clone, Copy, Default)]
struct Tally {
    own: f32,
    others: f32,
}

impl Tally {
    fn add(&mut self, is_own: bool) {
        *(if is_own { &mut self.own } else { &mut self.others }) += 1.0;
    }

    /// What was expected counts as one place.
    fn chance(self, expected: f32) -> f32 {
        (self.own + expected) / (self.own + self.others + 1.0)
    }
}

pub struct Guesses<'a> {
    r: &'a Resolver<'a>,
    name: &'a str,
    targets: &'a [Symbol],
    /// With what overrides them and what they override.
    family: Vec<Symbol>,
    /// The names of their types or, for what is no member, of their modules.
    owners: Vec<String>,
    all: Tally,
    by_file: FxHashMap<FileId, Tally>,
    by_receiver: FxHashMap<String, Tally>,
    /// By the place of a literal or of a variable's definition.
    fits: RefCell<FxHashMap<(FileId, Span), Option<Tally>>>,
}

impl<'a> Guesses<'a> {
    pub fn new(r: &'a Resolver<'a>, name: &'a str, targets: &'a [Symbol], hits: &[Hit]) -> Self {
        let kin = hits.iter().filter(|it| matches!(it.role, Role::Override | Role::Base | Role::Declaration));
        let kin = kin.filter_map(|it| Some(Symbol { file: it.file, id: it.definition? }));
        let family: Vec<_> = targets.iter().copied().chain(kin).collect();
        let owners_of = |&it: &Symbol| match r.owner(it).map(|owner| r.outline(it.file).label(owner.id)) {
            Some(owner) if !owner.is_empty() => vec![owner.to_owned()],
            _ => (r.language(it.file).spellings)(r.layout(), r.path(it.file)),
        };
        let mut owners: Vec<_> = family.iter().flat_map(owners_of).collect();
        owners.sort_unstable();
        owners.dedup();
        let (all, by_file, by_receiver, fits) = Default::default();
        let mut guesses = Self { r, name, targets, family, owners, all, by_file, by_receiver, fits };
        guesses.count_proved_places(hits);
        guesses
    }

    fn count_proved_places(&mut self, hits: &[Hit]) {
        let r = self.r;
        let verdicts: FxHashMap<_, _> = hits.iter().map(|it| ((it.file, it.at), it.verdict)).collect();
        let family: FxHashSet<_> = self.family.iter().copied().collect();
        for file in r.files_with(Key::name(self.name)).into_iter().filter(|&it| r.workspace.is_parsed(it)) {
            let outline = r.outline(file);
            for at in occurrences(outline.source(), self.name) {
                let verdict = verdicts.get(&(file, at));
                let is_rival = |&id: &_| {
                    outline.is_member(id)
                        && outline.name(id) == self.name
                        && !family.contains(&Symbol { file, id })
                };
                if verdict.is_none() && outline.defined_at(at).iter().any(is_rival) {
                    self.all.add(false);
                }
                // What a method does with its own object says nothing of the objects that we cannot see into.
                let is_on_other = |it: &&Expr| matches!(outline[**it].form, Form::Member(object, _) if !self.is_own_object(file, object));
                let member = outline.mentions_at(at).iter().find(is_on_other);
                if let Some(&member) = member.filter(|_| verdict != Some(&Verdict::Possible)) {
                    self.all.add(verdict.is_some());
                    self.by_file.entry(file).or_default().add(verdict.is_some());
                    if let Some(receiver) = receiver_name(outline, member) {
                        self.by_receiver.entry(receiver).or_default().add(verdict.is_some());
                    }
                }
            }
        }
        let is_builtin = |it: &Symbol| is_among(r.language(it.file).library.members, self.name);
        if self.targets.iter().any(is_builtin) {
            self.all.others += WEIGHT_OF_A_BUILTIN;
        }
    }

    fn is_own_object(&self, file: FileId, object: Expr) -> bool {
        match self.r.outline(file)[object].form {
            Form::This | Form::Super => true,
            Form::Name(_) => matches!(self.r.value(file, object), Value::Parameter(_)),
            _ => false,
        }
    }

    /// Why a possible use is unlikely, if it is. `text` is its file's.
    pub fn doubt(&self, hit: &Hit, text: &str) -> Option<Doubt> {
        let Some(mention) = hit.mention else {
            return (!self.could_be_named(hit, text)).then_some(Doubt::Word);
        };
        let (r, outline) = (self.r, self.r.outline(hit.file));
        let is_found = r.meaning(hit.file, mention).symbols.iter().any(|it| self.family.contains(it));
        match outline[mention].form {
            _ if is_found || self.targets.is_empty() => None,
            _ if hit.role == Role::InString => (!self.could_be_named(hit, text)).then_some(Doubt::Word),
            _ if self.cannot_take(outline, mention) => Some(Doubt::Arguments),
            Form::Member(..) | Form::Label(_) if outline[mention].place != Place::Imported => {
                (self.chance(hit.file, receiver_name(outline, mention), self.fit(hit.file, mention))
                    < LEAST_CHANCE)
                    .then_some(Doubt::Namesake)
            }
            _ => None,
        }
    }

    fn chance(&self, file: FileId, receiver: Option<String>, fit: Option<Tally>) -> f32 {
        let anywhere = self.all.chance(1.0);
        let expected = if self.knows_owner(file) { anywhere.max(CHANCE_NEAR_ITS_OWNER) } else { anywhere };
        let in_file = self.by_file.get(&file).map_or(expected, |it| it.chance(expected));
        let in_file = match fit {
            Some(fit) if fit.own > 0.0 && fit.own >= 2.0 * fit.others => in_file.max(CHANCE_IF_IT_FITS),
            Some(fit) if fit.others > fit.own => in_file / 2.0,
            _ => in_file,
        };
        let Some(receiver) = receiver else { return in_file };
        let is_named_so = self.owners.iter().any(|owner| resembles(&receiver, owner));
        let expected = if is_named_so { in_file.max(CHANCE_ON_ITS_NAMESAKE) } else { in_file };
        self.by_receiver.get(&receiver).map_or(expected, |it| it.chance(expected))
    }

    /// Of the other members that a file takes from the same variable, or gives to the same literal: how many the
    /// symbol's type has.
    fn fit(&self, file: FileId, mention: Expr) -> Option<Tally> {
        let (r, outline) = (self.r, self.r.outline(file));
        let Form::Member(object, _) = outline[mention].form else { return None };
        let tally = |names: &mut dyn Iterator<Item = &str>| {
            let is_telling =
                |name: &&str| *name != self.name && !is_among(r.language(file).library.members, name);
            let names: BTreeSet<_> = names.filter(is_telling).take(4 * MAX_COMPARED).collect();
            let classes = self.targets.iter().take(MAX_COMPARED).filter_map(|&it| r.class_of(it));
            let of_class = |class| {
                let mut tally = Tally::default();
                for name in names.iter().take(MAX_COMPARED) {
                    tally.add(!r.member(&Value::object(class), name, Space::Any, file).symbols.is_empty());
                }
                tally
            };
            classes.map(of_class).max_by(|a, b| a.own.total_cmp(&b.own))
        };
        let key = match outline[object].form {
            Form::Expected(literal) => outline[literal].span,
            Form::Name(_) => {
                outline[*r
                    .meaning(file, object)
                    .symbols
                    .first()
                    .filter(|it| it.file == file)
                    .map(|it| &it.id)?]
                .name
            }
            _ => return None,
        };
        *self.fits.borrow_mut().entry((file, key)).or_insert_with(|| match outline[object].form {
            Form::Expected(literal) => {
                let Form::Defined(literal) = outline[literal].form else { return None };
                tally(&mut outline.members(literal).iter().map(|&id| outline.name(id)))
            }
            _ => tally(&mut members_taken_from(outline, object)),
        })
    }

    fn knows_owner(&self, file: FileId) -> bool {
        self.family.iter().any(|it| it.file == file)
            || self.owners.iter().any(|it| self.r.may_have(file, Key::name(it)))
    }

    fn cannot_take(&self, caller: &Outline, mention: Expr) -> bool {
        let r = self.r;
        let Some(Form::Call(_, arguments)) = caller.call_of(mention).map(|it| caller[it].form) else {
            return false;
        };
        let refuses = |&symbol: &Symbol| {
            let it = r.definition(symbol);
            // A method of a dynamic language can also be called through its class.
            let mut ways =
                [true, false].into_iter().take(if r.has_habit(symbol.file, Habits::DYNAMIC) { 2 } else { 1 });
            let is_plain =
                it.kind == Kind::Function && !it.is(Flags::WRAPPED | Flags::GETTER | Flags::SETTER);
            is_plain
                && ways.all(|is_bound| {
                    let is_on_class = || {
                        receiver_name(caller, mention).is_some_and(|it| it.starts_with(char::is_uppercase))
                    };
                    match r.signature(&Callable::new(symbol, is_bound)).misfit(caller, &caller[arguments]) {
                        _ if !is_bound && !is_on_class() => true,
                        Some(Misfit::TooFew) => !it.is(Flags::LENIENT),
                        misfit => misfit.is_some(),
                    }
                })
        };
        self.family.iter().all(refuses)
    }

    /// For a word in a string, or in text that is not parsed.
    fn could_be_named(&self, hit: &Hit, text: &str) -> bool {
        let (r, path) = (self.r, self.r.path(hit.file));
        let is_code = hit.role == Role::Text && (r.workspace.language(hit.file).is_some() || is_source(path));
        if is_code || is_distinctive(self.name) {
            return true;
        }
        let spelling = Spelling::at(text, hit.at, self.name);
        let is_callable =
            !self.targets.is_empty() && self.targets.iter().all(|&it| r.definition(it).kind.is_callable());
        let is_near = || self.targets.is_empty() || self.knows_owner(hit.file);
        match spelling.qualifier() {
            _ if spelling.is_hyphenated() => false,
            Some(qualifier) => self.chance(hit.file, Some(qualifier.into()), None) >= LEAST_CHANCE,
            None if spelling.is_quoted_alone() => is_near() && (!is_callable || spelling.is_looked_up()),
            None => {
                (spelling.is_called()
                    || spelling.is_in_placeholder()
                    || spelling.is_imported()
                    || spelling.is_tag())
                    && (is_near() || (is_template(path) && self.all.others == 0.0))
            }
        }
    }

    /// For a word in a comment or a document.
    pub fn is_named_as_code(&self, text: &str, at: u32, knows_owner: bool) -> bool {
        let spelling = Spelling::at(text, at, self.name);
        let is_meant = knows_owner || self.all.others == 0.0;
        match spelling.qualifier().filter(|it| !is_among("self this cls", it)) {
            Some(qualifier) if self.owners.iter().any(|owner| resembles(qualifier, owner)) => true,
            Some(qualifier) if self.all.others > 0.0 => {
                self.by_receiver.get(qualifier).is_some_and(|it| it.chance(0.0) >= LEAST_CHANCE)
            }
            Some(_) => true,
            None => is_meant && (is_distinctive(self.name) || spelling.is_marked_as_code()),
        }
    }

    /// Whether a comment or a document is plainly about the symbol's owner.
    pub fn is_about_owner(&self, file: Option<FileId>, text: &str) -> bool {
        match file {
            Some(file) => self.family.iter().any(|it| it.file == file),
            None => self.owners.iter().any(|it| has_word(text, it)),
        }
    }
}

/// Within the function around a variable's mention.
fn members_taken_from(outline: &Outline, variable: Expr) -> impl Iterator<Item = &str> {
    let function = outline.enclosing(outline[variable].scope).next();
    let around = function.map_or(Span::new(0, outline.source().len()), |it| outline[it].extent);
    let places = occurrences(outline.text(around), outline.spelling(variable));
    places.flat_map(move |at| outline.mentions_at(around.start + at)).filter_map(|&it| {
        match outline[it].place {
            Place::Receiver(member) => Some(outline.spelling(member)),
            _ => None,
        }
    })
}
