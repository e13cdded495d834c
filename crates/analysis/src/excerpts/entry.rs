//! How an entry names a place in a file.

/// The part of an entry that may be a path, and what follows it: nothing, `#name`, `:line` or `:from-to`.
pub fn split_path(entry: &str) -> (&str, &str) {
    let has_lines = |(at, _): &(usize, &str)| lines_in(&entry[*at..]).is_some();
    let is_member =
        |(at, _): &(usize, &str)| !entry[*at..].contains('/') && entry[..*at].contains(['.', '/']);
    let end =
        entry.match_indices([':', '#']).find(has_lines).or_else(|| entry.match_indices('#').find(is_member));
    entry.split_at(end.map_or(entry.len(), |(at, _)| at))
}

/// `:12`, `:12-20`, or as tools write them: `:12:5` and `#L12-L20`.
pub fn lines_in(rest: &str) -> Option<(u32, Option<u32>)> {
    let rest = rest.strip_prefix(':').or(rest.strip_prefix("#L"))?;
    let number = |text: &str| text.trim_start_matches('L').parse::<u32>().ok();
    match (rest.split_once(['-', '–']), rest.split_once(':')) {
        (Some((from, to)), _) => Some((number(from)?, Some(number(to)?))),
        (_, Some((line, column))) => number(column).and(Some((number(line)?, None))),
        _ => Some((number(rest)?, None)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn a_path_is_told_from_what_follows_it(
            path in "(C:/)?([a-z中 ]{1,4}#?/){0,2}[a-z]{1,5}\\.[a-z]{1,3}", from in 1u32..999, to in 1u32..999,
            name in "([A-Z][a-z]{1,3}\\.#?)?[a-z_]{1,6}",
        ) {
            let forms = [
                (String::new(), None), (format!("#{name}"), None), (format!(":{from}"), Some((from, None))),
                (format!(":{from}:{to}"), Some((from, None))), (format!(":{from}-{to}"), Some((from, Some(to)))),
                (format!("#L{from}-L{to}"), Some((from, Some(to)))),
            ];
            for (rest, lines) in forms {
                let entry = format!("{path}{rest}");
                prop_assert_eq!(split_path(&entry), (path.as_str(), rest.as_str()));
                prop_assert_eq!(lines_in(&rest), lines);
            }
        }
    }
}
