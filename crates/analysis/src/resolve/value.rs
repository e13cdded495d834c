use std::rc::Rc;

use crate::language::Rule;
use crate::layout::FileId;
use crate::outline::{DefinitionId, ScopeId};

/// A wider union says too little to be worth following.
const MAX_BRANCHES: usize = 48;
/// Recursive generics would grow for ever.
const MAX_NESTING: usize = 8;
/// Each line of code can double a type's size.
const MAX_PARTS: usize = 2000;

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Symbol {
    pub file: FileId,
    pub id: DefinitionId,
}

impl Symbol {
    pub fn beside(self, id: DefinitionId) -> Self {
        Self { id, ..self }
    }
}

/// What type parameters stand for. A class stands for the object on which its method is called.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bindings(Option<Rc<[(Symbol, Value)]>>);

impl Bindings {
    pub fn pairs(&self) -> &[(Symbol, Value)] {
        self.0.as_deref().unwrap_or_default()
    }

    pub fn get(&self, parameter: Symbol) -> Option<&Value> {
        self.pairs().iter().find(|pair| pair.0 == parameter).map(|pair| &pair.1)
    }

    /// What is bound already stays.
    pub fn and(&self, more: impl IntoIterator<Item = (Symbol, Value)>) -> Self {
        let mut pairs = self.pairs().to_vec();
        for pair in more {
            if pairs.iter().all(|known| known.0 != pair.0) {
                pairs.push(pair);
            }
        }
        Self((!pairs.is_empty()).then(|| pairs.into()))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Unknown,
    /// From an import that could not be followed.
    Lost,
    Nothing,
    Plain,
    /// An object of a library's type.
    Foreign,
    /// A library's module, type or function, by the last two parts of its name.
    Outside(Rc<(String, String)>),
    Module(FileId, ScopeId),
    Folder(Rc<str>),
    /// A namespace that many files may add to, by its dotted name.
    Package(Rc<str>),
    /// The type of the value inside.
    Type(Rc<Value>),
    Instance(Symbol, Bindings),
    /// A value of a type parameter or, for a class, the object of its method.
    Parameter(Symbol),
    Function(Callable),
    /// A library's function type: its parameters, then its result.
    Callback(Rc<[Value]>),
    /// A library's method on the value.
    Method(Rc<Value>, Rule),
    List(Rc<Value>),
    Map(Rc<(Value, Value)>),
    Promise(Rc<Value>),
    Tuple(Rc<[Value]>),
    Either(Rc<[Value]>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Callable {
    pub symbol: Symbol,
    pub bindings: Bindings,
    /// Reached through an object, which fills the receiver.
    pub is_bound: bool,
}

impl Callable {
    pub fn new(symbol: Symbol, is_bound: bool) -> Self {
        Self { symbol, bindings: Bindings::default(), is_bound }
    }
}

impl Value {
    pub fn outside(owner: &str, name: &str) -> Self {
        Self::Outside(Rc::new((owner.into(), name.into())))
    }

    pub fn list(item: Self) -> Self {
        Self::List(item.into())
    }

    pub fn map(key: Self, item: Self) -> Self {
        Self::Map(Rc::new((key, item)))
    }

    pub fn object(class: Symbol) -> Self {
        Self::Instance(class, Bindings::default())
    }

    pub fn into_type(self) -> Self {
        match self {
            Self::Unknown | Self::Lost => self,
            _ => Self::Type(self.into()),
        }
    }

    pub fn either(values: impl IntoIterator<Item = Self>) -> Self {
        let mut branches: Vec<Self> = Vec::new();
        for value in values {
            for branch in value.branches() {
                let branch = if branches.len() < MAX_BRANCHES { branch } else { &Self::Unknown };
                if *branch != Self::Nothing && !branches.contains(branch) {
                    branches.push(branch.clone());
                }
            }
        }
        match branches.len() {
            0 => Self::Nothing,
            1 => branches.remove(0),
            _ => Self::Either(branches.into()),
        }
    }

    pub fn branches(&self) -> &[Self] {
        match self {
            Self::Either(branches) => branches,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn each(&self, change: impl FnMut(&Self) -> Self) -> Self {
        Self::either(self.branches().iter().map(change))
    }

    /// For where a null would only mean that the real value was not seen.
    pub fn or_unknown(self) -> Self {
        if self == Self::Nothing { Self::Unknown } else { self }
    }

    /// A string, a number or a container, whose members the language fixes.
    pub fn is_builtin(&self) -> bool {
        matches!(self, Self::Plain | Self::List(_) | Self::Map(_) | Self::Tuple(_) | Self::Promise(_))
    }

    /// Whether nothing of the project's can be in it.
    pub fn is_foreign(&self) -> bool {
        match self {
            Self::Nothing | Self::Plain | Self::Foreign | Self::Outside(_) | Self::Package(_) => true,
            Self::Type(inner) | Self::List(inner) | Self::Promise(inner) => inner.is_foreign(),
            Self::Map(entry) => entry.0.is_foreign() && entry.1.is_foreign(),
            Self::Tuple(parts) | Self::Either(parts) => parts.iter().all(Self::is_foreign),
            _ => false,
        }
    }

    pub fn within_bounds(self) -> Self {
        if self.room_left(MAX_PARTS).is_some() { self } else { Self::Unknown }
    }

    fn room_left(&self, room: usize) -> Option<usize> {
        let room = room.checked_sub(1)?;
        match self {
            Self::Instance(_, bindings) | Self::Function(Callable { bindings, .. }) => {
                bindings.pairs().iter().try_fold(room, |room, pair| pair.1.room_left(room))
            }
            Self::Type(inner) | Self::List(inner) | Self::Promise(inner) | Self::Method(inner, _) => {
                inner.room_left(room)
            }
            Self::Map(entry) => entry.1.room_left(entry.0.room_left(room)?),
            Self::Tuple(parts) | Self::Either(parts) | Self::Callback(parts) => {
                parts.iter().try_fold(room, |room, part| part.room_left(room))
            }
            _ => Some(room),
        }
    }

    pub fn substitute(&self, bindings: &Bindings) -> Self {
        if bindings.pairs().is_empty() { self.clone() } else { self.rebuild(bindings, 0) }
    }

    fn rebuild(&self, bindings: &Bindings, depth: usize) -> Self {
        let inner = |value: &Self| value.rebuild(bindings, depth + 1);
        let within =
            |own: &Bindings| Bindings::default().and(own.pairs().iter().map(|it| (it.0, inner(&it.1))));
        match self {
            _ if depth > MAX_NESTING => Self::Unknown,
            Self::Parameter(symbol) => bindings.get(*symbol).unwrap_or(self).clone(),
            Self::Instance(class, own) => Self::Instance(*class, within(own)),
            Self::Function(function) => {
                let bindings = within(&function.bindings).and(bindings.pairs().iter().cloned());
                Self::Function(Callable { bindings, ..function.clone() })
            }
            Self::Type(value) => inner(value).into_type(),
            Self::List(item) => Self::list(inner(item)),
            Self::Promise(item) => Self::Promise(inner(item).into()),
            Self::Map(entry) => Self::map(inner(&entry.0), inner(&entry.1)),
            Self::Tuple(parts) => Self::Tuple(parts.iter().map(inner).collect()),
            Self::Callback(parts) => Self::Callback(parts.iter().map(inner).collect()),
            Self::Either(branches) => Self::either(branches.iter().map(inner)),
            _ => self.clone(),
        }
    }

    pub fn has_parameter(&self, is_wanted: &dyn Fn(Symbol) -> bool) -> bool {
        let has = |value: &Self| value.has_parameter(is_wanted);
        match self {
            Self::Parameter(symbol) => is_wanted(*symbol),
            Self::Instance(_, bindings) => bindings.pairs().iter().any(|pair| has(&pair.1)),
            Self::Type(inner) | Self::List(inner) | Self::Promise(inner) => has(inner),
            Self::Map(entry) => has(&entry.0) || has(&entry.1),
            Self::Tuple(parts) | Self::Either(parts) | Self::Callback(parts) => parts.iter().any(has),
            _ => false,
        }
    }

    pub fn awaited(&self) -> Self {
        self.each(|value| match value {
            Self::Promise(inner) => (**inner).clone(),
            Self::Foreign => Self::Unknown,
            _ => value.clone(),
        })
    }

    /// A value of this type.
    pub fn instance(&self) -> Self {
        self.each(|value| match value {
            Self::Type(inner) => (**inner).clone(),
            Self::Outside(_) | Self::Package(_) => Self::Foreign,
            Self::List(item) => Self::list(item.instance()),
            Self::Promise(item) => Self::Promise(item.instance().into()),
            Self::Map(entry) => Self::map(entry.0.instance(), entry.1.instance()),
            Self::Tuple(parts) => Self::Tuple(parts.iter().map(Self::instance).collect()),
            _ => value.clone(),
        })
    }
}
