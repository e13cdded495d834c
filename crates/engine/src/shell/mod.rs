//! `pi-codegraph-native` in a shell: the look-ups of `/codegraph`, with no pi, no server and no index.

mod arguments;
mod json;
mod run;

pub use run::{Invocation, Output, run};
