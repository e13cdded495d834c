//! What each version of codegraph can do.

use std::fmt;

/// What a program says its version is, which may be anything.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version(pub String);

impl Version {
    pub const NEWEST_TESTED: &str = "1.6.1";

    pub fn is_newer_than_tested(&self) -> bool {
        let [own, tested] = [&self.0, Self::NEWEST_TESTED].map(|text| semver::Version::parse(text).ok());
        own > tested
    }

    /// Whether it is the oldest version that we test, or later.
    pub fn is_supported(&self) -> bool {
        self.is_at_least(0, 9, 9)
    }

    /// Whether `init` can be told in which folder to build.
    pub fn can_build_a_draft(&self) -> bool {
        self.is_at_least(1, 0, 0)
    }

    /// Whether its server is known not to lose a call that comes right behind the handshake.
    pub fn keeps_a_first_call(&self) -> bool {
        self.is_at_least(1, 4, 1)
    }

    /// Whether an index from `builder` lacks much that this version would find. Before 1.0 none was recorded.
    pub fn outdates(&self, builder: Option<&Self>) -> bool {
        match builder.map(|builder| semver::Version::parse(&builder.0)) {
            Some(Ok(builder)) => self.is_at_least(builder.major, builder.minor.saturating_add(1), 0),
            Some(Err(_)) => false,
            None => self.is_at_least(1, 0, 0),
        }
    }

    /// A pre-release counts as the release that it leads to.
    fn is_at_least(&self, major: u64, minor: u64, patch: u64) -> bool {
        semver::Version::parse(&self.0)
            .is_ok_and(|own| (own.major, own.minor, own.patch) >= (major, minor, patch))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&text::one_line(&self.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_compare_by_number_and_other_text_is_none() {
        for (text, expected) in
            [("1.4.0", false), ("1.4.1-beta.2", true), ("1.10.0", true), ("GNU 9.1", false)]
        {
            assert_eq!(Version(text.into()).keeps_a_first_call(), expected, "{text}");
        }
    }
}
