//! The beginning of a source: a title, or the sign that it holds something other than games.

use crate::formats::error::{Fault, Found, Parsed};

/// More lines of words than this at the top are not a title.
const MAX_TITLE_LINES: usize = 10;
/// A source that has this many faults before any game, some in no known format, is given up.
const MAX_LEADING_FAULTS: usize = 10_000;

/// Reads up to the first good record, and tells whether the source is given up. Lines in no known
/// format before that record are a title if they are few, and otherwise one fault.
pub(in crate::formats) fn read_top(mut read: impl FnMut() -> Option<Found>) -> (Vec<Found>, bool) {
    let (mut unknown, mut others, mut has_game) = (Vec::new(), Vec::new(), false);
    while let Some(found) = read() {
        has_game = found.record.is_ok();
        if found.is_unknown() { &mut unknown } else { &mut others }.push(found);
        if has_game || unknown.is_empty() || unknown.len() + others.len() == MAX_LEADING_FAULTS {
            break;
        }
    }
    let is_given_up = !has_game && unknown.len() + others.len() == MAX_LEADING_FAULTS;
    if unknown.len() <= MAX_TITLE_LINES && (has_game || others.len() >= unknown.len()) {
        unknown.iter_mut().for_each(|found| found.is_title = found.may_be_title);
    } else if let [Found { record: Err(Fault { message, .. }), .. }, more @ ..] = &mut unknown[..]
        && let Some(last) = more.last()
    {
        if has_game || others.len() > more.len() {
            *message += &format!("; nor are {} more, up to line {}", more.len(), last.line);
        } else {
            *message += if is_given_up { "" } else { "; there is no game after it either" };
            others.clear();
        }
        message.extend(
            is_given_up.then(|| format!("; reading stopped after {MAX_LEADING_FAULTS} faults and no game")),
        );
        unknown.truncate(1);
    }
    unknown.append(&mut others);
    unknown.sort_by_key(|found| found.line);
    (unknown, is_given_up)
}

/// Names the kind of a file that begins with `head`, if it is one that people mistake for games.
pub(in crate::formats) fn refuse_other_files(head: &[u8]) -> Parsed<()> {
    const PACKED: &str = "this is a compressed file or a workbook: unpack it, or save it as text";
    const SIGNATURES: [(&[u8], &str); 11] = [
        (b"\x1f\x8b", PACKED),
        (b"PK\x03\x04", PACKED),
        (b"BZh", PACKED),
        (b"\xfd7z", PACKED),
        (b"7z\xbc\xaf", PACKED),
        (b"\x28\xb5\x2f\xfd", PACKED),
        (b"\xd0\xcf\x11\xe0", PACKED),
        (b"version https://git-lfs", "this is a Git LFS pointer, not the file itself: run git lfs pull"),
        (b"<!DOCTYPE html", "this is a web page: download the file itself, or copy the moves from it"),
        (b"{\\rtf", "this is rich text: save it as plain text"),
        (b"%PDF", "this is a PDF document: copy the moves from it"),
    ];
    let begins = |start: &[u8]| head.get(..start.len()).is_some_and(|found| found == start);
    let message = match SIGNATURES.iter().find(|(start, _)| begins(start)) {
        Some((_, message)) => message,
        None if matches!(head, [1..=127, 0, 1..=127, 0, ..]) => "this may be UTF-16: use --encoding utf-16le",
        None if matches!(head, [0, 1..=127, 0, 1..=127, ..]) => "this may be UTF-16: use --encoding utf-16be",
        None if head.iter().take(64).filter(|&&byte| byte < 9).count() > 4 => {
            "this is a binary file, and not a WTHOR one"
        }
        None => return Ok(()),
    };
    Err(Fault::unrecognised(message))
}
