//! A symbol's name, as people and models write it.

use crate::layout::file_name;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    pub owner: Option<String>,
    pub name: String,
    /// A file or a folder, or the end of its path.
    pub path: Option<String>,
    /// All of it, in case it names a file or a module and no symbol.
    pub module: Option<String>,
}

const MAX_CHARACTERS: usize = 1000;

impl Query {
    /// `name`, `Owner.name` or `path#name`, or as some language has it: `a::Owner::name()`, `(*Owner).name`.
    pub fn parse(symbol: &str) -> Option<Self> {
        let written = symbol.trim_matches(['`', '"', '\'', ' ']).trim_end_matches("()");
        let ends_a_file = |(at, _): &(usize, &str)| {
            written[..*at].contains(['.', '/'])
                && !written[..*at].ends_with('.')
                && !written[*at..].contains('/')
        };
        let (path, written) = written
            .match_indices('#')
            .find(ends_a_file)
            .map_or((None, written), |(at, _)| (Some(&written[..at]), &written[at + 1..]));
        let module = path.is_none().then(|| written.to_owned());
        let written = written.replace("::", ".").replace("->", ".").replace(".prototype.", ".");
        let mut parts = written.rsplit('.');
        let name = parts.next().unwrap_or_default();
        let (owner, name) = name
            .split_once('#')
            .filter(|(owner, _)| !owner.is_empty())
            .map_or((parts.next(), name), |(owner, name)| (Some(owner), name));
        let owner = owner.and_then(|it| it.trim_matches(['(', '*', ')']).split(['<', '[']).next());
        let is_name = |text: &str| {
            !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || "_$#!?-~".contains(it))
        };
        (is_name(name) && !written.contains(char::is_whitespace) && symbol.chars().count() <= MAX_CHARACTERS)
            .then(|| Self {
                owner: owner.filter(|it| !it.is_empty()).map(String::from),
                name: name.into(),
                path: path.map(String::from),
                module,
            })
    }

    /// A symbol as [`Self::parse`] takes it, or a file's path.
    pub fn of_symbol_or_file(written: &str) -> Option<Self> {
        let path = written.trim_matches(['`', '"', '\'', ' ']).trim_start_matches('@').replace('\\', "/");
        let name = file_name(path.trim_end_matches('/'));
        let is_path = path.contains('/') && !name.is_empty() && !name.contains('#');
        let of_file = || Self { name: name.into(), module: Some(path.clone()), ..Self::default() };
        if is_path { Some(of_file()) } else { Self::parse(written) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn a_member_may_be_written_in_any_languages_way(
            owner in "[A-Z][a-z中]{0,8}", mark in "\\.|::|#|->|\\.prototype\\.|<T>::", name in "[a-z_$][a-z0-9]{0,8}",
            call in "|\\(\\)", quote in "|`", file in prop::option::of("[a-z]{1,4}#?/[a-z]{1,4}\\.ts"),
        ) {
            let start = file.as_ref().map_or(String::new(), |file| format!("{file}#"));
            let query = Query::parse(&format!("{quote}{start}{owner}{mark}{name}{call}{quote}"));
            prop_assert_eq!(query.map(|it| (it.owner, it.name, it.path)), Some((Some(owner), name.clone(), file)));
            prop_assert_eq!(Query::parse(&format!("who calls {name}")), None);
        }
    }
}
