//! `mcp-tether sweep`: lists the servers that something else leaked, and stops them if asked.

use std::path::Path;

use leaks::Outcome;

use crate::report::{Failure, print};

/// The exit code when a server outlived `--kill`.
const SOME_SURVIVED: i32 = 1;

pub fn run(kill: bool, under: Option<&Path>) -> Result<i32, Failure> {
    if let Some(folder) = under.filter(|folder| !folder.is_dir()) {
        let folder = folder.display();
        return Err(Failure::new(format!("--under takes a folder that exists, and \"{folder}\" is not one")));
    }
    let found = leaks::find(under);
    if found.is_empty() {
        print("No leaked codegraph servers.")?;
        return Ok(0);
    }
    if !kill {
        for leak in &found {
            print(&leak.to_string())?;
        }
        if found.iter().any(leaks::Leak::is_certain) {
            print("Add --kill to stop them. Doubtful ones are left running.")?;
        }
        return Ok(0);
    }
    let outcomes = leaks::stop(&found);
    for (leak, outcome) in found.iter().zip(&outcomes) {
        print(&format!("{outcome}: {leak}"))?;
    }
    Ok(if outcomes.contains(&Outcome::Survived) { SOME_SURVIVED } else { 0 })
}
