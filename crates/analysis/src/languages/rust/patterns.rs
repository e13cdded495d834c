use super::reader::Reader;
use crate::outline::{Expr, Form, Kind, Place, Space};
use crate::tree::Node;

impl Reader<'_> {
    /// A match with no arm for the rest must name every variant, as a literal must every field.
    pub fn exhaustion(&self, node: Node) {
        fn heads<'t>(pattern: Node<'t>, found: &mut Vec<Node<'t>>) {
            match pattern.kind() {
                "or_pattern" | "reference_pattern" => pattern.children().for_each(|it| heads(it, found)),
                "captured_pattern" => heads(pattern.last(), found),
                _ => found.push(pattern.field("type").or(pattern)),
            }
        }
        let mut paths = Vec::new();
        for pattern in node
            .field("body")
            .children()
            .map(|arm| arm.field("pattern"))
            .filter(|it| !it.field("condition").exists())
        {
            heads(pattern.first(), &mut paths);
        }
        let name = |path: &Node| path.field("name").or(*path).span();
        let is_variant = |path: &Node| {
            path.kind().ends_with("identifier") && name(path).of(self.b.text).starts_with(char::is_uppercase)
        };
        if let Some(&first) = paths.first().filter(|_| paths.iter().all(is_variant)) {
            let keys = paths.iter().map(|path| self.b.add(Form::Unknown, name(path)));
            self.b.record(node, self.b.instance(self.path(first, Expr::NONE, Space::Value)), keys);
        }
    }

    /// Its variables exist from the offset on.
    pub fn bind(&self, pattern: Node, value: Expr, from: u32) {
        let b = self.b;
        let variable =
            |name: Node, value| _ = b.define(Kind::Variable, name, pattern).starts_at(from).value(value);
        match pattern.kind() {
            "" | "_" | "mutable_specifier" | "remaining_field_pattern" => {}
            "identifier" if !pattern.text().starts_with(char::is_uppercase) => variable(pattern, value),
            "tuple_pattern" => {
                let parts = parts_of(pattern);
                let is_whole = !pattern.has("remaining_field_pattern");
                if is_whole {
                    b.place(value, Place::Unpacked(parts.len() as u32));
                }
                for (position, part) in (0..).zip(parts) {
                    self.bind(
                        part,
                        if is_whole { b.derive(Form::Part(value, position)) } else { Expr::UNKNOWN },
                        from,
                    );
                }
            }
            "tuple_struct_pattern" => {
                let class = self.path(pattern.field("type"), Expr::NONE, Space::Value);
                let parts = parts_of(pattern);
                let is_whole = !pattern.has("remaining_field_pattern");
                if is_whole {
                    b.call(pattern, class, parts.iter().map(|_| Expr::UNKNOWN));
                }
                for (position, part) in parts.into_iter().enumerate() {
                    let inner = match pattern.field("type").text() {
                        "Some" | "Ok" => b.derive(Form::Element(value)),
                        _ if is_whole || position == 0 => {
                            b.member(b.instance(class), b.implied(&position.to_string()), Space::Field)
                        }
                        _ => Expr::UNKNOWN,
                    };
                    self.bind(
                        part,
                        if pattern.field("type").text() == "Err" { Expr::UNKNOWN } else { inner },
                        from,
                    );
                }
            }
            "struct_pattern" => {
                let shape = b.instance(self.type_of(pattern.field("type")));
                let key = |field: Node| {
                    let key = b.member(shape, field.field("name"), Space::Field);
                    if field.field("pattern").exists() || field.has("_") {
                        self.bind(field.field("pattern"), key, from)
                    } else {
                        variable(field.field("name"), key)
                    }
                    key
                };
                let keys: Vec<_> = pattern.all("field_pattern").map(key).collect();
                if !pattern.has("remaining_field_pattern") {
                    b.record(pattern, shape, keys);
                }
            }
            "slice_pattern" => pattern.children().for_each(|part| {
                self.bind(
                    part,
                    if part.is("captured_pattern") { value } else { b.derive(Form::Element(value)) },
                    from,
                )
            }),
            "or_pattern" | "ref_pattern" | "mut_pattern" | "reference_pattern" | "captured_pattern"
            | "range_pattern" => {
                pattern.children().for_each(|part| self.bind(part, value, from));
            }
            _ => _ = self.expression(pattern),
        }
    }
}

fn parts_of(pattern: Node) -> Vec<Node> {
    pattern.tokens().filter(|it| it.role().is_empty() && !matches!(it.kind(), "(" | ")" | ",")).collect()
}
