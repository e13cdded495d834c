//! With `graph.rs`, every table and column that we rely on. None has changed from codegraph 0.9.9 to 1.6.1.

use rusqlite::{OptionalExtension, Params, Row};

use super::error::{ReadError, ReadResult};
use super::reader::Database;
use crate::version::Version;

/// Far beyond any project that codegraph can index. It bounds the memory that a hostile index can take.
const MAX_ROWS: usize = 500_000;
/// Nodes that are places rather than symbols.
pub(super) const IS_SYMBOL: &str =
    "kind NOT IN ('file', 'import') AND length(name) < 512 AND length(file_path) < 1024";

/// A file as it was when codegraph read it. Times are in milliseconds since the epoch.
#[derive(Debug, Hash)]
pub struct IndexedFile {
    /// From the root, with `/`. It may be anything, so see that it stays in the project before reading it.
    pub path: Box<str>,
    pub bytes: u64,
    pub modified: u64,
    pub indexed: u64,
    /// As [`crate::content_hash`] gives it.
    pub hash: u64,
    /// codegraph could not parse it, or found it too large.
    pub has_errors: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    pub name: String,
    pub file: String,
    pub line: u32,
}

#[derive(Debug)]
pub struct Build {
    pub version: Option<Version>,
    pub is_unfinished: bool,
}

impl Database {
    pub(super) fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        convert: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> ReadResult<Vec<T>> {
        let mut statement = self.0.prepare_cached(sql)?;
        let rows: Vec<T> = statement.query_map(params, convert)?.take(MAX_ROWS).collect::<Result<_, _>>()?;
        if rows.len() == MAX_ROWS {
            return Err(ReadError::Unfamiliar(format!("it has over {MAX_ROWS} rows of one kind")));
        }
        Ok(rows)
    }

    pub fn has_files(&self) -> ReadResult<bool> {
        Ok(self.0.prepare("SELECT path FROM files")?.exists([])?)
    }

    pub fn has_files_in(&self, folder: &str) -> ReadResult<bool> {
        // "0" comes right after "/".
        Ok(self
            .0
            .prepare("SELECT 1 FROM files WHERE path > ?1 || '/' AND path < ?1 || '0'")?
            .exists([folder])?)
    }

    /// In the order of their paths.
    pub fn files(&self) -> ReadResult<Vec<IndexedFile>> {
        let sql = "SELECT path, size, modified_at, indexed_at, content_hash, errors IS NOT NULL
                   FROM files WHERE length(path) < 1024";
        let mut files = self.rows(sql, [], |row| {
            let number = |column| row.get(column).map(|number: f64| number as u64);
            let hash =
                row.get_ref(4)?.as_str()?.get(..16).and_then(|start| u64::from_str_radix(start, 16).ok());
            Ok(IndexedFile {
                path: row.get(0)?,
                bytes: number(1)?,
                modified: number(2)?,
                indexed: number(3)?,
                hash: hash.unwrap_or_default(),
                has_errors: row.get(5)?,
            })
        })?;
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }

    /// As in [`IndexedFile`].
    pub fn hash_of(&self, path: &str) -> ReadResult<Option<u64>> {
        let sql = "SELECT substr(content_hash, 1, 16) FROM files WHERE path = ?";
        let digits: Option<String> = self.0.query_row(sql, [path], |row| row.get(0)).optional()?;
        Ok(digits.and_then(|digits| u64::from_str_radix(&digits, 16).ok()))
    }

    pub fn symbol_count(&self) -> ReadResult<u32> {
        Ok(self.0.query_row("SELECT count(*) FROM nodes", [], |row| row.get(0))?)
    }

    /// The name of some symbol that has source to show.
    pub fn sample_name(&self) -> ReadResult<Option<String>> {
        let sql =
            format!("SELECT name FROM nodes WHERE kind IN ('function', 'method', 'class') AND {IS_SYMBOL}");
        Ok(self.0.query_row(&sql, [], |row| row.get(0)).optional()?)
    }

    pub fn symbols_named(&self, name: &str) -> ReadResult<Vec<Symbol>> {
        let sql = format!(
            "SELECT name, file_path, start_line FROM nodes WHERE name = ? AND {IS_SYMBOL} LIMIT 1000"
        );
        self.rows(&sql, [name], |row| Ok(Symbol { name: row.get(0)?, file: row.get(1)?, line: row.get(2)? }))
    }

    /// Each name of any node, once. Reading only the names needs only their index.
    pub fn for_each_name(&self, mut visit: impl FnMut(&str)) -> ReadResult<()> {
        let mut statement = self.0.prepare("SELECT DISTINCT name FROM nodes WHERE length(name) < 512")?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            visit(row.get_ref(0)?.as_str().unwrap_or_default());
        }
        Ok(())
    }

    pub fn build(&self) -> ReadResult<Build> {
        let sql = "SELECT value FROM project_metadata WHERE key = ?";
        let value = |key| self.0.query_row(sql, [key], |row| row.get::<_, String>(0)).optional();
        Ok(Build {
            version: value("indexed_with_version")?.map(Version),
            is_unfinished: matches!(
                value("index_state")?.as_deref(),
                Some("indexing" | "partial" | "failed")
            ),
        })
    }

    /// Reads every page, to find damage that our other queries do not come across.
    pub fn check_every_page(&self) -> ReadResult<()> {
        // A check of the whole would stop at codegraph's full-text table, whose module we leave out.
        for table in
            self.rows("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0", [], |row| {
                row.get::<_, String>(0)
            })?
        {
            let sql = format!("PRAGMA quick_check('{}')", table.replace('\'', "''"));
            if self.0.query_row(&sql, [], |row| row.get::<_, String>(0))? != "ok" {
                return Err(ReadError::Damaged);
            }
        }
        Ok(())
    }
}
