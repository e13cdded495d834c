//! `test-processes NAME=VALUE` prints, as JSON, the processes with that entry in their environment.
//! With `suspend PID` or `resume PID` after it, it does that to one of them.

#[cfg(windows)]
mod windows;

fn main() {
    #[cfg(windows)]
    windows::run(&std::env::args().skip(1).collect::<Vec<_>>());
}
