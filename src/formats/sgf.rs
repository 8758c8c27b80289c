//! Smart Game Format, game 2.

use itertools::Itertools;

use super::dates;
use super::error::{Fault, Parsed};
use super::moves::{for_black, push_move, single_move};
use super::play::{next_move_number, play_as, refuse_word};
use super::record::{Dialect, GameRecord, Tag};
use super::result::{Ending, GameResult};
use super::spelling::{decimal, is_among};
use super::tree::{Property, key_of, read_label, unescape, value_of, write_labels};
use crate::board::{Bitboard, Color, Game, Move, Position, Square};
use crate::clock::parse_seconds;
use crate::sys::text::{excerpt, printable};

/// Keys that describe the game, in whichever node they stand.
const GAME_KEYS: &str = "PB PW PC EV DT RE SZ RU KM";

/// Which row the second letter of a point such as `fe` counts from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rows {
    /// `a` is row 1, which Othello draws at the top.
    FromTop,
    /// `a` is row 8. GoGui writes this, since Go draws row 1 at the bottom.
    FromBottom,
}

pub(super) fn parse(properties: &[Property<'_>], rows: Rows) -> Parsed<GameRecord> {
    let first = properties.iter().position(|(key, _)| matches!(*key, "B" | "W" | ")")).unwrap_or(0);
    let is_white_first = properties.get(first).is_some_and(|(key, _)| *key == "W");
    let start =
        parse_setup(&properties[..first], if is_white_first { Color::White } else { Color::Black }, rows)?;
    let mut record = GameRecord::from(Game::from_position(start));
    read_line(&mut record, properties.get(1..).unwrap_or_default(), rows, true)?;
    record.date = value_of(properties, "XD").map_or(record.date, unescape);
    Ok(record)
}

/// Reads nodes up to a `)`. At a fork, the first branch goes on and the others are its variations.
fn read_line(record: &mut GameRecord, rest: &[Property<'_>], rows: Rows, is_main: bool) -> Parsed<()> {
    let length = rest.iter().position(|(key, _)| matches!(*key, "(" | ")")).unwrap_or(rest.len());
    for node in rest[..length].split(|(key, _)| *key == ";").filter(|node| !node.is_empty()) {
        read_node(record, node, rows, is_main)?;
    }
    let (fork, mut depth) = (record.game.moves().len(), 0);
    let trees = rest[length..].split_inclusive(|(key, _)| {
        depth += i32::from(*key == "(") - i32::from(*key == ")");
        depth == 0
    });
    for (index, inside) in trees.filter_map(|tree| tree.strip_prefix(&[("(", "")])).enumerate() {
        if index == 0 {
            read_line(record, inside, rows, is_main)?;
        } else {
            let mut branch = record.branch(fork);
            let fault = read_line(&mut branch, inside, rows, false).err();
            record.remarks.extend(fault.map(|fault| format!("a variation is cut at {}", fault.message)));
            record.attach(fork, branch);
        }
    }
    record.variations.sort_by_key(|variation| variation.at);
    Ok(())
}

fn read_node(record: &mut GameRecord, node: &[Property<'_>], rows: Rows, is_main: bool) -> Parsed<()> {
    let is_root = is_main && record.game.moves().is_empty();
    for &(key, value) in node {
        let number = || next_move_number(&record.game);
        let played = match (key, value.trim_ascii()) {
            ("B" | "W", "" | "tt") => Some(Move::Pass),
            ("B" | "W", value) => parse_point(value, rows).map(Move::Place).or_else(|| single_move(value)),
            ("AB" | "AW" | "AE", _) if !is_main || !record.game.moves().is_empty() => {
                return Err(format!("move {}: discs are set up in the middle of the game", number()).into());
            }
            _ => continue,
        };
        let played = played.ok_or_else(|| refuse_word(&record.game, value))?;
        play_as(&mut record.game, if key == "B" { Color::Black } else { Color::White }, played)?;
        if node.len() == 1 {
            return Ok(());
        }
    }
    // Passes are not written, so what a node says goes with the last disc.
    let last = record.game.moves().iter().rposition(|played| played.square().is_some());
    // Edax has its first move in the root.
    let is_root = is_root && (last.is_none() || value_of(node, "GM").is_some());
    for &(key, value) in node.iter().filter(|(key, _)| !matches!(*key, "B" | "W" | "AB" | "AW" | "AE" | "PL"))
    {
        match (key, last) {
            ("XD" | "IP", _) => {}
            ("SZ", _) if !matches!(value.trim(), "8" | "8:8") => {
                return Err(Fault::other_variant(value.trim()));
            }
            ("RU", _) if value.to_ascii_lowercase().contains("anti") => {
                return Err(Fault::other_variant(value));
            }
            ("RE", _) if value.trim() == "0" => record.stated_result = Some(GameResult::Margin(0.0)),
            ("RE", _) if value.trim().eq_ignore_ascii_case("void") => record.add_tag("Termination", "void"),
            ("RE", _) => (record.stated_result, record.ending) = GameResult::parse(value.trim()),
            ("C", _) => record.add_comment(last, &unescape(value)),
            // The value is Black's. `XS`, the seconds that the move took, is flank's own.
            ("V", Some(last)) => {
                let mover = record.game.positions()[last].side_to_move();
                record.note_mut(last).eval = decimal(value).map(|value| for_black(mover, value));
            }
            ("XS", Some(last)) => record.note_mut(last).time = parse_seconds(value),
            (_, Some(last)) if !is_root && !is_among(key, GAME_KEYS) => {
                let value = unescape(value);
                let named =
                    value.split_once('=').filter(|_| key == "XT").map(|(name, value)| Tag::new(name, value));
                let tag = named.unwrap_or(Tag { name: key.into(), value, format: Some(Dialect::Sgf) });
                record.note_mut(last).tags.push(tag);
            }
            _ => read_label(record, key, unescape(value), Dialect::Sgf),
        }
    }
    Ok(())
}

fn parse_setup(setup: &[Property<'_>], mut side: Color, rows: Rows) -> Parsed<Position> {
    let (mut black, mut white, mut touched) = (0, 0, 0);
    for &(key, value) in setup {
        match key {
            "PL" => side = if matches!(value.trim(), "W" | "w" | "2") { Color::White } else { Color::Black },
            "AB" | "AW" | "AE" if !value.is_empty() => {
                let set = parse_points(value, rows)
                    .ok_or_else(|| format!("{} is not a square of an 8x8 board", excerpt(value)))?;
                black = if key == "AB" { black | set } else { black & !set };
                white = if key == "AW" { white | set } else { white & !set };
                touched |= set;
            }
            _ => {}
        }
    }
    if touched == 0 && value_of(setup, "IP").is_some_and(|start| !start.starts_with("8/8/8/3pP3/3Pp3/8/8/8"))
    {
        return Err(Fault::unsupported("a start other than the standard one in IP is not supported"));
    }
    // A file that says nothing of the centre means the usual four discs.
    let [usual_black, usual_white] = [Color::Black, Color::White].map(|color| Position::START.discs(color));
    if touched & (usual_black | usual_white) == 0 {
        (black, white) = (black | usual_black, white | usual_white);
    }
    Ok(Position::from_discs(black, white, side))
}

/// `f5`, or the same square as Go writes it, `fe`.
fn parse_point(text: &str, rows: Rows) -> Option<Square> {
    match *text.as_bytes() {
        [file, rank] if rank.is_ascii_alphabetic() => {
            let [file, rank] =
                [file, rank].map(|letter| letter.to_ascii_lowercase().wrapping_sub(b'a').into());
            Square::new(file, if rows == Rows::FromTop { rank } else { 7usize.checked_sub(rank)? })
        }
        _ => single_move(text)?.square(),
    }
}

/// A point, or a rectangle given by two corners.
fn parse_points(text: &str, rows: Rows) -> Option<u64> {
    let Some((from, to)) = text.split_once(':') else {
        return parse_point(text.trim(), rows).map(Square::bit);
    };
    let (from, to) = (parse_point(from.trim(), rows)?, parse_point(to.trim(), rows)?);
    let between = |a: usize, b: usize, value| (a.min(b)..=a.max(b)).contains(&value);
    let inside =
        |s: &Square| between(from.file(), to.file(), s.file()) && between(from.rank(), to.rank(), s.rank());
    Some(Square::all().filter(inside).map(Square::bit).sum())
}

/// `gap` goes between the nodes.
pub(super) fn write(record: &GameRecord, gap: &str) -> String {
    let mut text = write_root(record) + gap;
    write_line(&mut text, record, 0, gap);
    text + ")"
}

/// othelloTk takes only the lines that begin with a move, and needs each pass spelt as `@@@@`.
pub(super) fn write_for_othellotk(record: &GameRecord) -> String {
    let mut text = write_root(record).replace('\n', " ");
    for (&played, position) in record.game.moves().iter().zip(record.game.positions()) {
        text.extend(['\n', ';', letter(position.side_to_move()), '[']);
        push_move(&mut text, played, "@@@@");
        text.push(']');
    }
    text + "\n)"
}

/// A game and more variations of it as one SGF tree, with one move a line.
///
/// Each of `variations` is a whole game, and is added by [`GameRecord::add_line`].
///
/// ```
/// let [main, variation] = ["f5d6c3", "f5f6"].map(|moves| flank::parse_game(moves).unwrap());
/// let text = flank::write_sgf_with_variations(&main, &[variation]);
/// assert!(text.replace('\n', "").ends_with(";B[f5](;W[d6];B[c3])(;W[f6]))"));
/// ```
pub fn write_sgf_with_variations(main: &GameRecord, variations: &[GameRecord]) -> String {
    let mut record = main.clone();
    for line in variations {
        record.add_line(&line.game, &line.notes);
    }
    write(&record, "\n") + "\n"
}

/// Writes the moves from the index `from` on. Passes are left out: no spelling suits every reader.
fn write_line(text: &mut String, record: &GameRecord, from: usize, gap: &str) {
    let (moves, mut forks) = (record.game.moves(), Vec::new());
    for index in from..=moves.len() {
        if record.variations.iter().any(|variation| variation.at == index) {
            forks.push(index);
            // A branch must begin with a node, even if this line has no more.
            let is_bare = text.trim_end().ends_with('(');
            let is_over = moves[index..].iter().all(|played| played.square().is_none());
            text.extend([if is_bare { ";(" } else { "(" }, gap, if is_over { ";" } else { "" }]);
        }
        let Some(&played @ Move::Place(_)) = moves.get(index) else { continue };
        let mover = record.game.positions()[index].side_to_move();
        text.extend([';', letter(mover), '[']);
        push_move(text, played, "");
        text.push(']');
        if let Some(note) = record.notes.get(index) {
            text.extend(note.eval.map(|eval| format!("V[{:.2}]", for_black(mover, eval))));
            text.extend(note.time.map(|time| format!("XS[{}]", time.as_secs_f64())));
            write_annotations(text, &note.comment, &note.tags);
        }
        *text += gap;
    }
    for index in forks.into_iter().rev() {
        text.extend([")", gap]);
        for branch in record.branches(index) {
            text.extend(["(", gap]);
            write_line(text, &branch, index, gap);
            text.extend([")", gap]);
        }
    }
}

fn write_annotations(text: &mut String, comment: &str, tags: &[Tag]) {
    let key = |tag| key_of(tag, Dialect::Sgf, "AB AW AE PL C XD XS IP").unwrap_or("XT");
    // A node has each key once, with a list of values.
    for (key, tags) in &tags.iter().sorted_by_key(|tag| key(tag) == "XT").chunk_by(|tag| key(tag)) {
        *text += key;
        for Tag { name, value, .. } in tags {
            let value = if key == "XT" { &format!("{name}={value}") } else { value };
            text.extend(["[", &escape(value), "]"]);
        }
    }
    write_labels(text, &[("C", comment)], escape_lines);
}

/// The opening bracket and the first node, which holds the labels and the start.
fn write_root(record: &GameRecord) -> String {
    let mut text = String::with_capacity(1024);
    text += "(;GM[2]FF[4]CA[UTF-8]SZ[8]";
    let GameRecord { site, event, date, black, white, .. } = record;
    // `DT` must be an ISO date, so flank's own `XD` keeps a date that says more than that.
    let iso_date = dates::iso(date).unwrap_or_default();
    let full_date = if iso_date == *date { "" } else { date };
    let opening = if record.opening > 0 { record.opening.to_string() } else { String::new() };
    write_labels(&mut text, &[("PC", site), ("EV", event), ("DT", &iso_date), ("XD", full_date)], escape);
    write_labels(&mut text, &[("PB", black), ("PW", white), ("XO", &opening)], escape);
    text.extend(record.result().map(|result| format!("RE[{}]", write_result(result, record.ending))));
    let start = record.game.start();
    let empty_centre = (!Position::START.board().empty_squares() & start.board().empty_squares()).0;
    let sets = [("AB", start.discs(Color::Black)), ("AW", start.discs(Color::White)), ("AE", empty_centre)];
    for (key, set) in sets.into_iter().filter(|&(_, set)| set != 0) {
        text += key;
        text.extend(Bitboard(set).into_iter().map(|square| format!("[{square}]")));
    }
    text += &format!("PL[{}]", letter(start.side_to_move()));
    write_annotations(&mut text, &record.comment, &record.all_tags(true));
    text
}

fn write_result(result: GameResult, ending: Option<Ending>) -> String {
    let Some(winner) = result.winner() else { return "0".into() };
    let how = match (ending.and_then(Ending::sgf_letter), result) {
        (Some(letter), _) => letter.into(),
        (_, GameResult::Margin(margin)) => margin.abs().to_string(),
        (_, GameResult::Winner(_)) => String::new(),
    };
    format!("{}+{how}", letter(winner))
}

fn letter(color: Color) -> char {
    if color == Color::Black { 'B' } else { 'W' }
}

fn escape(text: &str) -> String {
    escape_lines(&printable(text))
}

/// A `(;` in a value is escaped too, or it could be taken for the next game after one that was cut short.
fn escape_lines(text: &str) -> String {
    let text = text.lines().map(printable).join("\n").replace('\\', "\\\\").replace(']', "\\]");
    let before = ["(", " ", "\n"].into_iter().filter(|_| text.contains('('));
    before.fold(text.clone(), |text, before| text.replace(&format!("{before};"), &format!("{before}\\;")))
}
