use super::definition::{Definition, Kind};
use crate::tokens::Tokens;

pub fn scan(tokens: &Tokens) -> Vec<Definition> {
    let mut found: Vec<Definition> = Vec::new();
    // The definitions around this line, with their indentation.
    let mut around: Vec<(usize, usize)> = Vec::new();
    let mut decorators: Vec<&str> = Vec::new();
    let is_statement =
        |at: &usize| tokens.begins_line(*at) && tokens.parent(*at).is_none() && tokens.partner(*at) >= *at;
    for start in (0..tokens.len()).filter(is_statement) {
        let indentation = tokens.column(start);
        while let Some((_, ended)) = around.pop_if(|(outer, _)| *outer >= indentation) {
            found[ended].extent.end = start;
        }
        if tokens.at(start) == "@" {
            decorators.push(tokens.at(tokens.path_end(start + 1)));
            continue;
        }
        let decorators = std::mem::take(&mut decorators);
        let outer = around.last().map(|(_, outer)| &found[*outer]);
        let class = outer.filter(|outer| outer.kind == Kind::Class);
        let is_local = outer.is_some_and(|outer| outer.is_local || outer.kind != Kind::Class);
        let keyword = if tokens.at(start) == "async" { start + 1 } else { start };
        let name = keyword + 1;
        let open = if tokens.after(name) == "[" { tokens.skip(name + 1) } else { name + 1 };
        let mut definition = match tokens.at(keyword) {
            "def" if tokens.at(open) == "(" => {
                let kind = match class {
                    Some(_) if tokens.at(name) == "__init__" => Kind::Constructor,
                    Some(_) => Kind::Method,
                    None => Kind::Function,
                };
                let is_property =
                    decorators.iter().any(|name| name.ends_with("property") || *name == "setter");
                Definition {
                    parameters: (!is_property).then_some(open),
                    has_receiver: class.is_some() && !decorators.contains(&"staticmethod"),
                    is_override: decorators.contains(&"override"),
                    ..Definition::new(tokens, kind, name, tokens.len())
                }
            }
            "class" if tokens.is_word(name) => {
                let listed =
                    if tokens.at(open) == "(" { tokens.items(open, |_, _| false) } else { Vec::new() };
                let bases = listed.iter().filter(|base| tokens.after(base.start) != "=");
                let bases = bases.map(|base| tokens.path_end(base.start)).collect();
                Definition { bases, ..Definition::new(tokens, Kind::Class, name, tokens.len()) }
            }
            "else" | "try" | "finally" | "except" | "lambda" => continue,
            _ if !is_local && tokens.is_word(start) && matches!(tokens.after(start), "=" | ":") => {
                let end = tokens.siblings(start + 1).find(is_statement).unwrap_or(tokens.len());
                Definition::new(tokens, if class.is_some() { Kind::Field } else { Kind::Value }, start, end)
            }
            _ => continue,
        };
        definition.owner = class.map(|class| class.name.clone());
        definition.is_local = is_local;
        if definition.at != start {
            around.push((indentation, found.len()));
        }
        found.push(definition);
    }
    found
}
