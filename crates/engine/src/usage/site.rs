//! One place where a name is used.

use syntax::{Arguments, Language, Signature, Source, is_test};

use super::meaning::Symbol;
use super::sources::File;

/// Characters of a line that are kept on either side of the name.
pub const LINE_REACH: usize = 90;
/// A call may hold a whole suite of tests.
const MOST_TOKENS_OF_A_CALL: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// An import or a re-export.
    Import,
    /// With its tokens, which tell whether it has been edited.
    Call(Arguments, String),
    Override(Option<Signature>),
    /// A use of a method that overrides it.
    OfOverride,
    /// A function that is handed to another.
    Argument,
    Mention,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// The imports and types on disk lead to the symbol, or a sure edge of the graph does.
    Sure,
    /// The receiver's type is unknown, but other signs point to the symbol.
    Likely,
    ByName,
}

#[derive(Clone, Debug)]
pub struct Site {
    /// Which of the search's targets it uses, or could.
    pub target: Option<usize>,
    pub certainty: Certainty,
    /// The name still means something here.
    pub is_defined: bool,
    pub role: Role,
    pub path: String,
    pub line: u32,
    /// The token's position, in a language whose syntax we read.
    pub at: usize,
    pub text: String,
    /// The function or type around it.
    pub within: Option<String>,
    /// In a test file, or among a Rust file's own tests.
    pub is_in_test: bool,
}

impl Site {
    /// A match by name, of `symbol` if any is in question.
    pub(super) fn at(file: &File, at: usize, symbol: Option<&Symbol>) -> Self {
        let (source, tokens) = (&file.source, &file.source.tokens);
        let within =
            source.around(at).find(|outer| outer.at != at && (outer.is_callable() || outer.is_type()));
        let inline_tests =
            (source.language() == Language::Rust).then(|| Source::inline_tests(&tokens.text)).flatten();
        Self {
            target: None,
            certainty: Certainty::ByName,
            is_defined: false,
            role: Role::at(source, at, symbol),
            path: file.path.clone(),
            line: tokens.line(at),
            at,
            text: tokens.line_around(at, LINE_REACH).into(),
            within: within.map(|outer| outer.full_name()),
            is_in_test: is_test(&file.path) || inline_tests.is_some_and(|start| tokens.offset(at) > start),
        }
    }
}

impl Role {
    fn at(source: &Source, at: usize, symbol: Option<&Symbol>) -> Self {
        let tokens = &source.tokens;
        if let Some(definition) = source.defined_at(at) {
            Self::Override(Signature::of(tokens, definition))
        } else if source.is_in_import(at) {
            Self::Import
        } else if let Some((mut arguments, end)) = Arguments::after(tokens, at) {
            if symbol
                .is_some_and(|symbol| symbol.source().is_handed_receiver(symbol.definition(), tokens, at))
            {
                arguments.positional = arguments.positional.saturating_sub(1);
            }
            Self::Call(arguments, tokens.joined(at..end.min(at + MOST_TOKENS_OF_A_CALL)))
        } else if matches!(tokens.after(at), "," | ")") && source.is_in_arguments(at) {
            Self::Argument
        } else {
            Self::Mention
        }
    }
}
