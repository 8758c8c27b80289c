//! The kinds of file that flank writes, and how to recognise each. `sys::output` has the rule that uses them.

use std::fs::File;

use crate::formats::{Format, GameRecord, Reader};
use crate::sys::output::{Content, Kind, Survey};

pub(crate) const WEB_PAGE: Kind = Kind::beginning("a web page", &[b"<!DOCTYPE html"]);
pub(crate) const PICTURE: Kind = Kind::beginning("an SVG picture", &[b"<svg "]);
pub(crate) const MAN_PAGE: Kind = Kind::beginning("a man page", &[br".ie \n(.g", b".TH "]);
pub(crate) const WEIGHTS: Kind = Kind::beginning("weights", &[b"FLANKEVL"]);
pub(crate) const PLAN: Kind = Kind::beginning("a plan", &[br#"{"format":"flank-plan/"#]);
pub(crate) const BOOK: Kind =
    Kind::beginning("a book", &[b"FLANKBOK", b"FLANKBKP", b"XADEKOOB", b"DICUORAGE"]).irreplaceable();
pub(crate) const BOOK_EXPORT: Kind = Kind::beginning("an exported book", &[br#"{"board":""#]);

/// A log may be shared with other programs, so it is any text that is neither data nor games.
pub(crate) const LOG: Kind = Kind::surveyed("a log", |head, whole| {
    let is_data = matches!(head, [b'{' | b'(' | b'<', ..] | [b'[', b'A'..=b'Z', ..]) || head.contains(&0);
    // A log's lines begin with a time in brackets, and may quote games.
    let has_games =
        || !head.starts_with(b"[") && matches!(Reader::from_reader("", whole).next(), Some(Ok(_)));
    if is_data || has_games() { Content::Other } else { Content::One }
});

/// Games in `format`. Each format is a kind of its own, since each keeps things that another drops.
pub(crate) fn games(format: Format) -> Kind {
    let (name, survey): (_, Survey) = match format {
        Format::Ggf => ("games in GGF", |head, whole| count(whole, |_| is_ggf(head))),
        Format::Sgf | Format::OthelloTk => {
            ("games in SGF", |head, whole| count(whole, |_| head.starts_with(b"(") && !is_ggf(head)))
        }
        Format::Pgn => {
            ("games in PGN", |head, whole| count(whole, |_| matches!(head, [b'[', b'A'..=b'Z', ..])))
        }
        Format::Json => {
            ("games in JSON", |head, whole| count(whole, |_| head.starts_with(br#"{"format":"flank-game/"#)))
        }
        Format::Obf => {
            ("positions in OBF", |head, whole| count(whole, |first| is_line(head, Format::Obf, first)))
        }
        Format::Transcript => {
            ("transcripts", |head, whole| count(whole, |first| is_line(head, Format::Transcript, first)))
        }
    };
    Kind::surveyed(name, survey)
}

fn count(file: File, is_in_format: impl Fn(&GameRecord) -> bool) -> Content {
    let mut records = Reader::from_reader("", file);
    match records.next() {
        Some(Ok(first)) if is_in_format(&first) => records.next().map_or(Content::One, |_| Content::Several),
        _ => Content::Other,
    }
}

/// SGF begins alike, but gives the game as a number.
fn is_ggf(head: &[u8]) -> bool {
    head.starts_with(b"(;GM[Othello]")
}

/// Whether `head` begins with the line that flank would write for `record`.
fn is_line(head: &[u8], format: Format, record: &GameRecord) -> bool {
    let line = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
    line.trim_ascii().eq_ignore_ascii_case(format.write(record).trim().as_bytes())
}
