use std::collections::HashMap;

use super::definition::{Definition, Kind};
use crate::tokens::{LOOK_AHEAD, Tokens};

pub fn scan(tokens: &Tokens) -> Vec<Definition> {
    let mut found = Vec::new();
    // For the body of each `impl` and `trait`: the type's name, and the trait that it implements.
    let mut blocks: HashMap<usize, (usize, Option<usize>)> = HashMap::new();
    // The brackets of functions' bodies and of modules of tests.
    let mut local_until = 0;
    for at in (0..tokens.len()).filter(|at| tokens.is_word(*at)) {
        let mut name = at + 1;
        let kind = match tokens.at(at) {
            "fn" => Kind::Function,
            "struct" | "enum" => Kind::Class,
            "trait" => Kind::Interface,
            "type" => Kind::Alias,
            "const" | "static" if tokens.after(name) == ":" && !matches!(tokens.before(at), "<" | ",") => {
                Kind::Value
            }
            "macro_rules" if tokens.after(at) == "!" => {
                name += 1;
                Kind::Value
            }
            "impl" if matches!(tokens.before(at), "" | "}" | ";" | "]" | "{" | "unsafe") => {
                let body = body_of(tokens, at);
                blocks.extend(implemented(tokens, at, body).map(|block| (body, block)));
                continue;
            }
            "mod" if tokens.after(at).starts_with("test") => {
                local_until = local_until.max(tokens.skip(at + 2));
                continue;
            }
            _ => continue,
        };
        if !tokens.is_word(name) || tokens.at(name).starts_with('$') {
            continue;
        }
        let body = body_of(tokens, name);
        let end = if kind == Kind::Value && name == at + 1 {
            tokens.statement_end(name)
        } else {
            tokens.skip(body)
        };
        let mut definition =
            Definition { is_local: at < local_until, ..Definition::new(tokens, kind, name, end) };
        if let Some((owner, implemented)) = tokens.parent(at).and_then(|open| blocks.get(&open)) {
            definition.kind = if kind == Kind::Function { Kind::Method } else { Kind::Field };
            definition.owner = Some(tokens.at(*owner).into());
            definition.bases.extend(implemented);
            definition.is_override = implemented.is_some();
        }
        let open = tokens.skip_angles(name + 1);
        if kind == Kind::Function && tokens.at(open) == "(" {
            let first =
                tokens.siblings(open + 1).take(4).take_while(|at| !matches!(tokens.at(*at), ":" | ","));
            definition.has_receiver = first.into_iter().any(|at| tokens.at(at) == "self");
            definition.parameters = Some(open);
            local_until = local_until.max(end);
        } else if kind == Kind::Interface {
            blocks.insert(body, (name, None));
        } else if tokens.at(at) == "struct" && tokens.at(body) == "{" {
            let fields =
                tokens.siblings(body + 1).filter(|at| tokens.is_word(*at) && tokens.after(*at) == ":");
            found.extend(
                fields.map(|at| Definition::new(tokens, Kind::Field, at, at + 1).member_of(&definition)),
            );
        }
        found.push(definition);
    }
    found
}

/// The bracket that opens an item's body, or the `;` in its place.
fn body_of(tokens: &Tokens, from: usize) -> usize {
    tokens.siblings(from).take(LOOK_AHEAD).find(|at| matches!(tokens.at(*at), "{" | ";")).unwrap_or(from)
}

fn implemented(tokens: &Tokens, keyword: usize, body: usize) -> Option<(usize, Option<usize>)> {
    let mut last_name = None;
    let mut implemented = None;
    let mut at = keyword + 1;
    while at < body && tokens.at(at) != "where" {
        if tokens.at(at) == "for" {
            implemented = last_name;
        } else if tokens.is_word(at) {
            last_name = Some(at);
        }
        at = tokens.skip_angles(at).max(tokens.skip(at));
    }
    Some((last_name?, implemented))
}
