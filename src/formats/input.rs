//! A stream of bytes as text with numbered lines.
//!
//! Every look ahead waits for its bytes, so what is read never depends on the pieces in which they came.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::error::{Fault, MAX_RECORD_BYTES};
use super::options::ReadOptions;
use super::spelling::is_comment;
use crate::sys::lines::Window;

/// How much of one line is skipped before the source is given up.
const MAX_SKIPPED_BYTES: usize = 64 << 20;

pub(super) type Bytes = Window<Box<dyn Read + Send>>;

/// Text being read. All offsets are in bytes from the first that is not yet consumed.
pub(super) struct Input {
    pub window: Bytes,
    pub options: ReadOptions,
    /// What the user or a byte-order mark named. Without it, a game may declare its own.
    pub encoding: Option<&'static Encoding>,
    after_return: bool,
    /// The number of the line that the next byte is on.
    pub line: u64,
    /// The consumed lines that did not decode, and that no record has answered for yet.
    damaged: VecDeque<u64>,
    /// A fault that leaves the rest of its record sound.
    pub blemish: Option<Fault>,
}

impl Input {
    pub fn new(mut window: Bytes, encoding: Option<&'static Encoding>, options: ReadOptions) -> Self {
        if encoding.is_some_and(|encoding| encoding != UTF_8) {
            window = Window::new(Box::new(DecodeReaderBytesBuilder::new().encoding(encoding).build(window)));
        }
        Self { window, options, encoding, after_return: false, line: 1, damaged: [].into(), blemish: None }
    }

    pub fn of_text(text: &str) -> Self {
        let bytes = Window::new(Box::new(io::Cursor::new(text.to_owned())) as _);
        Self::new(bytes, Some(UTF_8), ReadOptions::default())
    }

    /// The next `count` bytes, or fewer at the end of the stream.
    pub fn peek(&mut self, count: usize) -> &[u8] {
        self.window.peek(count)
    }

    pub fn byte_at(&mut self, offset: usize) -> Option<u8> {
        self.peek(offset + 1).get(offset).copied()
    }

    /// The offset of the first byte from `from` on that is `wanted`, or of the end of the stream.
    /// `None` if that is past the limit on a record.
    pub fn find(&mut self, from: usize, wanted: impl FnMut(u8) -> bool) -> Option<usize> {
        self.window.find(from, MAX_RECORD_BYTES, wanted)
    }

    /// The first byte from `from` on that is not a space or a tab.
    pub fn byte_after_spaces(&mut self, from: usize) -> Option<u8> {
        self.find(from, |byte| byte != b' ' && byte != b'\t').and_then(|at| self.byte_at(at))
    }

    /// The length of the rest of this line, unless it is over the limit.
    pub fn line_length(&mut self) -> Option<usize> {
        self.find(0, is_line_end)
    }

    /// The next `length` bytes as text. Any that do not decode are a fault once they are consumed.
    pub fn text(&mut self, length: usize) -> Cow<'_, str> {
        let bytes = self.peek(length);
        str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
    }

    /// Moves past `count` bytes of a record.
    pub fn consume(&mut self, count: usize) {
        // Any other encoding has been through the decoder, which leaves U+FFFD where it fails.
        let is_decoded = self.encoding.is_some_and(|encoding| encoding != UTF_8);
        let is_damaged = |text: &str| is_decoded && text.contains('\u{fffd}');
        let bytes = self.peek(count);
        if !bytes.is_ascii() && str::from_utf8(bytes).map_or(true, is_damaged) && self.damaged.len() < 1000 {
            self.damaged.push_back(self.line);
        }
        self.discard(count);
    }

    /// Moves past `count` bytes, whether they decode or not. A line ends in LF, CR or both.
    pub fn discard(&mut self, count: usize) {
        let bytes = self.window.peek(count);
        if self.after_return || bytes.contains(&b'\r') {
            for &byte in bytes {
                self.line += u64::from(byte == b'\r' || (byte == b'\n' && !self.after_return));
                self.after_return = byte == b'\r';
            }
        } else {
            self.line += bytes.iter().filter(|&&byte| byte == b'\n').count() as u64;
        }
        self.window.consume(count);
    }

    /// The fault of the lines above `line`, if any of them did not decode.
    pub fn take_damage(&mut self, line: u64) -> Option<Fault> {
        let first = self.damaged.drain(..self.damaged.partition_point(|&damaged| damaged < line)).next()?;
        let name = self.encoding.unwrap_or(UTF_8).name();
        Some(Fault::undecodable(format_args!("the text from line {first} is not {name}")))
    }

    /// Skips blank lines, and returns how many bytes of indentation come before the next text.
    pub fn seek_text(&mut self) -> Option<usize> {
        let mut indent = 0;
        loop {
            match self.byte_at(indent)? {
                b'\n' | b'\r' => self.discard(std::mem::take(&mut indent) + 1),
                // 0x1a ends a file under DOS.
                b' ' | b'\t' | 0x0c | 0x1a if indent < MAX_RECORD_BYTES => indent += 1,
                // Files that were joined keep their byte-order marks.
                0xef if self.peek(indent + 3).ends_with("\u{feff}".as_bytes()) => {
                    self.discard(std::mem::take(&mut indent) + 3);
                }
                _ => return Some(indent),
            }
        }
    }

    /// Skips all white space, and returns the byte that follows.
    pub fn skip_blanks(&mut self) -> Option<u8> {
        let indent = self.seek_text()?;
        self.discard(indent);
        self.byte_at(0)
    }

    /// Whether a blank line comes next, and the sender of a question waits there for the answer.
    pub fn ends_question(&mut self) -> bool {
        self.options.asks && self.byte_at(0).is_some_and(is_line_end) && {
            let next_line = if self.peek(2) == b"\r\n" { 2 } else { 1 };
            self.byte_after_spaces(next_line).is_some_and(is_line_end)
        }
    }

    /// Consumes the rest of this line and returns it, unless it is over the limit.
    pub fn take_line(&mut self) -> Option<String> {
        let line = self.line_length().map(|length| (length, self.text(length).into_owned()));
        match &line {
            Some((length, text)) if !is_comment(text.trim_start().as_bytes()) => self.consume(*length),
            _ => self.skip_line(),
        }
        line.map(|(_, text)| text)
    }

    /// Drops the rest of this line. A source with no end of line in sight is given up.
    pub fn skip_line(&mut self) {
        for _ in 0..MAX_SKIPPED_BYTES / MAX_RECORD_BYTES {
            match self.line_length() {
                Some(length) => return self.discard(length),
                None => self.discard(MAX_RECORD_BYTES),
            }
        }
        self.window.consume(self.window.available().len());
        self.window.fail(io::Error::other(format!("no line break in {} MiB", MAX_SKIPPED_BYTES >> 20)));
    }
}

pub(super) fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}
