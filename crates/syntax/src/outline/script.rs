//! TypeScript and JavaScript.

use std::collections::HashMap;

use super::definition::{Definition, Kind, class_header};
use crate::tokens::{LOOK_AHEAD, Tokens};

const MODIFIERS: [&str; 13] = [
    "public",
    "private",
    "protected",
    "static",
    "async",
    "readonly",
    "abstract",
    "override",
    "declare",
    "get",
    "set",
    "accessor",
    "*",
];

pub fn scan(tokens: &Tokens) -> Vec<Definition> {
    let mut found = Vec::new();
    let mut namespaces = HashMap::new();
    for at in (0..tokens.len()).filter(|at| tokens.is_word(*at) && tokens.before(*at) != ".") {
        let Some((mut definition, body)) = declaration(tokens, at) else { continue };
        let parent = tokens.parent(at);
        let modifiers = || (at.saturating_sub(3)..at).rev().map(|before| tokens.at(before));
        let is_modifier =
            |word: &&str| matches!(*word, "export" | "default" | "async" | "declare" | "abstract" | "const");
        let has = |wanted| modifiers().take_while(is_modifier).any(|word| word == wanted);
        let is_expression = matches!(tokens.before(at), "=" | ":" | "(") && tokens.at(at) != "const";
        definition.is_default |= has("default");
        definition.is_exported = has("export") || matches!(tokens.at(at), "exports" | "module");
        definition.is_local = parent.is_some() || is_expression;
        if let Some(namespace) = parent.and_then(|open| namespaces.get(&open)).filter(|_| has("export")) {
            definition = definition.member_of(namespace);
        }
        match body {
            Some(open) if tokens.at(at) == "namespace" => drop(namespaces.insert(open, definition.clone())),
            Some(open) if definition.is_type() || !definition.is_local => {
                members(tokens, open, &definition, &mut found)
            }
            _ => {}
        }
        if definition.kind != Kind::Value || !definition.is_local {
            found.push(definition);
        }
    }
    found
}

/// What the word at `at` declares, and the bracket that opens its members.
fn declaration(tokens: &Tokens, at: usize) -> Option<(Definition, Option<usize>)> {
    let name = if tokens.after(at) == "*" { at + 2 } else { at + 1 };
    let is_named = tokens.is_word(name) && !tokens.begins_line(name);
    match tokens.at(at) {
        "function" if is_named => {
            let open = Some(tokens.skip_angles(name + 1)).filter(|open| tokens.at(*open) == "(")?;
            let function = Definition::new(tokens, Kind::Function, name, function_end(tokens, open));
            Some((Definition { parameters: Some(open), ..function }, None))
        }
        word @ ("class" | "interface" | "namespace" | "enum") if is_named => {
            let name = if tokens.at(name) == "extends" { at } else { name };
            let (bases, open) = class_header(tokens, name + 1)?;
            let kind = if word == "interface" { Kind::Interface } else { Kind::Class };
            let class = Definition::new(tokens, kind, name, tokens.skip(open));
            Some((Definition { bases, ..class }, (word != "enum").then_some(open)))
        }
        "type" if is_named && tokens.at(tokens.skip_angles(name + 1)) == "=" => {
            Some((Definition::new(tokens, Kind::Alias, name, tokens.statement_end(name)), None))
        }
        "const" | "let" | "var" if is_named && matches!(tokens.after(name), "=" | ":") => {
            Some(assigned(tokens, name))
        }
        _ if tokens.parent(at).is_none() && tokens.after(at) == "." => {
            let name = Some(tokens.path_end(at)).filter(|name| *name > at && tokens.after(*name) == "=")?;
            let (definition, body) = assigned(tokens, name);
            match tokens.at(name - 2) {
                "exports" => Some((definition, body)),
                "prototype" if definition.kind == Kind::Function => Some((
                    Definition { kind: Kind::Method, owner: Some(tokens.at(at).into()), ..definition },
                    None,
                )),
                _ => None,
            }
        }
        _ => None,
    }
}

fn assigned(tokens: &Tokens, name: usize) -> (Definition, Option<usize>) {
    let is_typed = tokens.after(name) == ":";
    let equals = tokens.siblings(name).take(LOOK_AHEAD).find(|at| matches!(tokens.at(*at), "=" | ";"));
    let value = equals.filter(|at| tokens.at(*at) == "=").map_or(tokens.len(), |at| at + 1);
    let end = tokens.statement_end(name);
    match function_value(tokens, value).filter(|_| value < end) {
        // With a type of its own, its parameters are not what a caller sees.
        Some(parameters) => {
            let function = Definition::new(tokens, Kind::Function, name, end);
            (Definition { parameters: (!is_typed).then_some(parameters), ..function }, None)
        }
        None => (
            Definition::new(tokens, Kind::Value, name, end),
            (!is_typed && tokens.at(value) == "{").then_some(value),
        ),
    }
}

/// If a function or its type begins at `at`: the bracket of its parameters, or its one bare parameter.
fn function_value(tokens: &Tokens, at: usize) -> Option<usize> {
    let at = if tokens.at(at) == "async" { at + 1 } else { at };
    if tokens.at(at) == "function" {
        return tokens.siblings(at).take(LOOK_AHEAD).find(|next| tokens.at(*next) == "(");
    } else if tokens.is_word(at) && tokens.after(at) == "=>" {
        return Some(at);
    }
    let open = tokens.skip_angles(at);
    (tokens.at(open) == "(" && matches!(tokens.at(tokens.skip(open)), "=>" | ":")).then_some(open)
}

/// The position after the body, or after the header if there is no body.
fn function_end(tokens: &Tokens, parameters: usize) -> usize {
    let mut at = tokens.skip(parameters);
    for _ in 0..LOOK_AHEAD {
        let is_in_type =
            matches!(tokens.before(at), ":" | "|" | "&" | "=>" | "?" | "is" | "extends" | "keyof");
        match tokens.at(at) {
            "{" if !is_in_type => return tokens.skip(at),
            "" | ";" | "," | "}" => break,
            _ if tokens.begins_line(at) && tokens.is_word(at) && !is_in_type => break,
            _ => at = tokens.skip_angles(at).max(tokens.skip(at)),
        }
    }
    at
}

fn members(tokens: &Tokens, open: usize, owner: &Definition, found: &mut Vec<Definition>) {
    let body = tokens.inside(open);
    let mut at = body.start;
    while at < body.end {
        while tokens.at(at) == "@" {
            at = tokens.path_end(at + 1) + 1;
            at = if tokens.at(at) == "(" { tokens.skip(at) } else { at };
        }
        let start = at;
        while MODIFIERS.contains(&tokens.at(at))
            && (tokens.is_word(at + 1) || matches!(tokens.after(at), "*" | "["))
        {
            at += 1;
        }
        let has = |wanted| (start..at).any(|modifier| tokens.at(modifier) == wanted);
        let after_name = tokens.skip(at) + usize::from(matches!(tokens.at(tokens.skip(at)), "?" | "!"));
        let after_name = tokens.skip_angles(after_name);
        let (end, parameters) = match tokens.at(after_name) {
            _ if matches!(tokens.at(at), ";" | ",") => (at + 1, None),
            "(" => (function_end(tokens, after_name), Some(after_name)),
            "=" | ":" => (tokens.statement_end(at), function_value(tokens, after_name + 1)),
            _ => (tokens.statement_end(at), None),
        };
        if tokens.is_word(at) && at < body.end {
            let kind = match parameters {
                Some(_) if tokens.at(at) == "constructor" => Kind::Constructor,
                Some(_) => Kind::Method,
                None => Kind::Field,
            };
            let parameters = parameters.filter(|_| !has("get") && !has("set"));
            let member = Definition::new(tokens, kind, at, end).member_of(owner);
            found.push(Definition { parameters, is_override: has("override"), ..member });
        }
        at = end.max(at + 1);
    }
}
