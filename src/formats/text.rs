//! Bytes as they arrive, in whatever encoding, cut into lines.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs::{Decoder, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::MAX_RECORD_BYTES;

const BLOCK_BYTES: usize = 1 << 16;
const MAX_SKIPPED_BYTES: usize = 64 << 20;
/// A read of this size comes from a program that pours out a file, not from one awaiting a reply.
const BULK_BYTES: usize = 4096;

/// A window on a stream. It never waits for bytes that it was not asked for.
pub(super) struct Input {
    source: Box<dyn Read + Send>,
    /// Whether more may be slow to come, as from a pipe or a terminal.
    live: bool,
    utf16: Option<Decoder>,
    block: Vec<u8>,
    buffer: Vec<u8>,
    start: usize,
    ended: bool,
    last_read: usize,
    after_return: bool,
    /// The number of the line that the next byte is on.
    pub line: u64,
    /// Why the stream ended, if it broke.
    pub failure: Option<io::Error>,
}

impl Input {
    pub fn new(source: Box<dyn Read + Send>, live: bool) -> Self {
        Self {
            source,
            live,
            utf16: None,
            block: vec![0; BLOCK_BYTES],
            buffer: Vec::new(),
            start: 0,
            ended: false,
            last_read: 0,
            after_return: false,
            line: 1,
            failure: None,
        }
    }

    /// What has arrived and is not yet consumed.
    pub fn available(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// Waits for more bytes. False at the end of the stream.
    pub fn fill(&mut self) -> bool {
        while !self.ended {
            match self.source.read(&mut self.block) {
                Ok(0) => self.ended = true,
                Ok(count) => {
                    self.buffer.drain(..self.start);
                    (self.start, self.last_read) = (0, count);
                    append(&mut self.buffer, &self.block[..count], self.utf16.as_mut());
                    return true;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => (self.ended, self.failure) = (true, Some(error)),
            }
        }
        false
    }

    /// The next `count` bytes, or fewer at the end of the stream.
    pub fn peek(&mut self, count: usize) -> &[u8] {
        while self.available().len() < count && self.fill() {}
        &self.available()[..count.min(self.available().len())]
    }

    /// Moves past `count` available bytes. A line ends in LF, CR or both.
    pub fn consume(&mut self, count: usize) {
        let bytes = &self.buffer[self.start..self.start + count];
        if bytes.contains(&b'\n') || bytes.contains(&b'\r') {
            for &byte in bytes {
                self.line += u64::from(byte == b'\r' || (byte == b'\n' && !self.after_return));
                self.after_return = byte == b'\r';
            }
        } else {
            self.after_return &= count == 0;
        }
        self.start += count;
    }

    /// From here on, decodes UTF-16 if the first bytes look like it, with or without their mark.
    pub fn detect_encoding(&mut self) {
        let encoding = match *self.available() {
            [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
            [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
            _ => return,
        };
        let raw = std::mem::take(&mut self.buffer);
        append(&mut self.buffer, &raw, Some(self.utf16.insert(encoding.new_decoder())));
    }

    /// Skips white space that has already arrived, and returns whether anything else has, or
    /// would without a wait. With `patient`, a source that is pouring out data is waited for.
    pub fn has_more(&mut self, patient: bool) -> bool {
        let may_wait = !self.live || (patient && self.last_read >= BULK_BYTES);
        self.skip_blanks(may_wait)
    }

    /// Skips white space and byte-order marks, and returns whether anything else follows.
    pub fn skip_blanks(&mut self, may_wait: bool) -> bool {
        loop {
            let blanks = self.available().iter().take_while(|b| b.is_ascii_whitespace() || **b == 0x1a);
            self.consume(blanks.count());
            if self.available().first() == Some(&0xef) && self.peek(3) == "\u{feff}".as_bytes() {
                self.consume(3);
            } else if !self.available().is_empty() {
                return true;
            } else if !may_wait || !self.fill() {
                return false;
            }
        }
    }

    /// The offset of the first byte from `from` on that is `wanted`, or of the end of the stream.
    /// `None` if that is past the limit on a record.
    pub fn find(&mut self, mut from: usize, mut wanted: impl FnMut(u8) -> bool) -> Option<usize> {
        loop {
            let found = self.available()[from..].iter().position(|&byte| wanted(byte));
            from = found.map_or(self.available().len(), |offset| from + offset);
            if from > MAX_RECORD_BYTES {
                return None;
            } else if found.is_some() || !self.fill() {
                return Some(from);
            }
        }
    }

    /// The length of the rest of this line, unless it is over the limit.
    pub fn line_length(&mut self) -> Option<usize> {
        self.find(0, is_line_end)
    }

    /// The next `length` available bytes as text.
    pub fn text(&self, length: usize) -> Cow<'_, str> {
        decode(&self.available()[..length])
    }

    /// Drops the rest of this line. A source with no end of line in sight is given up.
    pub fn skip_line(&mut self) {
        let mut skipped = 0;
        loop {
            let end = self.available().iter().position(|&byte| is_line_end(byte));
            let count = end.unwrap_or(self.available().len());
            self.consume(count);
            skipped += count;
            if skipped > MAX_SKIPPED_BYTES && end.is_none() {
                let fault = format!("no line break in {} MiB", MAX_SKIPPED_BYTES >> 20);
                (self.ended, self.failure) = (true, Some(io::Error::other(fault)));
            }
            if end.is_some() || !self.fill() {
                return;
            }
        }
    }
}

pub(super) fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

fn append(buffer: &mut Vec<u8>, bytes: &[u8], utf16: Option<&mut Decoder>) {
    let Some(decoder) = utf16 else { return buffer.extend_from_slice(bytes) };
    let old = buffer.len();
    // Two bytes become at most three, and a few may be left over from the block before.
    buffer.resize(old + 2 * bytes.len() + 16, 0);
    let (_, _, written, _) = decoder.decode_to_utf8(bytes, &mut buffer[old..], false);
    buffer.truncate(old + written);
}

/// UTF-8 if it is that, and otherwise Latin-1 as Windows extends it.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed)
}

/// Turns what keyboards and word processors put for ASCII back into it. Not for names.
pub(super) fn fold(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let plain = |c: char| match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - 0xfee0),
        '\u{2010}'..='\u{2015}' | '−' | 'ー' | '·' | '・' | '□' => Some('-'),
        '●' | '⚫' | '×' => Some('X'),
        '○' | '◯' | '〇' | '⚪' => Some('O'),
        '“' | '”' | '‘' | '’' => Some('"'),
        '、' | '。' | '→' | '…' => Some(' '),
        '\u{200b}'..='\u{200f}' | '\u{fe0f}' | '\u{feff}' => None,
        _ if c.is_whitespace() => Some(' '),
        _ => Some(c),
    };
    text.chars().filter_map(plain).collect()
}
