//! The file that keeps a conversation with an engine.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use crate::kinds;
use crate::sys::output::{self, OutputError};

/// What is kept of an engine's output between two notes, so that a flood cannot fill the disk.
const BYTES_BETWEEN_NOTES: usize = 1 << 20;

/// The default keeps nothing. Clones write to the same file.
#[derive(Clone, Default)]
pub(in crate::arena) struct Log(Option<Arc<Mutex<Writer>>>);

struct Writer {
    file: File,
    opened: Instant,
    bytes_left: usize,
}

impl Log {
    pub fn append_to(path: &Path) -> Result<Self, OutputError> {
        let file = output::append(path, kinds::LOG, &[])?;
        let writer = Writer { file, opened: Instant::now(), bytes_left: BYTES_BETWEEN_NOTES };
        Ok(Self(Some(Arc::new(Mutex::new(writer)))))
    }

    /// The runner's own remark, such as that a game begins.
    pub fn note(&self, text: &str) {
        self.with_writer(|writer| {
            writer.bytes_left = BYTES_BETWEEN_NOTES;
            writer.line('#', text);
        });
    }

    pub(super) fn sent(&self, request: &str) {
        self.with_writer(|writer| {
            for line in request.lines() {
                writer.line('>', line);
            }
        });
    }

    pub(super) fn received(&self, mark: char, line: &str) {
        self.with_writer(|writer| {
            if line.is_empty() || writer.bytes_left == 0 {
                return;
            }
            let written = writer.line(mark, &line[..line.floor_char_boundary(writer.bytes_left)]);
            writer.bytes_left = writer.bytes_left.saturating_sub(written);
            if writer.bytes_left == 0 {
                writer.line('#', "the rest of this game's output is left out");
            }
        });
    }

    fn with_writer(&self, write: impl FnOnce(&mut Writer)) {
        if let Some(Ok(mut writer)) = self.0.as_deref().map(Mutex::lock) {
            write(&mut writer);
        }
    }
}

impl Writer {
    /// Returns the length of the line.
    fn line(&mut self, mark: char, text: &str) -> usize {
        let line = format!("{:10.3} {mark} {text}\n", self.opened.elapsed().as_secs_f64());
        if let Err(error) = self.file.write_all(line.as_bytes()) {
            log::warn!("cannot write an engine's log: {error}");
        }
        line.len()
    }
}
