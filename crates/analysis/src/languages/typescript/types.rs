use oxc_ast::ast::{
    self, Expression, TSImportTypeQualifier, TSLiteral, TSTupleElement, TSType, TSTypeName,
    TSTypeOperatorOperator, TSTypePredicateName, TSTypeQueryExprName,
};

use super::functions::Function;
use super::reader::Reader;
use crate::outline::{Expr, Form, Kind, Space};

impl Reader<'_> {
    pub fn applied(&self, generic: Expr, arguments: Option<&ast::TSTypeParameterInstantiation>) -> Expr {
        arguments.map_or(generic, |list| self.b.apply(generic, self.types(&list.params)))
    }

    fn types(&self, list: &[TSType]) -> Vec<Expr> {
        list.iter().map(|it| self.type_of(it)).collect()
    }

    pub fn annotation(&self, node: Option<&ast::TSTypeAnnotation>) -> Expr {
        node.map_or(Expr::NONE, |it| self.type_of(&it.type_annotation))
    }

    pub fn type_of(&self, node: &TSType) -> Expr {
        self.nested(|| self.read_type(node))
    }

    fn read_type(&self, node: &TSType) -> Expr {
        let (b, span) = (self.b, self.span(node));
        let function = |head| self.method(b.anonymous(Kind::Function, span), &head).expr();
        match node {
            TSType::TSTypeReference(it) => {
                self.applied(self.type_name(&it.type_name), it.type_arguments.as_deref())
            }
            TSType::TSImportType(it) => self.imported_type(it, Space::Type),
            TSType::TSAnyKeyword(_)
            | TSType::TSUnknownKeyword(_)
            | TSType::TSObjectKeyword(_)
            | TSType::TSIntrinsicKeyword(_)
            | TSType::JSDocUnknownType(_) => Expr::UNKNOWN,
            TSType::TSVoidKeyword(_)
            | TSType::TSNeverKeyword(_)
            | TSType::TSNullKeyword(_)
            | TSType::TSUndefinedKeyword(_) => Expr::NOTHING,
            TSType::TSBigIntKeyword(_)
            | TSType::TSBooleanKeyword(_)
            | TSType::TSNumberKeyword(_)
            | TSType::TSStringKeyword(_)
            | TSType::TSSymbolKeyword(_) => Expr::PLAIN,
            TSType::TSLiteralType(it) => match &it.literal {
                TSLiteral::StringLiteral(_) => b.string(span),
                TSLiteral::TemplateLiteral(it) => self.template(it),
                _ => Expr::PLAIN,
            },
            TSType::TSTemplateLiteralType(it) => {
                it.quasis.iter().for_each(|it| _ = b.string(self.span(it)));
                self.types(&it.types);
                Expr::PLAIN
            }
            TSType::TSThisType(_) => self.this(Form::OwnType),
            TSType::TSUnionType(it) => b.either(self.types(&it.types)),
            TSType::TSIntersectionType(it) => {
                b.anonymous(Kind::Interface, span).bases(self.types(&it.types)).expr()
            }
            TSType::TSTypeLiteral(it) => {
                b.anonymous(Kind::Interface, span).inside(|| self.signatures(&it.members)).expr()
            }
            TSType::TSMappedType(it) => {
                b.anonymous(Kind::Interface, span).inside(|| self.mapped_members(it)).expr()
            }
            TSType::TSArrayType(it) => b.list_of([self.type_of(&it.element_type)]),
            TSType::TSTupleType(it) => self.tuple(&it.element_types),
            TSType::TSNamedTupleMember(it) => {
                b.inert(self.span(&it.label));
                self.tuple_part(&it.element_type)
            }
            TSType::TSFunctionType(it) => {
                let (generics, this) = (it.type_parameters.as_deref(), it.this_param.as_deref());
                function(Function::signature(it.span, generics, this, &it.params, Some(&it.return_type)))
            }
            TSType::TSConstructorType(it) => {
                let generics = it.type_parameters.as_deref();
                function(Function::signature(it.span, generics, None, &it.params, Some(&it.return_type)))
            }
            TSType::TSTypeQuery(it) => {
                let value = match &it.expr_name {
                    TSTypeQueryExprName::TSImportType(it) => self.imported_type(it, Space::Any),
                    name => self.entity(name.to_ts_type_name(), Space::Value),
                };
                b.derive(Form::TypeOf(self.applied(value, it.type_arguments.as_deref())))
            }
            TSType::TSIndexedAccessType(it) => self.type_of_member(it),
            TSType::TSConditionalType(it) => b.block(|| {
                let outer = self.inference_scope.replace(b.present_scope());
                for part in [&it.check_type, &it.extends_type, &it.true_type, &it.false_type] {
                    self.type_of(part);
                }
                self.inference_scope.set(outer);
                Expr::UNKNOWN
            }),
            TSType::TSInferType(it) => {
                b.in_scope(self.inference_scope.get(), || self.type_parameter(&it.type_parameter).expr())
            }
            TSType::TSTypeOperatorType(it) => {
                let operand = self.type_of(&it.type_annotation);
                if it.operator == TSTypeOperatorOperator::Readonly { operand } else { Expr::PLAIN }
            }
            TSType::TSTypePredicate(it) => {
                if let TSTypePredicateName::Identifier(name) = &it.parameter_name {
                    b.name(self.span(&**name), Space::Value);
                }
                self.annotation(it.type_annotation.as_deref());
                Expr::PLAIN
            }
            TSType::TSParenthesizedType(it) => self.type_of(&it.type_annotation),
            TSType::JSDocNullableType(it) => self.type_of(&it.type_annotation),
            TSType::JSDocNonNullableType(it) => self.type_of(&it.type_annotation),
        }
    }

    pub fn type_name(&self, name: &TSTypeName) -> Expr {
        self.entity(name, Space::Type)
    }

    /// A name or a dotted one, whose last part is in `space`.
    pub fn entity(&self, name: &TSTypeName, space: Space) -> Expr {
        match name {
            TSTypeName::IdentifierReference(it) => self.b.name(self.span(&**it), space),
            TSTypeName::QualifiedName(it) => {
                self.qualified(it, if space == Space::Type { space } else { Space::Any })
            }
            TSTypeName::ThisExpression(_) => self.this(Form::This),
        }
    }

    pub fn qualified(&self, name: &ast::TSQualifiedName, space: Space) -> Expr {
        self.b.member(self.nested(|| self.entity(&name.left, Space::Any)), self.span(&name.right), space)
    }

    /// The parser gives the base of an interface as an expression.
    pub fn extended_type(&self, base: &ast::TSInterfaceHeritage) -> Expr {
        let named = match &base.expression {
            Expression::Identifier(name) => self.b.name(self.span(&**name), Space::Type),
            Expression::StaticMemberExpression(it) => {
                let owner = match &it.object {
                    Expression::Identifier(name) => self.b.name(self.span(&**name), Space::Any),
                    dotted => self.expression(dotted),
                };
                self.b.member(owner, self.span(&it.property), Space::Type)
            }
            other => self.expression(other),
        };
        self.applied(named, base.type_arguments.as_deref())
    }

    /// `import("module").Name`.
    fn imported_type(&self, node: &ast::TSImportType, space: Space) -> Expr {
        let module = self.module(&node.source);
        let named = node.qualifier.as_ref().map_or(module, |it| self.in_module(module, it, space));
        self.applied(named, node.type_arguments.as_deref())
    }

    fn in_module(&self, module: Expr, name: &TSImportTypeQualifier, space: Space) -> Expr {
        match name {
            TSImportTypeQualifier::Identifier(it) => self.b.member(module, self.span(&**it), space),
            TSImportTypeQualifier::QualifiedName(it) => self.b.member(
                self.nested(|| self.in_module(module, &it.left, Space::Any)),
                self.span(&it.right),
                space,
            ),
        }
    }

    /// `Owner["name"]`.
    fn type_of_member(&self, node: &ast::TSIndexedAccessType) -> Expr {
        let b = self.b;
        let object = b.instance(self.type_of(&node.object_type));
        b.derive(Form::TypeOf(match &node.index_type {
            TSType::TSLiteralType(key) if matches!(key.literal, TSLiteral::StringLiteral(_)) => {
                b.member(object, self.unquoted(&**key), Space::Any)
            }
            index => {
                self.type_of(index);
                b.derive(Form::Index(object))
            }
        }))
    }

    fn tuple(&self, parts: &[TSTupleElement]) -> Expr {
        let read: Vec<_> = parts.iter().map(|it| self.tuple_part(it)).collect();
        let is_open = parts.iter().any(|it| matches!(it, TSTupleElement::TSRestType(_)));
        if is_open { self.b.list_of([Expr::UNKNOWN]) } else { self.b.tuple(read) }
    }

    fn tuple_part(&self, part: &TSTupleElement) -> Expr {
        self.type_of(match part {
            TSTupleElement::TSOptionalType(it) => &it.type_annotation,
            TSTupleElement::TSRestType(it) => &it.type_annotation,
            _ => part.to_ts_type(),
        })
    }
}
