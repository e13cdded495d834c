use super::definition::{Definition, Kind, class_header};
use crate::tokens::{LOOK_AHEAD, Tokens};

pub fn scan(tokens: &Tokens) -> Vec<Definition> {
    let mut found = Vec::new();
    for at in (0..tokens.len()).filter(|at| tokens.is_word(*at) && tokens.is_word(at + 1)) {
        let (class, body) = match tokens.at(at) {
            word @ ("class" | "interface" | "enum" | "record") if tokens.before(at) != "." => {
                let Some((bases, body)) = class_header(tokens, at + 2) else { continue };
                let kind = if word == "interface" { Kind::Interface } else { Kind::Class };
                (Definition { bases, ..Definition::new(tokens, kind, at + 1, tokens.skip(body)) }, body)
            }
            "new" => {
                let base = tokens.path_end(at + 1);
                let arguments = tokens.skip_angles(base + 1);
                let body = tokens.skip(arguments);
                if tokens.at(arguments) != "(" || tokens.at(body) != "{" {
                    continue;
                }
                let anonymous = Definition::new(tokens, Kind::Class, at, tokens.skip(body));
                (Definition { bases: vec![base], is_local: true, ..anonymous }, body)
            }
            _ => continue,
        };
        members(tokens, body, &class, &mut found);
        found.push(class);
    }
    found
}

fn members(tokens: &Tokens, body: usize, class: &Definition, found: &mut Vec<Definition>) {
    let mut is_in_value = false;
    let mut is_override = false;
    for at in tokens.siblings(body + 1) {
        let follows_type = matches!(tokens.before(at), ">" | "]") || tokens.is_word(at - 1);
        match (tokens.at(at), tokens.after(at)) {
            (";", _) => is_in_value = false,
            ("=", _) => is_in_value = true,
            ("Override", _) => is_override = true,
            _ if is_in_value || !tokens.is_word(at) || matches!(tokens.before(at), "@" | "record") => {}
            (name, "(") if follows_type || name == class.name => {
                let mut header = tokens.siblings(at).take(LOOK_AHEAD);
                let last = header.find(|at| matches!(tokens.at(*at), "{" | ";")).unwrap_or(at);
                let kind = if name == class.name { Kind::Constructor } else { Kind::Method };
                let method = Definition::new(tokens, kind, at, tokens.skip(last)).member_of(class);
                found.push(Definition {
                    parameters: Some(at + 1),
                    is_override: std::mem::take(&mut is_override),
                    ..method
                });
            }
            (_, "=" | ";") if follows_type && tokens.before(at) != "throws" => {
                found.push(Definition::new(tokens, Kind::Field, at, at + 1).member_of(class));
            }
            _ => {}
        }
    }
}
