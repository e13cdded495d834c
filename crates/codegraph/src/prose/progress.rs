//! What `codegraph init --verbose` prints.

/// Reads `[0.2s] Phase: parsing` and `[2.3s]   8/86 (9%) — cli.js`.
pub fn step(line: &str, phase: &mut String) -> Option<String> {
    let report = line.split_once("s] ")?.1;
    if let Some(name) = report.strip_prefix("Phase: ") {
        *phase = name.chars().filter(char::is_ascii_alphabetic).collect();
        return Some(phase.clone());
    }
    let percent: u8 = report.split_once('(')?.1.split_once("%)")?.0.parse().ok()?;
    Some(format!("{phase} {percent}%"))
}

/// The warnings and advice at the end of the output, which say why nothing was indexed.
pub fn advice(output: &str) -> String {
    let is_advice =
        |line: &&str| !line.starts_with('[') && !line.contains("Initializ") && !line.ends_with("Done");
    let unmarked = |line| str::trim_start_matches(line, ['▲', '●', '■', '◆', '│', '!', '•', '|', ' ']);
    output.lines().filter(is_advice).map(unmarked).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn progress_is_read_whatever_the_file_is_called(percent in 0..=100u8, file in "\\PC{0,20}|Phase: x \\(7%\\)") {
            let mut phase = String::new();
            prop_assert_eq!(step("[0.2s] Phase: parsing", &mut phase), Some("parsing".into()));
            let line = format!("[2.3s]   8/86 ({percent}%) — {file}");
            prop_assert_eq!(step(&line, &mut phase), Some(format!("parsing {percent}%")));
        }
    }
}
