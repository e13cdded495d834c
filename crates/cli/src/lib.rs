//! `pi-codegraph-native` in a shell: the look-ups of `/codegraph`, with no pi and no server. It needs no index.

mod arguments;
mod json;
mod printing;
mod run;

pub use run::{FindIndex, Invocation, Output, run};
