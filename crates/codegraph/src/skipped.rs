//! Folders that hold no code of the project's own.

use std::ffi::OsStr;

const DEPENDENCIES_AND_OUTPUT: [&str; 11] = [
    "node_modules",
    "bower_components",
    "vendor",
    "venv",
    "site-packages",
    "__pycache__",
    "Pods",
    "target",
    "dist",
    "build",
    "coverage",
];

pub fn is_skipped(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
        || DEPENDENCIES_AND_OUTPUT.iter().any(|skipped| name == *skipped)
}
