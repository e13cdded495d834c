use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use proptest::prelude::*;
use system::Environment;
use testing::Scratch;

use super::*;
use crate::index::Index;

/// These tests' writers stand for other processes.
fn read<T>(root: &Path, read: impl FnMut(&Database) -> ReadResult<T>) -> ReadResult<T> {
    Database::read(&Index::at(root, &Environment::default()), Duration::from_secs(60), read)
}

fn file_count(root: &Path) -> ReadResult<usize> {
    read(root, Database::files).map(|files| files.len())
}

const MANY_FILES: &str = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000)
    INSERT INTO files SELECT 'f' || i, hex(zeroblob(32)), 0, 0, 0, NULL FROM n";

#[test]
fn reading_leaves_nothing_behind_whatever_the_folder_is_called() {
    let scratch = Scratch::new();
    let root = scratch.project("a %20#中");
    assert_eq!(file_count(&root), Ok(1));
    assert_eq!(fs::read_dir(root.join(".codegraph")).unwrap().count(), 1);
}

#[test]
fn what_a_writer_has_committed_is_seen_and_its_lock_is_neither_waited_for_nor_disturbed() {
    let scratch = Scratch::new();
    let root = scratch.project("p");
    let writer = testing::index::open(&root);
    writer.execute_batch(&format!("{MANY_FILES}; BEGIN EXCLUSIVE; DELETE FROM files")).unwrap();
    assert_eq!(file_count(&root), Ok(2001));
    writer.execute_batch("COMMIT").unwrap();
    assert_eq!(file_count(&root), Ok(0));
}

#[test]
fn beside_a_writer_and_its_checkpoints_no_read_is_torn() {
    let scratch = Scratch::new();
    let root = scratch.project("p");
    let writer = testing::index::open(&root);
    writer
        .execute_batch(&format!("DELETE FROM files; {MANY_FILES}; PRAGMA wal_autocheckpoint = 150"))
        .unwrap();
    let is_done = AtomicBool::new(false);
    std::thread::scope(|threads| {
        let is_done = &is_done;
        threads.spawn(move || {
            for _ in 0..150 {
                writer.execute_batch("UPDATE files SET size = size + 1").unwrap();
            }
            is_done.store(true, Ordering::Relaxed);
        });
        while !is_done.load(Ordering::Relaxed) {
            match read(&root, Database::files) {
                Ok(files) => {
                    assert!(files.len() == 2000 && files.iter().all(|file| file.bytes == files[0].bytes))
                }
                Err(error) => assert_eq!(error, ReadError::Busy),
            }
        }
    });
}

#[test]
fn a_database_that_is_cut_short_or_replaced_during_a_read_costs_that_read() {
    let scratch = Scratch::new();
    let root = scratch.project("p");
    let file = root.join(".codegraph/codegraph.db");
    let small = fs::read(&file).unwrap();
    testing::index::open(&root).execute_batch(MANY_FILES).unwrap();
    let large = fs::read(&file).unwrap();
    for (replacement, expected) in [(&large[..20_000], Err(ReadError::Damaged)), (&small, Ok(1))] {
        fs::write(&file, &large).unwrap();
        let mut replacement = Some(replacement);
        let outcome = read(&root, |database| {
            if let Some(bytes) = replacement.take() {
                fs::write(&file, bytes).unwrap();
            }
            database.files().map(|files| files.len())
        });
        assert_eq!(outcome, expected);
    }
}

#[test]
fn a_view_is_not_run_and_a_slow_read_is_stopped() {
    let scratch = Scratch::new();
    let root = scratch.project("p");
    testing::index::open(&root).execute_batch(MANY_FILES).unwrap();
    let index = Index::at(&root, &Environment::default());
    assert_eq!(Database::read(&index, Duration::ZERO, Database::files).unwrap_err(), ReadError::Busy);
    let view = "ALTER TABLE files RENAME TO real; CREATE VIEW files AS SELECT * FROM real";
    testing::index::open(&root).execute_batch(view).unwrap();
    assert!(matches!(file_count(&root), Err(ReadError::Unfamiliar(_))));
}

#[cfg(unix)]
#[test]
fn a_link_to_outside_the_project_is_not_followed() {
    let scratch = Scratch::new();
    let elsewhere = scratch.project("elsewhere").join(".codegraph/codegraph.db");
    for name in ["codegraph.db", "codegraph.db-wal"] {
        let root = scratch.project(name);
        let _ = fs::remove_file(root.join(".codegraph").join(name));
        std::os::unix::fs::symlink(&elsewhere, root.join(".codegraph").join(name)).unwrap();
        assert!(matches!(file_count(&root), Err(ReadError::Unfamiliar(_))), "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..testing::seeded() })]
    #[test]
    fn any_page_that_is_overwritten_is_found_as_damage(page in 0..40usize, byte in 20..=255u8) {
        let scratch = Scratch::new();
        let root = scratch.project("p");
        testing::index::open(&root).execute_batch(MANY_FILES).unwrap();
        let mut bytes = fs::read(root.join(".codegraph/codegraph.db")).unwrap();
        bytes[(page * 4096).max(16)..(page + 1) * 4096].fill(byte);
        scratch.write("p/.codegraph/codegraph.db", bytes);
        prop_assert_eq!(read(&root, Database::check_every_page), Err(ReadError::Damaged));
    }
}
