//! Journals with one JSON object a line.

use std::io::{self, BufRead, Read};

use super::{Found, Journal, only_zeros_follow, replay};
use crate::sys::output::OutputError;

/// One format of JSON lines.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// The value of `format`, which is the first field of the first line.
    pub format: &'static str,
    /// In bytes. It keeps a file of another kind out of memory.
    pub longest_line: usize,
}

/// A line that is not blank.
pub(crate) struct Line<'a> {
    /// Without white space around it, or the byte-order mark that Windows tools put first.
    pub text: &'a [u8],
    /// From 1.
    pub number: u64,
    /// Its offset in the file.
    pub start: u64,
}

/// How a file ends.
#[derive(Debug, Default)]
pub(crate) struct Tail {
    /// The length of the whole lines.
    whole: u64,
    lacks_line_break: bool,
    pub has_lines: bool,
    /// Whether part of a line, or zeros, follow the whole lines.
    pub is_torn: bool,
}

impl Layout {
    /// Hands each line to `take`, except for a last one that was cut short.
    pub fn read<E: From<io::Error>>(
        self,
        source: impl Read,
        mut take: impl FnMut(Line) -> Result<(), E>,
    ) -> Result<Tail, E> {
        let (mut bytes, mut number, mut start) = (Vec::new(), 0, 0);
        let (mut is_first, mut lacks_line_break) = (true, false);
        let replayed = replay(source, |reader| -> Result<Found, E> {
            bytes.clear();
            read_line(reader, self.longest_line, &mut bytes)?;
            let is_ended = bytes.ends_with(b"\n");
            number += u64::from(!lacks_line_break);
            let fault = |cause| io::Error::new(io::ErrorKind::InvalidData, format!("line {number}: {cause}"));
            let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
            let content = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
            if content.strip_suffix(b"\r").unwrap_or(content).len() > self.longest_line {
                return Err(fault(format!("it is longer than {} bytes", self.longest_line)).into());
            }
            let may_be_last = matches!(reader.fill_buf()?.first(), None | Some(0));
            if bytes.is_empty() || (may_be_last && self.is_cut_short(text, is_first)) {
                let zeros =
                    || fault("it has zero bytes, so it is damaged or is not UTF-8 text".into()).into();
                return if only_zeros_follow(reader)? { Ok(Found::Torn) } else { Err(zeros()) };
            }
            if !text.is_empty() {
                take(Line { text, number, start })?;
                is_first = false;
            }
            (start, lacks_line_break) = (start + bytes.len() as u64, !is_ended);
            Ok(Found::Whole)
        })?;
        Ok(Tail { whole: replayed.whole, lacks_line_break, has_lines: !is_first, is_torn: replayed.torn > 0 })
    }

    /// A first line has to begin as ours do, or else the file is somebody else's.
    fn is_cut_short(self, text: &[u8], is_first: bool) -> bool {
        let opening = if is_first { format!(r#"{{"format":"{}""#, self.format) } else { "{".into() };
        !text.is_empty()
            && text.iter().zip(opening.as_bytes()).all(|(found, ours)| found == ours)
            && serde_json::from_slice::<serde_json::Value>(text).is_err_and(|error| error.is_eof())
    }
}

/// Reads through a line feed, or up to a zero byte, or until the line is known to be too long.
fn read_line(reader: &mut dyn BufRead, longest: usize, line: &mut Vec<u8>) -> io::Result<()> {
    // One more byte for the CR of a CRLF.
    while line.len() <= longest + 1 {
        let piece = reader.fill_buf()?;
        let stop = piece.iter().position(|byte| matches!(byte, b'\n' | 0));
        let length = stop.map_or(piece.len(), |stop| stop + usize::from(piece[stop] == b'\n'));
        line.extend_from_slice(&piece[..length]);
        reader.consume(length);
        if stop.is_some() || length == 0 {
            break;
        }
    }
    Ok(())
}

/// `value` as a line of such a journal.
pub(crate) fn json_line(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("text and numbers always serialise") + "\n"
}

impl Journal {
    /// Makes the file, which was read to this `tail`, end in a whole line, so that more can follow.
    pub fn mend(&mut self, tail: &Tail) -> Result<(), OutputError> {
        if tail.is_torn {
            self.truncate(tail.whole)?;
        }
        if tail.lacks_line_break { self.append(b"\n") } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LAYOUT: Layout = Layout { format: "test/1", longest_line: 100 };

    fn read(source: impl Read) -> io::Result<(usize, Tail)> {
        let mut count = 0;
        let tail = LAYOUT.read(source, |line| {
            count += 1;
            serde_json::from_slice::<serde_json::Value>(line.text).map(drop).map_err(io::Error::from)
        })?;
        Ok((count, tail))
    }

    #[test]
    fn a_cut_at_any_byte_with_any_tail_of_zeros_is_mended_to_the_whole_lines() {
        let lines =
            [r#"{"format":"test/1"}"#, r#"{"a":[-1.5e-7,true,null],"é":"\u00e9\ud83d\ude00\""}"#, "{}"];
        let (whole, folder) = (lines.join("\n") + "\n", tempfile::tempdir().unwrap());
        let path = folder.path().join("journal");
        for length in 0..=whole.len() {
            for zeros in [0, 1, 4096] {
                let cut = &whole.as_bytes()[..length];
                std::fs::write(&path, [cut, &vec![0; zeros]].concat()).unwrap();
                let mut journal = Journal::open(&path, &[]).unwrap();
                let (count, tail) = journal.read(|file| read(file)).unwrap();
                assert_eq!(count, cut.iter().filter(|&&byte| byte == b'}').count());
                assert_eq!(tail.is_torn, zeros > 0 || !matches!(cut.last(), None | Some(b'}' | b'\n')));
                journal.mend(&tail).unwrap();
                let kept: String = lines[..count].iter().map(|line| format!("{line}\n")).collect();
                assert_eq!(std::fs::read_to_string(&path).unwrap(), kept);
            }
        }
    }

    #[test]
    fn damage_before_the_end_a_foreign_file_and_an_endless_line_are_errors() {
        for text in ["{}\n{\"a\n{}\n", "{}\n\0\0\n{}\n", "{}\0{}", "{\"notes\":\"mi", "{}\nnote"] {
            assert!(read(text.as_bytes()).is_err(), "{text:?}");
        }
        for byte in [0, b' ', b'x'] {
            assert!(read(io::repeat(byte)).is_err(), "{byte}");
        }
    }
}
