use super::reader::Reader;
use crate::outline::{Draft, Expr, Flags, Form, Kind, Place};
use crate::tree::Node;

impl<'a> Reader<'a> {
    pub fn statements(&self, node: Node) {
        node.children().for_each(|child| self.statement(child));
    }

    fn statement(&self, node: Node) {
        let b = self.b;
        match node.kind() {
            "package_clause" => _ = (self.is_built.then(|| b.package(node.first())), b.inert(node)),
            "label_name" => _ = b.inert(node),
            "import_spec" => self.import(node),
            "type_spec" | "type_alias" => self.named_type(node),
            "function_declaration" => {
                let function = self.define(Kind::Function, node.field("name"), node);
                self.function(
                    function.flag_if(node.field("name").text().starts_with("Test"), Flags::TEST),
                    node,
                );
            }
            "method_declaration" => self.method(node),
            "const_declaration" => {
                // A constant without a value repeats the one before it.
                let mut stated = Expr::NONE;
                for spec in node.children() {
                    if spec.field("value").exists() {
                        stated = self.expression(spec.field("type"));
                    }
                    self.variables(spec, stated);
                }
            }
            "var_spec" => self.variables(node, self.expression(node.field("type"))),
            "short_var_declaration" | "assignment_statement" | "receive_statement" => {
                let right = node.field("right");
                let values =
                    if right.is("expression_list") { self.all(right) } else { vec![self.expression(right)] };
                self.take(node, &self.spread(values, node.field("left").children().count()));
            }
            "range_clause" => {
                let source = self.expression(node.field("right"));
                let (key, item) = (b.derive(Form::Key(source)), b.derive(Form::Index(source)));
                self.take(node, &[key, item]);
            }
            "inc_statement" | "dec_statement" => _ = b.place(self.expression(node.first()), Place::Written),
            "expression_statement" | "go_statement" | "defer_statement" => {
                _ = b.place(self.expression(node.first()), Place::Discarded)
            }
            "return_statement" => match self.all(node.first())[..] {
                [only] => b.returned(only),
                ref several => b.returned(b.tuple(several.iter().copied())),
            },
            "type_switch_statement" => b.block(|| self.type_switch(node)),
            "block"
            | "if_statement"
            | "for_statement"
            | "expression_switch_statement"
            | "expression_case"
            | "default_case"
            | "communication_case" => {
                b.block(|| self.statements(node));
            }
            kind if ["_statement", "_declaration", "_list", "_clause", "ERROR"]
                .iter()
                .any(|it| kind.ends_with(it)) =>
            {
                self.statements(node)
            }
            _ => _ = self.expression(node),
        }
    }

    /// One value for each of so many targets.
    fn spread(&self, values: Vec<Expr>, count: usize) -> Vec<Expr> {
        let [whole] = values[..] else { return values };
        if count < 2 {
            return values;
        }
        self.b.place(whole, Place::Unpacked(count as u32));
        (0..count as u32).map(|position| self.b.derive(Form::Part(whole, position))).collect()
    }

    fn take(&self, node: Node, values: &[Expr]) {
        for (position, target) in node.field("left").children().enumerate() {
            let value = values.get(position).copied().unwrap_or(Expr::UNKNOWN);
            if node.has(":=") {
                self.b.local(target, node).value(value);
            } else if target.text() != "_" {
                self.b.assign(self.expression(target), value);
            }
        }
    }

    fn variables(&self, spec: Node, declared: Expr) {
        let b = self.b;
        let whole = if spec.parent().nth(1).exists() || spec.parent().is("var_spec_list") {
            spec
        } else {
            spec.parent()
        };
        let define =
            |name| if b.is_at_top() { self.define(Kind::Variable, name, whole) } else { b.local(name, spec) };
        let variables: Vec<Draft> = spec.fields("name").map(define).collect();
        let values = self.spread(self.all(spec.field("value")), variables.len());
        for (position, variable) in variables.into_iter().enumerate() {
            variable.declared(declared).value(values.get(position).copied().unwrap_or(Expr::PLAIN));
        }
    }

    fn type_switch(&self, node: Node) {
        let b = self.b;
        self.statement(node.field("initializer"));
        let (alias, value) = (node.field("alias").first(), self.expression(node.field("value")));
        b.local(alias, node.field("value")).value(value);
        for case in node.children().filter(|it| it.kind().ends_with("_case")) {
            b.block(|| {
                if let [only] = case.fields("type").map(|it| self.expression(it)).collect::<Vec<_>>()[..] {
                    b.narrow(alias.text(), only, case.span());
                }
                self.statements(case.child("statement_list"));
            });
        }
    }
}
