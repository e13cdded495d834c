//! The members that Lombok's annotations write.

use crate::outline::{Builder, Expr, Flags, Kind};
use crate::tree::Node;
use crate::words::{is_among, with_initial};

pub fn is_annotated(declaration: Node, names: &str) -> bool {
    let annotations = declaration.child("modifiers").children();
    annotations.map(|it| it.field("name")).any(|name| is_among(names, name.field("name").or(name).text()))
}

/// Such a class has members and constructors that we do not work out.
pub fn writes_more(class: Node) -> bool {
    is_annotated(
        class,
        "Builder SuperBuilder Data Value AllArgsConstructor RequiredArgsConstructor NoArgsConstructor With Accessors Slf4j Log",
    )
}

pub fn define_accessors(b: &Builder, field: Node, name: &str, declared: Expr) {
    let class = field.parent().parent();
    let asks = |names| is_annotated(field, names) || is_annotated(class, names);
    let define = |prefix: &str| {
        let accessor = format!("{prefix}{}", with_initial(name, true));
        b.define(Kind::Function, b.implied(&accessor), field).flag(Flags::IMPLIED)
    };
    if asks("Getter Data Value") {
        define(if field.field("type").is("boolean_type") { "is" } else { "get" }).declared(declared);
    }
    if asks("Setter Data") {
        define("set").inside(|| _ = b.anonymous(Kind::Parameter, field).declared(declared));
    }
}
