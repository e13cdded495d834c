use super::reader::Reader;
use crate::outline::{Flags, Form, Kind, ScopeId, Space};
use crate::tree::Node;

impl Reader<'_> {
    pub fn directive(&self, node: Node) {
        let b = self.b;
        match node.kind() {
            "preproc_include" => {
                let path = node.field("path");
                b.inert(path);
                b.add(Form::Module, b.span_of(path.text().trim_matches(['"', '<', '>'])));
            }
            "preproc_def" | "preproc_function_def" => self.macro_definition(node),
            "preproc_call" if node.field("directive").text().ends_with("undef") => {
                b.name(b.span_of(node.field("argument").text().trim()), Space::Any);
            }
            _ => self.statements(node),
        }
    }

    /// A body that is not well-formed code by itself stays unread.
    fn macro_definition(&self, node: Node) {
        let b = self.b;
        let (parameters, body) = (node.field("parameters"), node.field("value"));
        let definition = b.in_scope(ScopeId::FILE, || {
            b.define(Kind::Macro, node.field("name"), b.span_of(node.text().trim_end()))
        });
        definition.flag_if(!b.extension.starts_with(['h', 'i']), Flags::PRIVATE);
        if parameters.exists() {
            definition.kind(Kind::Function);
        }
        definition.function(|| {
            for parameter in parameters.tokens().filter(|it| it.is("identifier") || it.is("...")) {
                b.define(Kind::Parameter, parameter, parameter).flag_if(parameter.is("..."), Flags::REST);
            }
            let has_names = body
                .text()
                .trim_start_matches(|it: char| it.is_ascii_digit())
                .contains(|it: char| it.is_alphabetic())
                && !body.text().contains("##");
            let Some(tree) =
                has_names.then(|| b.parse_between(self.grammar, "void _(){", body.span(), "\n;}")).flatten()
            else {
                return;
            };
            b.accept(&tree);
            let statements = tree.root().first().field("body");
            match statements.first() {
                only if only.is("expression_statement") && !statements.nth(1).exists() => {
                    b.returned(self.expression(only.first()))
                }
                only if only.is("declaration") => {}
                _ => self.statements(statements),
            }
        });
    }
}
