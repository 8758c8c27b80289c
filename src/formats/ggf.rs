//! Generic Game Format: game server archives, and games sent by NBoard.

use std::time::Duration;

use super::board;
use super::error::{Fault, Parsed};
use super::moves::{push_move, single_move};
use super::play::{play_as, refuse_word};
use super::record::{Dialect, GameRecord, Tag};
use super::result::{Ending, GameResult};
use super::spelling::{decimal, fold};
use super::tree::{Property, key_of, read_label, unescape, write_labels};
use crate::board::{Color, Game, Position};
use crate::clock::{TimeControl, parse_seconds};
use crate::sys::text::printable;

const ENDINGS: [(&str, Ending); 4] =
    [("r", Ending::Resignation), ("t", Ending::Time), ("s", Ending::Agreement), ("l", Ending::Forfeit)];

/// GGF has no escapes, and its readers end a value at any `]` and a game at any `;)`.
const ESCAPES: [(&str, &str); 5] = [("%", "%25"), ("[", "%5B"), ("]", "%5D"), ("\\", "%5C"), (";", "%3B")];

/// NBoard refuses a game with a key that it does not know, so what GGF has no key for goes in
/// comments that begin with these.
const EVENT: &str = "flank-event: ";
const OPENING: &str = "flank-opening: ";
const ENDING: &str = "flank-ending: ";
const TAG: &str = "flank-tag: ";

pub(super) fn parse(properties: &[Property<'_>]) -> Parsed<GameRecord> {
    let mut record = GameRecord::default();
    for &(key, value) in properties {
        match key {
            "TY" if value.trim() == "8" => {}
            "TY" => check_type(value).map(|()| read_label(&mut record, key, decode(value), Dialect::Ggf))?,
            "BO" if !record.game.moves().is_empty() => return Err("the board BO comes after a move".into()),
            "BO" => record.game = Game::from_position(parse_board(value)?),
            "B" => play(&mut record, Color::Black, value)?,
            "W" => play(&mut record, Color::White, value)?,
            "TI" => {
                record.black_clock = record.black_clock.or(parse_clock(value));
                record.white_clock = record.white_clock.or(parse_clock(value));
            }
            "TB" => record.black_clock = parse_clock(value),
            "TW" => record.white_clock = parse_clock(value),
            "RE" => {
                let (margin, suffix) = value.split_once(':').unwrap_or((value, ""));
                record.stated_result = decimal(margin).and_then(GameResult::from_margin);
                let ending = ENDINGS.iter().find(|(name, _)| *name == suffix.trim());
                record.ending = ending.map(|&(_, ending)| ending).or(record.ending);
            }
            "CO" => {
                let (text, labels) = (decode(value), [(EVENT, "EV"), (OPENING, "XO"), (TAG, "XT")]);
                let label =
                    labels.into_iter().find_map(|(start, key)| Some((key, text.strip_prefix(start)?)));
                match (label, text.strip_prefix(ENDING)) {
                    (Some((key, value)), _) => read_label(&mut record, key, value.into(), Dialect::Ggf),
                    (_, Some(ending)) => record.ending = Ending::from_words(ending),
                    _ => record.add_comment(None, &text),
                }
            }
            _ => read_label(&mut record, key, decode(value), Dialect::Ggf),
        }
    }
    Ok(record)
}

/// The type is a size among flags, as in `s8r18`.
fn check_type(flags: &str) -> Parsed<()> {
    let size = flags.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty());
    match size {
        Some("88") => Err(Fault::other_variant("octagonal 10x10 (88)")),
        Some(size) if size != "8" && size.len() < 4 => Err(Fault::other_size(size)),
        _ if flags.contains(['a', 'A']) => Err(Fault::other_variant("anti")),
        _ => Ok(()),
    }
}

fn parse_board(value: &str) -> Parsed<Position> {
    let value = fold(value).replace(['\r', '\n'], " ");
    let cells = value.trim().trim_start_matches(|c: char| c.is_ascii_digit());
    match &value.trim()[..value.trim().len() - cells.len()] {
        "8" | "" => Ok(board::parse_position(cells, None)?.0),
        size => Err(Fault::other_size(&size[..size.len().min(4)])),
    }
}

/// A move is `square/eval/seconds`.
fn play(record: &mut GameRecord, color: Color, value: &str) -> Parsed<()> {
    let mut fields = value.split('/');
    let played = fields.next().and_then(single_move).ok_or_else(|| refuse_word(&record.game, value))?;
    let before = record.game.moves().len();
    play_as(&mut record.game, color, played)?;
    let mut field = || fields.next().filter(|field| !field.is_empty());
    let (eval, time) = (field().and_then(decimal), field().and_then(parse_time));
    if (eval.is_some() || time.is_some()) && record.game.moves().len() > before {
        record.notes.reserve(64usize.saturating_sub(record.notes.len()));
        let note = record.note_mut(record.game.moves().len() - 1);
        (note.eval, note.time) = (eval, time);
    }
    Ok(())
}

/// `main/increment/grace`. A part may end in `,N30`, a number of moves, which is dropped.
fn parse_clock(value: &str) -> Option<TimeControl> {
    let mut parts = value.split('/').map(|part| part.split(',').next().unwrap_or(part).trim());
    let mut next =
        || parts.next().map(|part| if part.is_empty() { Some(Duration::ZERO) } else { parse_time(part) });
    let control = TimeControl::fischer(next()??, next().unwrap_or(Some(Duration::ZERO))?);
    next().map_or(Some(control), |grace| Some(control.with_grace(grace?)))
}

/// Some programs write the decimal comma of their locale.
fn parse_time(text: &str) -> Option<Duration> {
    parse_seconds(text.trim()).or_else(|| parse_seconds(&text.trim().replace(',', ".")))
}

pub(super) fn write(record: &GameRecord) -> String {
    let mut text = String::with_capacity(1024);
    text += "(;GM[Othello]";
    let GameRecord { site, event, date, black, white, .. } = record;
    write_labels(&mut text, &[("PC", site), ("DT", date), ("PB", black), ("PW", white)], encode);
    let clocks = match (record.black_clock, record.white_clock) {
        (black, white) if black == white => vec![("TI", black)],
        (black, white) => vec![("TB", black), ("TW", white)],
    };
    for (key, clock) in clocks {
        if let Some(clock) = clock {
            let times = [clock.main(), clock.increment(), clock.grace().unwrap_or_default()];
            text += &format!("{key}[{}]", times.map(write_time).join("/"));
        }
    }
    let mut tags = record.all_tags(false);
    let is_type = |tag: &mut Tag| {
        key_of(tag, Dialect::Ggf, "") == Some("TY") && check_type(&encode(&tag.value)).is_ok()
    };
    let usual = if record.komi.is_some() { "8k" } else { "8" };
    let kind = tags.extract_if(.., is_type).next().map_or(usual.into(), |tag| tag.value);
    write_labels(&mut text, &[("TY", &kind), ("RE", &write_result(record))], encode);
    let mut comments: Vec<_> = record.comment.lines().map(String::from).collect();
    comments.extend((!event.is_empty()).then(|| format!("{EVENT}{event}")));
    comments.extend((record.opening > 0).then(|| format!("{OPENING}{}", record.opening)));
    comments.extend((record.ending == Some(Ending::Agreement)).then(|| format!("{ENDING}agreement")));
    for tag in &tags {
        match key_of(tag, Dialect::Ggf, "TY TI TB TW CO") {
            Some(key) => text.extend([key, "[", &encode(&tag.value), "]"]),
            None => comments.push(format!("{TAG}{}={}", tag.name, tag.value)),
        }
    }
    comments.iter().for_each(|comment| write_labels(&mut text, &[("CO", comment)], encode));
    let start = record.game.start().to_string().replace('X', "*");
    let rows: Vec<_> = (0..8).map(|rank| &start[8 * rank..8 * rank + 8]).collect();
    text += &format!("BO[8 {}{}]", rows.join(" "), &start[64..]);
    for (index, (played, position)) in record.game.moves().iter().zip(record.game.positions()).enumerate() {
        text += if position.side_to_move() == Color::Black { "B[" } else { "W[" };
        push_move(&mut text, *played, "PA");
        let (eval, time) = record.notes.get(index).map_or((None, None), |note| (note.eval, note.time));
        if eval.is_some() || time.is_some() {
            text += &eval.map_or("/".into(), |eval| format!("/{eval:.2}"));
            text.extend(time.map(|time| format!("/{:.2}", time.as_secs_f64())));
        }
        text.push(']');
    }
    text + ";)"
}

fn write_result(record: &GameRecord) -> String {
    // NBoard refuses the suffix for an agreed result.
    let is_agreed = record.ending == Some(Ending::Agreement);
    let suffix = ENDINGS.iter().find(|&&(_, ending)| Some(ending) == record.ending && !is_agreed);
    let suffix = suffix.map(|(name, _)| format!(":{name}")).unwrap_or_default();
    match record.result() {
        Some(GameResult::Margin(margin)) => format!("{margin:+.3}{suffix}"),
        // GGF has only margins; servers score a game given up as a wipeout.
        Some(GameResult::Winner(winner)) => {
            let suffix = if suffix.is_empty() && !is_agreed { ":r" } else { &suffix };
            format!("{}64.000{suffix}", if winner == Color::Black { '+' } else { '-' })
        }
        None => "?".into(),
    }
}

fn write_time(time: Duration) -> String {
    let (seconds, millis) = (time.as_secs(), time.subsec_millis());
    let fraction = if millis == 0 { String::new() } else { format!(".{millis:03}") };
    format!("{:02}:{:02}{fraction}", seconds / 60, seconds % 60)
}

fn encode(text: &str) -> String {
    let needed = ESCAPES.iter().filter(|(plain, _)| text.contains(plain));
    needed.fold(printable(text), |text, (plain, code)| text.replace(plain, code))
}

fn decode(value: &str) -> String {
    let needed = ESCAPES.iter().rev().filter(|_| value.contains('%'));
    needed.fold(unescape(value), |text, (plain, code)| text.replace(code, plain))
}
