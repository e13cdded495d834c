//! What builds objects: literals, JSX, and assignments to members.

use super::reader::{Reader, is_function, key_of};
use crate::outline::{Expr, Flags, Form, Kind, Place, Space};
use crate::tree::Node;

impl Reader<'_> {
    /// The plain names in a module's exported object are its exports.
    pub fn object(&self, node: Node, is_exported: bool) -> Expr {
        let b = self.b;
        let object = b.anonymous(Kind::Object, node);
        let literal = object.expr();
        let shape = b.derive(Form::Expected(literal));
        let (mut keys, mut bases) = (Vec::new(), Vec::new());
        let mut is_open = false;
        object.inside(|| {
            for part in node.children() {
                let (key, value) =
                    (part.field("key").or(part.field("name")).or(part), part.field("value").or(part));
                if part.is("spread_element") || part.is("ERROR") {
                    is_open = true;
                    bases.insert(0, self.expression(part.first()));
                    continue;
                }
                if key_of(key).is_empty() {
                    is_open = true;
                    bases.push(self.ignored(key).or(Expr::UNKNOWN));
                }
                let member = b.define(Kind::Field, key_of(key), part);
                let read = if part.is("method_definition") || is_function(value) {
                    member
                        .kind(Kind::Function)
                        .flag_if(part.has("get"), Flags::GETTER)
                        .flag_if(part.has("set"), Flags::SETTER);
                    let this = if value.is("arrow_function") { self.this.get() } else { Some(object) };
                    self.with_this(this, || self.method(member, value)).get().literal
                } else {
                    let read = self.expression(value);
                    let is_alias = is_exported && matches!(b.form(read), Form::Name(_) | Form::Module);
                    member
                        .kind(if is_alias { Kind::Alias } else { Kind::Field })
                        .declared(self.documented_type(part))
                        .value(read);
                    read
                };
                if !key_of(key).is_empty() {
                    keys.push(b.key(shape, key_of(key), Space::Any, read));
                }
            }
        });
        object.bases(bases.into_iter().map(|base| b.instance(b.derive(Form::TypeOf(base)))).chain([shape]));
        // A cast asks for no field.
        if !is_open && !node.parent().is("as_expression") {
            b.record(node, shape, keys);
        }
        literal
    }

    pub fn element(&self, node: Node) -> Expr {
        let b = self.b;
        let tag = node.field("open_tag").or(node);
        let name = tag.field("name");
        let is_component =
            name.is("member_expression") || name.text().starts_with(|it: char| !it.is_lowercase());
        // Spread, because a component is called the same way whatever its parameters.
        let props = b.derive(Form::Spread(Expr::UNKNOWN));
        let shape = b.derive(Form::Expected(props));
        let mut keys = Vec::new();
        for attribute in tag.fields("attribute") {
            match (attribute.kind(), attribute.first(), attribute.nth(1)) {
                ("jsx_attribute", key, value) if is_component => {
                    keys.push(b.key(shape, key, Space::Any, self.expression(value)))
                }
                ("jsx_attribute", key, value) => _ = (b.inert(key), self.expression(value)),
                _ => _ = self.expression(attribute),
            }
        }
        let content = node.children().filter(|it| node.is("jsx_element") && it.role().is_empty());
        if !content.map(|it| self.expression(it)).collect::<Vec<_>>().is_empty() {
            keys.push(b.key(shape, b.implied("children"), Space::Any, Expr::NONE));
        }
        let closing = node.field("close_tag").field("name");
        if !is_component {
            b.inert(name);
            return b.inert(closing);
        }
        b.call(tag, self.applied(self.expression(name), tag), [props]);
        self.expression(closing);
        if !tag.has("jsx_expression") {
            b.record(tag, shape, keys);
        }
        Expr::PLAIN
    }

    pub fn assignment(&self, node: Node) -> Expr {
        let b = self.b;
        if let Some(value) = self.assigned_export(node) {
            return value;
        }
        let (left, right) = (node.field("left"), node.field("right"));
        let (object, name) = (left.field("object"), left.field("property"));
        let is_prototype = object.field("property").text() == "prototype";
        let is_at_top = node.parent().parent().is("program");
        let holder = match object.kind() {
            _ if !left.is("member_expression") => None,
            "this" => self.this.get().filter(|_| !self.is_typed),
            _ if is_prototype || (object.is("identifier") && is_at_top) => {
                Some(b.anonymous(Kind::Extension, node))
            }
            _ => None,
        };
        let Some(holder) = holder else {
            let value = self.expression(right);
            self.assign(left, value);
            return value;
        };
        if !object.is("this") {
            holder.declared(self.expression(if is_prototype { object.field("object") } else { object }));
        }
        if name.text() == "prototype" {
            let value = self.expression(right);
            b.in_scope(holder.scope(), || holder.bases([value]));
            return value;
        }
        let member = b
            .in_scope(holder.scope(), || b.define(Kind::Field, name, node))
            .flag(Flags::ASSIGNED | Flags::UNBOUND);
        let value = if is_function(right) && !object.is("this") {
            let this = if right.is("arrow_function") { self.this.get() } else { Some(holder) };
            b.inert(right.field("name"));
            self.with_this(this, || self.method(member.kind(Kind::Function), right)).get().literal
        } else {
            member.declared(self.documented_type(node)).value(self.expression(right)).get().value
        };
        let owner = b.in_scope(holder.scope(), || b.derive(Form::This));
        b.place(value, Place::Assigned(b.place(b.member(owner, name, Space::Any), Place::Written)))
    }
}
