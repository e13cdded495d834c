//! The log that `PI_CODEGRAPH_LOG=FILE` turns on. Without it, a log statement is one comparison.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Once, mpsc};
use std::time::{Duration, SystemTime};
use std::{process, thread};

use log::{LevelFilter, Log, Metadata, Record};
use session::Engine;
use system::Environment;

const VARIABLE: &str = "PI_CODEGRAPH_LOG";
/// How long pi's exit may wait for the last lines.
const FLUSH_WAIT: Duration = Duration::from_millis(100);

enum Entry {
    Line(String),
    Flush(mpsc::Sender<()>),
}

/// Lines go to a thread of their own, so that no caller waits for the disk.
struct FileLog(mpsc::Sender<Entry>);

pub fn start_if_asked(environment: &Environment, engine: &Arc<Engine>) {
    static STARTED: Once = Once::new();
    let Some(file) = environment.get(VARIABLE) else { return };
    STARTED.call_once(|| {
        let (sender, entries) = mpsc::channel();
        let file = environment.expand_home(file);
        let engine = engine.clone();
        thread::spawn(move || write(file, entries, &engine));
        if log::set_logger(Box::leak(Box::new(FileLog(sender)))).is_ok() {
            log::set_max_level(LevelFilter::Info);
        }
    });
}

fn write(path: PathBuf, entries: mpsc::Receiver<Entry>, engine: &Engine) {
    let written = File::options().append(true).create(true).open(&path).and_then(|mut file| {
        entries.into_iter().try_for_each(|entry| match entry {
            Entry::Line(line) => file.write_all(line.as_bytes()),
            Entry::Flush(done) => done.send(()).or(Ok(())),
        })
    });
    if let Err(error) = written {
        let path = text::display_path(&path);
        engine
            .notices
            .warn_once(format!("Cannot write the log {path}: {error}. Set {VARIABLE} to another file."));
    }
}

impl Log for FileLog {
    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn log(&self, record: &Record) {
        let time = humantime::format_rfc3339_millis(SystemTime::now());
        let line = format!("{time} [{}] {}\n", process::id(), text::escaped(&record.args().to_string()));
        let _ = self.0.send(Entry::Line(line));
    }

    fn flush(&self) {
        let (done, flushed) = mpsc::channel();
        if self.0.send(Entry::Flush(done)).is_ok() {
            let _ = flushed.recv_timeout(FLUSH_WAIT);
        }
    }
}
