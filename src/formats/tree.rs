//! The `(;KEY[value]...)` syntax that GGF and SGF share.

use std::borrow::Cow;
use std::ops::Range;

use arrayvec::ArrayString;
use encoding_rs::{BIG5, EUC_KR, GB18030, GBK, ISO_2022_JP, SHIFT_JIS, UTF_8};

use super::dates;
use super::error::{Fault, MAX_NESTING, MAX_RECORD_BYTES, Parsed};
use super::input::{Input, is_line_end};
use super::options::Encoding;
use super::record::{Dialect, GameRecord, Tag, xot_moves};
use super::spelling::{decimal, is_among};
use crate::sys::text::excerpt;

/// A key and one of its values, still escaped. `(`, `;` and `)` are keys with no value.
pub(super) type Property<'a> = (&'a str, &'a str);

type Key = ArrayString<12>;
type Place = (Key, Range<usize>);
/// The encoding that a game's `CA` names.
type Declared = Option<&'static encoding_rs::Encoding>;

/// Keys that begin a game and never a variation.
const ROOT_KEYS: &str = "GM FF SZ CA AP PB PC";
/// How far past a `(` to look for the signs of a new game.
const START_BYTES: usize = 40;
const CUT_SHORT: &str = "the game is cut short: its closing ')' is missing";
/// The names of some tags, with their keys in GGF and in SGF.
const TAGS: [(&str, [&str; 2]); 8] = [
    ("Komi", ["KM", "KM"]),
    ("BlackElo", ["RB", "BR"]),
    ("WhiteElo", ["RW", "WR"]),
    ("TimeControl", ["", "TM"]),
    ("Round", ["", "RO"]),
    ("Annotator", ["", "AN"]),
    ("Opening", ["", "ON"]),
    ("Source", ["", "SO"]),
];

/// Where on this line a game begins, if one does. GGF archives put a count before it.
pub(super) fn find_start(input: &mut Input, indent: usize) -> Option<usize> {
    let first = input.find(indent, |byte| !matches!(byte, b' ' | b'\t' | b'0'..=b'9'))?;
    let mut at = first;
    loop {
        at = input.find(at, |byte| byte == b'(' || is_line_end(byte))?;
        input.byte_at(at).filter(|&byte| byte == b'(')?;
        match input.byte_after_spaces(at + 1)? {
            b';' if at == first || starts_another(input, at, true) => return Some(at),
            b'\n' | b'\r' if at == indent => return Some(at),
            _ => at += 1,
        }
    }
}

/// Whether the `(` at `at` begins a game: `(;KEY[value]` with a root's key, or with any key if no
/// variation can begin here. In a comment that quotes a game, a backslash comes before the `]`.
fn starts_another(input: &mut Input, at: usize, any_key: bool) -> bool {
    let mut room = 1..START_BYTES;
    let end = input.find(at + 1, |byte| room.next().is_none() || b"]\\()".contains(&byte));
    let head = input.peek(end.unwrap_or(at) + 1)[at + 1..].trim_ascii_start();
    let node = head.strip_prefix(b";").filter(|_| !head.ends_with(b"\\")).map(<[u8]>::trim_ascii_start);
    let key = node.and_then(|node| str::from_utf8(&node[..node.iter().position(|&byte| byte == b'[')?]).ok());
    key.is_some_and(|key| {
        key.bytes().all(|b| b.is_ascii_alphabetic()) && (any_key || is_among(key, ROOT_KEYS))
    })
}

/// Gives `parse` the game that begins at `start`, and moves past it even if it is bad.
pub(super) fn read(
    input: &mut Input,
    start: usize,
    parse: impl FnOnce(&[Property<'_>]) -> Parsed<GameRecord>,
) -> Parsed<GameRecord> {
    input.consume(start);
    let (places, declared) = scan(input).inspect_err(|_| skip_broken_game(input))?;
    let length = places.last().map_or(0, |(_, value)| value.end);
    let (bytes, mut lost) = (input.peek(length), None);
    let whole =
        str::from_utf8(bytes).ok().filter(|_| declared.is_none_or(|one| one == UTF_8) || bytes.is_ascii());
    let decode = |(key, value): &Place| match whole.and_then(|text| text.get(value.clone())) {
        Some(text) => Cow::Borrowed(text),
        None => (declared
            .unwrap_or(UTF_8)
            .decode_without_bom_handling_and_without_replacement(&bytes[value.clone()]))
        .unwrap_or_else(|| {
            lost = lost.or(Some(*key));
            Cow::Borrowed("")
        }),
    };
    let values: Vec<_> = places.iter().map(decode).collect();
    let record =
        parse(&places.iter().zip(&values).map(|((key, _), value)| (&**key, &**value)).collect::<Vec<_>>());
    if let (Some(key), Some(name), Ok(_)) = (lost, declared.map(|declared| declared.name()), &record) {
        input.blemish =
            Some(Fault::undecodable(format_args!("{key} is left out, for it is not {name} as CA says")));
    }
    if declared.is_some() {
        input.discard(length)
    } else {
        input.consume(length)
    }
    record
}

/// The keys of a game and the places of their values. The scan ends at the start of any other game,
/// so that broken ones cost no more.
fn scan(input: &mut Input) -> Parsed<(Vec<Place>, Declared)> {
    let (mut places, mut declared) = (Vec::with_capacity(160), None);
    let (mut at, mut depth, mut key) = (0, 0, Key::new());
    loop {
        // A move alone in its node is most of an SGF game, and needs none of the care below.
        while let [b';', side @ (b'B' | b'W'), b'[', b'a'..=b'h', b'1'..=b'8' | b'a'..=b'h', b']', ..] =
            input.window.available()[at..]
            && at < MAX_RECORD_BYTES - 6
        {
            key = key_for(side);
            places.extend([(key_for(b';'), at..at), (key, at + 3..at + 5)]);
            at += 6;
        }
        let end =
            input.find(at, |byte| !byte.is_ascii_alphabetic()).ok_or_else(|| Fault::too_long("game"))?;
        if end > at {
            // Only the capitals count: `Black` was once a way to write `B`.
            let letters =
                input.peek(end)[at..].iter().filter(|letter| end - at <= 2 || letter.is_ascii_uppercase());
            key.clear();
            letters.take(key.capacity()).for_each(|letter| key.push(letter.to_ascii_uppercase().into()));
        }
        at = end + 1;
        match input.byte_at(end) {
            Some(b'[') => {
                let value = at..end_of_value(input, at, &key == "IP", declared)?;
                if &key == "CA" && input.encoding.is_none() {
                    let label =
                        String::from_utf8_lossy(&input.peek(value.end)[at..]).trim().parse::<Encoding>();
                    declared = label.ok().map(|label| label.0);
                    // Its letters are made of ASCII bytes, brackets included, so only a whole file can be decoded.
                    if declared == Some(ISO_2022_JP) {
                        return Err(Fault::undecodable(
                            "CA names ISO-2022-JP, which must hold for the whole file",
                        ));
                    }
                    declared.take_if(|encoding| !encoding.is_ascii_compatible());
                }
                at = value.end + 1;
                places.push((key, value));
            }
            Some(b'(') if end > 0 && starts_another(input, end, false) => return Err(CUT_SHORT.into()),
            Some(mark @ (b'(' | b';' | b')')) => {
                depth = depth + usize::from(mark == b'(') - usize::from(mark == b')');
                key.clear();
                places.push((key_for(mark), at..at));
                match depth {
                    0 => return Ok((places, declared)),
                    1..=MAX_NESTING => {}
                    _ => return Err(Fault::too_deep()),
                }
            }
            Some(b']') => return Err("a ']' closes nothing: in a name or a comment, write it as \\]".into()),
            Some(byte) if byte.is_ascii_whitespace() => {}
            _ => return Err(CUT_SHORT.into()),
        }
    }
}

fn key_for(byte: u8) -> Key {
    Key::from(char::from(byte).encode_utf8(&mut [0; 4])).unwrap_or_default()
}

/// The offset of the `]` that ends a value. If it `nests`, as PlayStrategy's `IP` does, brackets pair up.
fn end_of_value(input: &mut Input, mut at: usize, nests: bool, declared: Declared) -> Parsed<usize> {
    // In these, the second byte of a character may be that of `]` or `\`.
    let is_paired =
        declared.is_some_and(|encoding| [SHIFT_JIS, GBK, GB18030, BIG5, EUC_KR].contains(&encoding));
    let mut depth = 0;
    loop {
        let found =
            input.find(at, |byte| matches!(byte, b'[' | b']' | b'\\' | b'(') || (is_paired && byte > 0x80));
        at = found.ok_or_else(|| Fault::too_long("game"))?;
        match input.byte_at(at).ok_or(CUT_SHORT)? {
            b']' if depth == 0 => return Ok(at),
            b']' => depth -= 1,
            b'[' => depth += usize::from(nests),
            b'(' if starts_another(input, at, true) => return Err(CUT_SHORT.into()),
            b'(' => {}
            0xa1..=0xdf if declared == Some(SHIFT_JIS) => {}
            _ => at += usize::from(input.byte_at(at + 1).is_some()),
        }
        at += 1;
    }
}

/// Drops a game that has no end: its first line and those that look like more of it, up to any new game.
fn skip_broken_game(input: &mut Input) {
    let mut in_value = false;
    input.discard(1);
    loop {
        let found = input.find(0, |byte| {
            in_value = (in_value || byte == b'[') && byte != b']';
            byte == b'(' || is_line_end(byte)
        });
        if let Some(count) = found {
            input.consume(count)
        } else {
            input.skip_line()
        }
        match input.byte_at(0) {
            Some(b'(') if !starts_another(input, 0, in_value) => input.discard(1),
            Some(b'\n' | b'\r') if !input.options.asks && is_fragment(input) => in_value = false,
            _ => return,
        }
    }
}

/// Moves to the next line, and tells whether it begins as the inside of a game does.
fn is_fragment(input: &mut Input) -> bool {
    let Some(indent) = input.seek_text() else { return false };
    let key_end = input.find(indent, |byte| !byte.is_ascii_uppercase()).unwrap_or(indent);
    match input.byte_at(key_end) {
        Some(b'[') => key_end > indent,
        Some(b';' | b')') => key_end == indent,
        Some(b'(') => key_end == indent && starts_another(input, indent, true),
        _ => false,
    }
}

/// Whether a game is GGF rather than SGF. `presumed` is the answer if nothing in it says.
pub(super) fn is_ggf(properties: &[Property<'_>], presumed: bool) -> Parsed<bool> {
    match value_of(properties, "GM") {
        Some(game) if is_among(game, "othello reversi") => Ok(true),
        None => Ok(presumed || value_of(properties, "BO").is_some()),
        Some("1" | "2") => Ok(false),
        Some(game) => {
            let message =
                format!("the game {} is not supported: Othello is GM[2] or GM[Othello]", excerpt(game));
            Err(Fault::unsupported(message))
        }
    }
}

/// The first value of `key`.
pub(super) fn value_of<'a>(properties: &[Property<'a>], key: &str) -> Option<&'a str> {
    properties.iter().find(|(found, _)| *found == key).map(|(_, value)| value.trim())
}

/// A value as the text that it stands for.
pub(super) fn unescape(value: &str) -> String {
    let value = if value.contains('\r') { &value.replace("\r\n", "\n").replace('\r', "\n") } else { value };
    let (mut letters, mut text) = (value.trim().chars(), String::with_capacity(value.len()));
    while let Some(letter) = letters.next() {
        text.extend(if letter == '\\' { letters.next().filter(|&next| next != '\n') } else { Some(letter) });
    }
    text
}

/// Takes a property of the game as a whole, whose escapes have been undone.
pub(super) fn read_label(record: &mut GameRecord, key: &str, value: String, dialect: Dialect) {
    if matches!(key, "EV" | "GN" | "ON" | "RU" | "TY") && record.opening == 0 {
        record.opening = xot_moves(&value).unwrap_or(0);
    }
    match key {
        "PB" => record.black = value,
        "PW" => record.white = value,
        "PC" => record.site = value,
        "EV" => record.event = value,
        "DT" => record.date = dates::tidy(&value),
        // These two are flank's own: the number of imposed moves, and a tag that has no key.
        "XO" => record.opening = value.parse().unwrap_or(0),
        "XT" => value.split_once('=').into_iter().for_each(|(name, value)| record.add_tag(name, value)),
        // These describe the file, not the game.
        "" | "(" | ";" | ")" | "GM" | "FF" | "CA" | "AP" | "SZ" => {}
        _ => match TAGS.iter().find(|(_, keys)| keys[dialect as usize] == key) {
            Some((name, _)) => record.add_tag(name, &value),
            None => record.tags.push(Tag { name: key.into(), value, format: Some(dialect) }),
        },
    }
}

/// The key under which `dialect` has `tag`, if any. No tag may pose as a move or one of the `own` keys.
pub(super) fn key_of<'a>(tag: &'a Tag, dialect: Dialect, own: &str) -> Option<&'a str> {
    let shared = TAGS.iter().find(|(name, _)| name.eq_ignore_ascii_case(&tag.name));
    let key = if tag.format == Some(dialect) { &tag.name } else { shared?.1[dialect as usize] };
    let is_free = !is_among(key, "B W BO GM FF CA AP SZ PB PW PC EV DT RE XO XT") && !is_among(key, own);
    let fits = !is_among(key, "KM RB RW TM") || decimal(&tag.value).is_some();
    (is_free && fits && !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_uppercase())).then_some(key)
}

/// Writes each of `labels` that has a value.
pub(super) fn write_labels(text: &mut String, labels: &[(&str, &str)], encode: fn(&str) -> String) {
    for (key, value) in labels.iter().filter(|(_, value)| !value.is_empty()) {
        text.extend([key, "[", &encode(value), "]"]);
    }
}
