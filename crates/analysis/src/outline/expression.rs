use super::ids::{DefinitionId, Expr, List, ScopeId};
use crate::span::Span;

/// Which definitions a name can mean, where a language keeps several sorts apart.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Space {
    Any,
    Type,
    Value,
    Field,
    Method,
    Macro,
    /// The name of a class, and no alias of it.
    Tag,
}

/// Types are expressions too: a type's name stands for the type, and [`Form::Instance`] for a value of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Unknown,
    /// A null, which has no members and says nothing of a variable's type.
    Nothing,
    /// A number, a string or the like.
    Plain,
    Name(Space),
    /// The span is that of the member's name.
    Member(Expr, Space),
    /// The name of a keyword argument of a call.
    Label(Expr),
    /// A parameter that a framework fills from the definition of the same name.
    Injected,
    /// The span is the module's name as its language's `import` takes it.
    Module,
    This,
    Super,
    OwnType,
    Defined(DefinitionId),
    Call(Expr, List),
    New(Expr, List),
    /// An argument: its label and its value.
    Keyword(Expr, Expr),
    /// An unknown number of arguments.
    Spread(Expr),
    /// A generic with its type arguments.
    Apply(Expr, List),
    Instance(Expr),
    TypeOf(Expr),
    Either(List),
    Tuple(List),
    /// Any container of one type of item: an array, a set, an iterator, an optional.
    List(List),
    Map(Expr, Expr),
    Promise(Expr),
    /// What a loop over it gives.
    Element(Expr),
    Key(Expr),
    Index(Expr),
    Part(Expr, u32),
    Await(Expr),
    /// What a block that holds it open is given.
    Entered(Expr),
    /// What a smart pointer points to; any other value itself.
    Pointee(Expr),
    /// What the place of an expression asks for.
    Expected(Expr),
    /// What a function literal's caller passes at a position.
    Given(Expr, u32),
}

/// What is done with an expression.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Other,
    Discarded,
    Callee(Expr),
    Argument(Expr, u32),
    /// The value of the target.
    Assigned(Expr),
    Initial(DefinitionId),
    Returned(DefinitionId),
    /// Stated to be of the type.
    Typed(Expr),
    Item(Expr),
    /// One of the values that the outer expression may have.
    Branch(Expr),
    Receiver(Expr),
    Awaited,
    /// Split among so many targets.
    Unpacked(u32),
    Written,
    /// A key of a literal that builds an object.
    Key,
    Base(DefinitionId),
    Imported,
}

#[derive(Clone, Copy, Debug)]
pub struct Expression {
    pub form: Form,
    pub span: Span,
    pub scope: ScopeId,
    pub place: Place,
}

/// A literal or a pattern that must name every required field of its type.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    pub span: Span,
    /// A value of the type.
    pub shape: Expr,
    pub keys: List,
}
