#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    /// TypeScript and JavaScript.
    Script,
    Python,
    Go,
    Rust,
    Java,
}

impl Language {
    pub fn of(path: &str) -> Option<Self> {
        Some(match path.rsplit_once('.')?.1 {
            "ts" | "tsx" | "mts" | "cts" | "js" | "jsx" | "mjs" | "cjs" => Self::Script,
            "py" | "pyi" => Self::Python,
            "go" => Self::Go,
            "rs" => Self::Rust,
            "java" => Self::Java,
            _ => return None,
        })
    }

    /// Whether a field and a method of one type may have the same name.
    pub fn keeps_fields_apart(self) -> bool {
        matches!(self, Self::Rust | Self::Java)
    }

    /// Whether the language's own types have a method of this name, so that a call may well be theirs.
    pub fn has_builtin_method(self, name: &str) -> bool {
        const SHARED: &str = "add append call clear clone close compare contains copy count create delete equals \
            error exec execute filter find first flush format get has index init insert items iter join keys last \
            len length load lock log map match max merge min name new next open parse path pop push put read remove \
            replace reset resolve reverse run seek send set size sort split start status stop string test text type \
            unlock update value values wait write";
        let own = match self {
            Self::Script => {
                "abort addEventListener apply assign at bind catch concat emit end endsWith entries every fill \
                 finally findIndex flat flatMap forEach from includes indexOf json now of off on once pipe reduce \
                 reject shift slice some splice startsWith then toJSON toLowerCase toString toUpperCase trim valueOf"
            }
            Self::Python => {
                "decode discard encode endswith exists extend fileno getvalue group isatty lower readable readline \
                 readlines search seekable setdefault startswith strip tell upper writable writelines"
            }
            Self::Go => {
                "bytes deadline done err header less printf servehttp swap unwrap writeheader writestring"
            }
            Self::Rust => {
                "and_then as_bytes as_mut as_ptr as_ref as_slice as_str borrow capacity chain chars cmp collect \
                 contains_key default drain ends_with entry eq extend finish fmt fold from get_mut hash into \
                 into_inner into_iter is_empty is_none is_some iter_mut kind ok peek position push_str reserve \
                 retain size_hint skip starts_with take to_owned to_string trim truncate unwrap write_all write_str"
            }
            Self::Java => {
                "accept addAll apply build compareTo containsKey forEach getClass getKey getMessage getName getValue \
                 hashCode hasNext isEmpty iterator of stream toArray toString valueOf"
            }
        };
        SHARED.split(' ').chain(own.split(' ')).any(|known| known.eq_ignore_ascii_case(name))
    }
}

/// Whether a test runner would take the file, going by its name.
pub fn is_test(path: &str) -> bool {
    // This is asked of every file of a project.
    if !path.contains("est") && !path.contains("spec") && !path.ends_with("IT.java") {
        return false;
    }
    let mut parts = path.rsplit('/');
    let name = parts.next().unwrap_or_default();
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let folders = || parts.clone();
    let is_helper = || {
        let helpers = "fixtures __fixtures__ __mocks__ helpers helper support utils util common setup mod";
        folders().take(1).chain([stem]).any(|part| helpers.split(' ').any(|helper| helper == part))
    };
    match Language::of(path) {
        Some(Language::Script) => {
            [".test", ".spec", "-test", "_test", "-spec"].iter().any(|ending| stem.ends_with(ending))
                || (folders().any(|folder| matches!(folder, "__tests__" | "test"))
                    && !is_helper()
                    && !stem.ends_with(".d"))
        }
        Some(Language::Python) => stem.starts_with("test_") || stem.ends_with("_test") || stem == "tests",
        Some(Language::Go) => stem.ends_with("_test"),
        Some(Language::Rust) => {
            matches!(stem, "tests" | "test")
                || stem.ends_with("_tests")
                || (folders().any(|folder| folder == "tests") && !is_helper())
        }
        Some(Language::Java) => {
            ["Test", "Tests", "TestCase", "IT"].iter().any(|ending| stem.ends_with(ending))
                || (stem.starts_with("Test") && folders().any(|folder| folder == "test"))
        }
        None => false,
    }
}
