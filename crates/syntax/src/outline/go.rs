use super::definition::{Definition, Kind};
use crate::tokens::Tokens;

pub fn scan(tokens: &Tokens) -> Vec<Definition> {
    let mut found = Vec::new();
    for at in tokens.siblings(0).filter(|at| tokens.begins_line(*at)) {
        let names = || if tokens.after(at) == "(" { lines(tokens, at + 1) } else { vec![at + 1] };
        match tokens.at(at) {
            "func" => found.extend(function(tokens, at)),
            "type" => {
                for name in names() {
                    declare_type(tokens, name, &mut found);
                }
            }
            "var" | "const" => {
                let names =
                    names().into_iter().filter(|name| tokens.is_word(*name) && tokens.at(*name) != "_");
                found.extend(
                    names.map(|name| Definition::new(tokens, Kind::Value, name, line_end(tokens, name))),
                );
            }
            _ => {}
        }
    }
    found
}

/// The first token of each line between a pair of brackets.
fn lines(tokens: &Tokens, open: usize) -> Vec<usize> {
    tokens.siblings(open + 1).filter(|at| *at == open + 1 || tokens.begins_line(*at)).collect()
}

fn line_end(tokens: &Tokens, from: usize) -> usize {
    let last = tokens.siblings(from).take_while(|at| *at == from || !tokens.begins_line(*at)).last();
    tokens.skip(last.unwrap_or(from))
}

fn after_generics(tokens: &Tokens, name: usize) -> usize {
    if tokens.after(name) == "[" { tokens.skip(name + 1) } else { name + 1 }
}

fn function(tokens: &Tokens, keyword: usize) -> Option<Definition> {
    let receiver = (tokens.after(keyword) == "(").then_some(keyword + 1);
    let name = receiver.map_or(keyword + 1, |open| tokens.skip(open));
    let open =
        Some(after_generics(tokens, name)).filter(|open| tokens.is_word(name) && tokens.at(*open) == "(")?;
    let owner = receiver.and_then(|open| tokens.siblings(open + 1).filter(|at| tokens.is_word(*at)).last());
    let kind = if owner.is_some() { Kind::Method } else { Kind::Function };
    let end = line_end(tokens, name);
    Some(Definition {
        owner: owner.map(|at| tokens.at(at).into()),
        parameters: Some(open),
        extent: keyword..end,
        ..Definition::new(tokens, kind, name, end)
    })
}

fn declare_type(tokens: &Tokens, name: usize, found: &mut Vec<Definition>) {
    let keyword = after_generics(tokens, name);
    let kind = match tokens.at(keyword) {
        _ if !tokens.is_word(name) => return,
        "interface" => Kind::Interface,
        "=" => Kind::Alias,
        _ => Kind::Class,
    };
    let mut definition = Definition::new(tokens, kind, name, line_end(tokens, name));
    let members = if tokens.after(keyword) == "{" { lines(tokens, keyword + 1) } else { Vec::new() };
    for at in members {
        let end = line_end(tokens, at);
        let embedded = tokens.path_end(if tokens.at(at) == "*" { at + 1 } else { at });
        if embedded + 1 == end || tokens.string(embedded + 1).is_some() {
            definition.bases.push(embedded);
        } else if tokens.after(at) == "(" {
            let method = Definition::new(tokens, Kind::Method, at, end).member_of(&definition);
            found.push(Definition { parameters: Some(at + 1), ..method });
        } else if tokens.is_word(at) {
            found.push(Definition::new(tokens, Kind::Field, at, end).member_of(&definition));
        }
    }
    found.push(definition);
}
