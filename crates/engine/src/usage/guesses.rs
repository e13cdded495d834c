//! Signs of what a method's name means where its receiver has no type that we can see.

use std::collections::HashMap;

use codegraph::database::Node;
use syntax::{Arguments, Language, Signature, Source};

use super::leads::is_node_of;
use super::meaning::Key;
use super::site::{Certainty, Site};
use super::target::Target;

/// Whether the name is used as the target could be.
pub fn fits(target: &Target, source: &Source, at: usize) -> bool {
    let Key { owner, name, .. } = &target.key;
    let Some(own) = target.symbol.as_ref().filter(|_| name == source.tokens.at(at)) else { return false };
    if source.language() == Language::Rust
        && source.tokens.before(at) == "."
        && !own.definition().has_receiver
    {
        return false;
    }
    let arguments = Arguments::after(&source.tokens, at);
    let fits = |overload| match (Signature::of(&own.source().tokens, overload), &arguments) {
        (Some(signature), Some((arguments, _))) => signature.accepts(arguments),
        (signature, _) => signature.is_none(),
    };
    // A script's module may be handed around like any object.
    (owner.is_some() || source.language() == Language::Script)
        && own.source().named(owner.as_deref(), name).any(fits)
}

/// Whether no other type of the project or the language has a member of this name.
pub fn is_unique(method: &Key, namesakes: &[Node]) -> bool {
    let language = Language::of(&method.path);
    let is_rival = |node: &Node| {
        node.name == method.name
            && node.owner.is_some()
            && !is_node_of(node, method)
            && Language::of(&node.file) == language
    };
    method.owner.is_some()
        && !namesakes.iter().any(is_rival)
        && language.is_some_and(|it| !it.has_builtin_method(&method.name))
}

/// A project tends to give objects of one type one name. If `c.redirect` means the same wherever we can tell,
/// it is likely to where we cannot.
#[derive(Default)]
pub struct Habits {
    /// `None` once it has meant anything but one target.
    meanings: HashMap<String, Option<usize>>,
    /// By each site's number.
    questions: Vec<(usize, String)>,
}

impl Habits {
    pub fn learn(&mut self, source: &Source, at: usize, target: Option<usize>) {
        if let Some(phrase) = phrase(source, at) {
            let known = self.meanings.entry(phrase).or_insert(target);
            *known = known.filter(|_| *known == target);
        }
    }

    pub fn ask(&mut self, source: &Source, at: usize, site: usize) {
        self.questions.extend(phrase(source, at).map(|phrase| (site, phrase)));
    }

    pub fn settle(&self, sites: &mut [Site]) {
        for (site, phrase) in &self.questions {
            if let Some(Some(target)) = self.meanings.get(phrase) {
                sites[*site].target = Some(*target);
                sites[*site].certainty = Certainty::Likely;
            }
        }
    }
}

fn phrase(source: &Source, at: usize) -> Option<String> {
    let tokens = &source.tokens;
    let receiver =
        at.checked_sub(2).filter(|receiver| source.is_qualified(at) && tokens.is_word(*receiver))?;
    let is_own = matches!(tokens.at(receiver), "this" | "self" | "super" | "cls");
    (!is_own).then(|| format!("{}.{}", tokens.at(receiver), tokens.at(at)))
}
