//! Reading a stream in bounded memory, through a window that can look ahead.
//!
//! Nothing here waits for bytes that it was not asked for, so it suits pipes and terminals.

use std::io::{self, Read};

/// How much is asked of the source at a time.
pub(crate) const BLOCK_BYTES: usize = 1 << 16;

/// The bytes of a stream that have arrived and are not yet consumed.
///
/// A source that fails counts as ended, and [`take_failure`](Self::take_failure) says why.
pub(crate) struct Window<R> {
    source: R,
    /// The bytes are `buffer[start..end]`; the rest is room to read into.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    ended: bool,
    failure: Option<io::Error>,
}

impl<R: Read> Window<R> {
    pub fn new(source: R) -> Self {
        Self { source, buffer: Vec::new(), start: 0, end: 0, ended: false, failure: None }
    }

    pub fn available(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Waits for more bytes. False at the end of the stream.
    pub fn fill(&mut self) -> bool {
        if self.ended {
            return false;
        }
        if self.buffer.len() < self.end + BLOCK_BYTES {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
            // With as much room again as is kept, each byte is moved only a few times.
            self.buffer.resize(self.buffer.len().max(2 * self.end + BLOCK_BYTES), 0);
        }
        while !self.ended {
            match self.source.read(&mut self.buffer[self.end..self.end + BLOCK_BYTES]) {
                Ok(0) => self.ended = true,
                Ok(count) => {
                    self.end += count;
                    return true;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.fail(error),
            }
        }
        false
    }

    /// The next `count` bytes, or fewer at the end of the stream.
    pub fn peek(&mut self, count: usize) -> &[u8] {
        while self.available().len() < count && self.fill() {}
        &self.available()[..count.min(self.available().len())]
    }

    /// Moves past `count` of the available bytes.
    pub fn consume(&mut self, count: usize) {
        self.start = self.end.min(self.start + count);
    }

    /// The offset of the first byte from `from` on that is `wanted`, or of the end of the stream.
    /// `None` if that is past `limit`.
    pub fn find(
        &mut self,
        mut from: usize,
        limit: usize,
        mut wanted: impl FnMut(u8) -> bool,
    ) -> Option<usize> {
        loop {
            let unseen = self.available().get(from..).unwrap_or_default();
            let found = unseen.iter().position(|&byte| wanted(byte));
            from = found.map_or(self.available().len(), |offset| from + offset);
            if from > limit {
                return None;
            } else if found.is_some() || !self.fill() {
                return Some(from);
            }
        }
    }

    /// Gives up on the source.
    pub fn fail(&mut self, error: io::Error) {
        (self.ended, self.failure) = (true, Some(error));
    }

    pub fn take_failure(&mut self) -> Option<io::Error> {
        self.failure.take()
    }
}

/// The rest of the stream, starting with the bytes that were looked at.
impl<R: Read> Read for Window<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.available().is_empty() && !self.fill() {
            return self.take_failure().map_or(Ok(0), Err);
        }
        let count = self.available().read(into)?;
        self.consume(count);
        Ok(count)
    }
}
