//! How often each term is in each file. It lives in the cache and is read through for each prompt, so none of
//! it stays in pi's memory.
//!
//! The file is a fingerprint, then a record for each source file: a [`Head`] and its entries. An entry is a
//! term and four bytes of [`Counts`]. Numbers are little-endian.

use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::SystemTime;

use rustc_hash::{FxBuildHasher, FxHashMap};
use tokio_util::sync::CancellationToken;

use super::terms::{self, Term, term};
use crate::projects::Project;
use crate::{cache, files};

/// Raise it when the layout, or what makes a term, changes.
const FORMAT: u32 = 1;
const ENTRY_BYTES: usize = 8;
const HEAD_BYTES: usize = 16;
/// Only generated files have more.
const MOST_ENTRIES: usize = 8192;
/// Past this, further files are known only by their paths.
const MAX_BYTES: u64 = 48 << 20;
/// How many files' symbols one look at the index gives.
const BATCH: usize = 200;
const BUFFER_BYTES: usize = 64 << 10;

pub struct Listed<'a> {
    pub path: &'a str,
    /// Differs whenever the path, the text or the symbols do.
    pub key: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    pub text: u8,
    pub names: u8,
    pub path: u8,
    /// A symbol of the file has this as its whole name.
    pub is_defined: bool,
}

#[derive(Debug, PartialEq)]
pub struct Hit {
    pub file: u32,
    pub word: u8,
    pub counts: Counts,
}

#[derive(Default)]
pub struct Matches {
    /// In the order of the files.
    pub hits: Vec<Hit>,
    /// How many terms each file's text has.
    pub lengths: Vec<u32>,
}

struct Head {
    key: u64,
    length: u32,
    entries: u32,
}

/// The lexicon of `files`, made or brought up to date if need be.
pub fn open(file: &Path, project: &Project, files: &[Listed], stop: &CancellationToken) -> io::Result<File> {
    let keys: Vec<_> = files.iter().map(|file| file.key).collect();
    let fingerprint = FxBuildHasher.hash_one((FORMAT, keys)).to_le_bytes();
    let mut old = File::options().read(true).write(true).open(file).ok();
    if let Some(old) = old.take_if(|old| read_bytes(old).is_ok_and(|stored| stored == fingerprint)) {
        old.set_modified(SystemTime::now())?;
        return Ok(old);
    }
    let mut draft = cache::draft_of(file)?;
    let mut output = BufWriter::with_capacity(BUFFER_BYTES, &mut draft);
    output.write_all(&fingerprint)?;
    write_records(&mut output, old, project, files, stop)?;
    output.flush()?;
    drop(output);
    Ok(draft.persist(file)?)
}

pub fn key_of(what: impl std::hash::Hash) -> u64 {
    FxBuildHasher.hash_one((FORMAT, what))
}

/// Finds `wanted` in `lexicon`. One that turns out to be damaged is removed from `place`.
pub fn search(mut lexicon: File, place: &Path, files: &[Listed], wanted: &[Term]) -> io::Result<Matches> {
    let mut may_be_wanted = [false; 1 << 12];
    let slot = |term: Term| term as usize % (1 << 12);
    wanted.iter().for_each(|term| may_be_wanted[slot(*term)] = true);
    lexicon.seek(SeekFrom::Start(size_of::<u64>() as u64))?;
    let mut input = BufReader::with_capacity(BUFFER_BYTES, lexicon);
    let (mut matches, mut entries) = (Matches::default(), Vec::new());
    for (file, listed) in (0..).zip(files) {
        let head = read_record(&mut input, &mut entries).ok().filter(|head| head.key == listed.key);
        let Some(head) = head else {
            return fs::remove_file(place).and(Err(io::ErrorKind::InvalidData.into()));
        };
        matches.lengths.push(head.length);
        for &[a, b, c, d, text, names, path, is_defined] in entries.as_chunks::<ENTRY_BYTES>().0 {
            let term = Term::from_le_bytes([a, b, c, d]);
            if may_be_wanted[slot(term)]
                && let Some(word) = wanted.iter().position(|it| *it == term)
            {
                let counts = Counts { text, names, path, is_defined: is_defined != 0 };
                matches.hits.push(Hit { file, word: word as u8, counts });
            }
        }
    }
    Ok(matches)
}

fn write_records(
    output: &mut impl Write,
    old: Option<File>,
    project: &Project,
    files: &[Listed],
    stop: &CancellationToken,
) -> io::Result<()> {
    let mut old = old.map(|old| BufReader::with_capacity(BUFFER_BYTES, old));
    let (mut places, mut entries) = (FxHashMap::default(), Vec::new());
    let mut position = size_of::<u64>() as i64;
    while let Some(Ok(head)) = old.as_mut().map(|old| read_record(old, &mut entries)) {
        places.insert(head.key, position);
        position += (HEAD_BYTES + entries.len()) as i64;
    }
    old.as_mut().map(Seek::rewind).transpose()?;
    position = 0;
    let reader = files::Reader::new(&project.index.root);
    let mut written = 0;
    for batch in files.chunks(BATCH) {
        if stop.is_cancelled() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let new: Vec<_> = batch.iter().filter(|file| !places.contains_key(&file.key)).collect();
        let mut names = names_in(project, &new)?.into_iter();
        for file in batch {
            let head = if let Some((old, place)) = old.as_mut().zip(places.get(&file.key)) {
                old.seek_relative(place - position)?;
                let head = read_record(old, &mut entries)?;
                position = place + (HEAD_BYTES + entries.len()) as i64;
                head
            } else {
                let names = names.next().filter(|_| written < MAX_BYTES);
                let text = names.as_ref().and_then(|_| reader.read_text(file.path));
                count(file, &text.unwrap_or_default(), &names.unwrap_or_default(), &mut entries)
            };
            for part in [
                &head.key.to_le_bytes()[..],
                &head.length.to_le_bytes(),
                &head.entries.to_le_bytes(),
                &entries,
            ] {
                output.write_all(part)?;
                written += part.len() as u64;
            }
        }
    }
    Ok(())
}

fn names_in(project: &Project, files: &[&Listed]) -> io::Result<Vec<Vec<String>>> {
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let names = project.read(|database| {
        files
            .iter()
            .map(|file| Ok(database.nodes_in(file.path)?.into_iter().map(|it| it.name).collect()))
            .collect()
    });
    names.map_err(io::Error::other)
}

fn count(file: &Listed, text: &str, names: &[String], entries: &mut Vec<u8>) -> Head {
    let mut counts: FxHashMap<Term, Counts> = FxHashMap::default();
    let mut add = |piece: &str, field: fn(&mut Counts) -> &mut u8| {
        if counts.len() < MOST_ENTRIES {
            let count = field(counts.entry(term(piece)).or_default());
            *count = count.saturating_add(1);
        }
    };
    let path = file.path.rsplit_once('.').map_or(file.path, |(path, _)| path);
    terms::for_each_piece(path, |piece| add(piece, |counts| &mut counts.path));
    for name in names {
        terms::for_each_piece(name, |piece| add(piece, |counts| &mut counts.names));
    }
    let mut length = 0;
    terms::for_each_piece(text, |piece| {
        add(piece, |counts| &mut counts.text);
        length += 1;
    });
    for name in names {
        counts.entry(term(name)).and_modify(|counts| counts.is_defined = true);
    }
    entries.clear();
    for (term, Counts { text, names, path, is_defined }) in &counts {
        entries.extend(term.to_le_bytes());
        entries.extend([*text, *names, *path, u8::from(*is_defined)]);
    }
    Head { key: file.key, length, entries: counts.len() as u32 }
}

fn read_record(input: &mut impl Read, entries: &mut Vec<u8>) -> io::Result<Head> {
    let key = u64::from_le_bytes(read_bytes(input)?);
    let head = Head {
        key,
        length: u32::from_le_bytes(read_bytes(input)?),
        entries: u32::from_le_bytes(read_bytes(input)?),
    };
    if head.entries as usize > MOST_ENTRIES {
        return Err(io::ErrorKind::InvalidData.into());
    }
    entries.resize(head.entries as usize * ENTRY_BYTES, 0);
    input.read_exact(entries).map(|()| head)
}

fn read_bytes<const COUNT: usize>(input: &mut impl Read) -> io::Result<[u8; COUNT]> {
    let mut bytes = [0; COUNT];
    input.read_exact(&mut bytes).map(|()| bytes)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use codegraph::{Environment, Index};
    use proptest::prelude::*;
    use testing::Scratch;

    use super::*;
    use crate::projects::Projects;
    use crate::work::Workers;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, ..testing::seeded() })]
        #[test]
        fn after_any_changes_and_damage_it_finds_what_a_new_one_would(
            rounds in prop::collection::vec(
                (prop::collection::btree_map("[a-f]\\.ts", "(cart |total |x ){0,3}", 0..6), prop::option::of(0..200u64)),
                1..5,
            ),
        ) {
            let (scratch, runtime) = (Scratch::new(), tokio::runtime::Builder::new_current_thread().build().unwrap());
            let root = scratch.project("p");
            let projects = Projects::new(Workers(runtime.handle().clone()), Arc::default());
            let project = projects.open(Index::at(&root, &Environment::default()));
            for (round, (texts, cut_at)) in rounds.iter().enumerate() {
                texts.iter().for_each(|(path, text)| drop(scratch.write(root.join(path), text)));
                let files: Vec<_> = texts.iter().map(|file| Listed { path: file.0, key: key_of(file) }).collect();
                let hits = |name: &str| {
                    let place = scratch.path.join(name);
                    let lexicon = open(&place, &project, &files, &CancellationToken::new())?;
                    search(lexicon, &place, &files, &[term("cart"), term("total")]).map(|found| found.hits)
                };
                let expected = hits(&format!("new{round}")).unwrap();
                prop_assert_eq!(expected.is_empty(), !texts.values().any(|text| text.contains('t')));
                prop_assert_eq!(hits("kept").or_else(|_| hits("kept")).unwrap(), expected);
                if let Some(length) = cut_at {
                    let kept = File::options().write(true).open(scratch.path.join("kept")).unwrap();
                    kept.set_len(kept.metadata().unwrap().len().min(*length)).unwrap();
                }
            }
        }
    }
}
