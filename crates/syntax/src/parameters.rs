//! A function's parameters, a call's arguments, and whether they fit.

use std::ops::Range;

use crate::language::Language;
use crate::outline::Definition;
use crate::tokens::Tokens;

#[derive(Clone, Debug, Default, PartialEq)]
struct Parameter {
    name: String,
    written_type: String,
    is_optional: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signature {
    /// Without the receiver.
    positional: Vec<Parameter>,
    keyword_only: Vec<Parameter>,
    has_rest: bool,
    has_keyword_rest: bool,
    pub has_receiver: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arguments {
    pub positional: usize,
    keywords: Vec<String>,
    /// It passes a list or a dictionary, which may hold any more.
    is_spread: bool,
}

impl Signature {
    pub fn of(tokens: &Tokens, definition: &Definition) -> Option<Self> {
        let open = definition.parameters?;
        let mut items = tokens.items(open, |_, _| true);
        if tokens.is_word(open) {
            items.push(open..open + 1);
        }
        let mut signature = Self { has_receiver: definition.has_receiver, ..Self::default() };
        let mut is_past_star = false;
        for (number, item) in items.into_iter().enumerate() {
            let has = |mark| {
                tokens.siblings(item.start).take_while(|at| *at < item.end).any(|at| tokens.at(at) == mark)
            };
            match (tokens.language, tokens.at(item.start)) {
                (Language::Python, "*") => {
                    is_past_star = true;
                    signature.has_rest = item.len() > 1;
                }
                (Language::Python, "**") => signature.has_keyword_rest = true,
                (Language::Python, "/") | (Language::Script, "this") => {}
                _ if number == 0 && definition.has_receiver => {}
                (Language::Python, _) if is_past_star => signature.keyword_only.push(parameter(tokens, item)),
                (Language::Python, _) => signature.positional.push(parameter(tokens, item)),
                _ if has("...") => signature.has_rest = true,
                _ => signature.positional.push(parameter(tokens, item)),
            }
        }
        Some(signature)
    }

    pub fn accepts(&self, call: &Arguments) -> bool {
        let (filled, rest) = self.positional.split_at(call.positional.min(self.positional.len()));
        let open = || rest.iter().chain(&self.keyword_only);
        let is_taken = |name: &String| {
            open().any(|parameter| parameter.name == *name)
                || (self.has_keyword_rest && filled.iter().all(|parameter| parameter.name != *name))
        };
        (call.positional <= self.positional.len() || self.has_rest)
            && call.keywords.iter().all(is_taken)
            && (call.is_spread
                || open().all(|parameter| parameter.is_optional || call.keywords.contains(&parameter.name)))
    }

    /// The first position that takes another parameter than in `old`, or another type.
    pub fn first_shift_from(&self, old: &Self) -> Option<usize> {
        let has = |signature: &Self, name: &str| {
            !name.is_empty() && name != "_" && signature.positional.iter().any(|other| other.name == name)
        };
        let takes_from_rest = old.has_rest && self.positional.len() > old.positional.len();
        let shift = self.positional.iter().zip(&old.positional).position(|(now, before)| {
            let has_moved = now.name != before.name && (has(old, &now.name) || has(self, &before.name));
            has_moved || !is_no_narrower(&now.written_type, &before.written_type)
        });
        shift.or(takes_from_rest.then_some(old.positional.len()))
    }

    /// Whether each call that fits `old` fits this, and means the same.
    pub fn takes_every_call_of(&self, old: &Self, language: Language) -> bool {
        let names = |parameters: &[Parameter], only_required: bool| -> Vec<String> {
            let wanted = parameters.iter().filter(|parameter| !only_required || !parameter.is_optional);
            wanted.map(|parameter| parameter.name.clone()).collect()
        };
        let required = old.positional.iter().filter(|parameter| !parameter.is_optional).count();
        let call = |positional, keywords| Arguments { positional, keywords, is_spread: false };
        let by_name = [names(&old.positional, false), names(&old.keyword_only, false)].concat();
        self.accepts(&call(required, names(&old.keyword_only, true)))
            && self.accepts(&call(old.positional.len(), names(&old.keyword_only, false)))
            && (language != Language::Python || self.accepts(&call(0, by_name)))
            && (self.has_rest >= old.has_rest && self.has_keyword_rest >= old.has_keyword_rest)
            && self.first_shift_from(old).is_none()
    }

    /// Whether a method with these parameters can stand in for one with `base`'s.
    pub fn can_override(&self, base: &Self, language: Language) -> bool {
        let all = Arguments { positional: base.positional.len(), ..Arguments::default() };
        match language {
            // A script's method may leave arguments unread.
            Language::Script => self.positional.iter().skip(all.positional).all(|extra| extra.is_optional),
            Language::Python => {
                let keywords = base.keyword_only.iter().map(|parameter| parameter.name.clone()).collect();
                self.accepts(&Arguments { keywords, ..all })
            }
            _ => self.positional.len() == all.positional && self.has_rest == base.has_rest,
        }
    }
}

fn is_no_narrower(now: &str, before: &str) -> bool {
    let is_anything = matches!(now, "" | "any" | "unknown" | "Object" | "interface { }");
    is_anything
        || before.is_empty()
        || before.split(" | ").all(|case| now.split(" | ").any(|kept| kept == case))
}

fn parameter(tokens: &Tokens, item: Range<usize>) -> Parameter {
    let parts = || tokens.siblings(item.start).take_while(|at| *at < item.end);
    let find = |mark| parts().find(|at| tokens.at(*at) == mark);
    let equals = find("=").filter(|_| matches!(tokens.language, Language::Script | Language::Python));
    let end = equals.unwrap_or(item.end);
    let colon = find(":").filter(|colon| *colon < end);
    let (name, written_type) = match tokens.language {
        Language::Java => {
            let is_annotation =
                |at: &usize| matches!(tokens.at(*at), "@" | "final" | "(") || tokens.before(*at) == "@";
            (end - 1, parts().find(|at| !is_annotation(at)).unwrap_or(end)..end - 1)
        }
        Language::Go => (item.start, item.start + 1..end),
        // Python runs whatever the annotations say.
        Language::Python => (item.start, end..end),
        _ => (
            parts()
                .take_while(|at| *at < colon.unwrap_or(end) && tokens.at(*at) != "?")
                .last()
                .unwrap_or(end),
            colon.map_or(end, |at| at + 1)..end,
        ),
    };
    let is_kept = |at: &usize| !tokens.at(*at).starts_with('\'') || tokens.language != Language::Rust;
    Parameter {
        name: if tokens.is_word(name) { tokens.at(name).into() } else { String::new() },
        written_type: written_type.filter(is_kept).map(|at| tokens.at(at)).collect::<Vec<_>>().join(" "),
        is_optional: equals.is_some()
            || (tokens.language == Language::Script && tokens.before(colon.unwrap_or(end)) == "?"),
    }
}

impl Arguments {
    /// If the name at `at` is called: the arguments, and the position after them.
    pub fn after(tokens: &Tokens, at: usize) -> Option<(Self, usize)> {
        let skipped = usize::from(matches!(tokens.after(at), "?." | "::"));
        let open = tokens.skip_angles(at + 1 + skipped);
        if tokens.at(open) != "(" {
            let is_decorator = tokens.language == Language::Python && tokens.begins_line(at + 1) && {
                let start = (0..=at).rev().step_by(2).find(|part| tokens.before(*part) != ".");
                start.is_some_and(|start| tokens.before(start) == "@")
            };
            return is_decorator.then(|| (Self { positional: 1, ..Self::default() }, at + 1));
        }
        let is_generic = |start, after| {
            tokens.before(start) == "::" || matches!(tokens.at(after), "(" | "::" | "," | ")" | "[" | "{")
        };
        let mut arguments = Self::default();
        for item in tokens.items(open, is_generic) {
            let is_python = tokens.language == Language::Python;
            if tokens.at(item.start) == "..."
                || tokens.before(item.end) == "..."
                || (is_python && matches!(tokens.at(item.start), "*" | "**"))
            {
                arguments.is_spread = true;
            } else if is_python && tokens.after(item.start) == "=" {
                arguments.keywords.push(tokens.at(item.start).into());
            } else {
                arguments.positional += 1;
                // The commas after it are a generator's.
                if is_python
                    && tokens
                        .siblings(item.start)
                        .take_while(|at| *at < item.end)
                        .any(|at| tokens.at(at) == "for")
                {
                    break;
                }
            }
        }
        Some((arguments, tokens.skip(open)))
    }
}
