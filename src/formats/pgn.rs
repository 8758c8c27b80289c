//! Othello PGN: tags, then numbered moves with Black first.

use itertools::Itertools;

use super::error::{Fault, MAX_RECORD_BYTES, Parsed};
use super::fields::Field;
use super::input::{Input, is_line_end};
use super::moves::{MoveText, for_black, in_braces, leading_move, push_move, starts_with_run};
use super::record::{GameRecord, Note, XOT_MOVES};
use super::result::GameResult;
use super::spelling::{fold, is_among};
use super::{board, dates, numbers};
use crate::board::{Color, Game, Position};
use crate::sys::text::{excerpt, printable};

/// A line of moves is broken before the first number past this column.
const LINE_WIDTH: usize = 54;
/// No other tag may pose as one of these, which flank reads a field from.
const OWN_TAGS: &str = "event site date black white result fulldate variant openinglength fen size boardsize";

/// Whether a line is `[Name "value"]`, or a broken start of that.
pub(super) fn is_tag(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('[').map(str::trim_ascii_start) else { return false };
    let after = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    after.len() < rest.len() && after.trim_start().starts_with(['"', '“'])
}

/// Reads the game whose first tag `input` stands at, and moves past it even if it is bad.
pub(super) fn read(input: &mut Input) -> Parsed<GameRecord> {
    let (mut game, mut last_line, mut bytes) = (Draft::default(), input.line, 0);
    game.moves.reserve(512);
    while !(game.has_result || game.has_moves && !game.is_open() && input.ends_question())
        && input.skip_blanks().is_some()
    {
        let after_blank = input.line > last_line + 1;
        let pairs =
            if game.has_moves && !game.is_open() && !after_blank { numbered_lines(input) } else { None };
        let length = pairs.or_else(|| input.line_length()).unwrap_or(MAX_RECORD_BYTES + 1);
        bytes += length;
        if bytes > MAX_RECORD_BYTES {
            skip_to_next_game(input);
            return Err(Fault::too_long("game"));
        } else if pairs.is_some() {
            game.moves.extend([&*input.text(length), "\n"]);
        } else if !game.take(input.text(length).trim_end(), after_blank) {
            break;
        }
        input.consume(length);
        last_line = input.line;
    }
    game.finish()
}

/// The length of the next lines that are a number past 1 and plain moves. Archives put each pair on a
/// line, and taking those one at a time would double the time to read them.
fn numbered_lines(input: &mut Input) -> Option<usize> {
    // A bit for each letter, each digit, the point and the space.
    const PLAIN: u128 = 0x3ff_ffff << b'a' | 0x3ff_ffff << b'A' | 0x3ff << b'0' | 1 << b'.' | 1 << b' ';
    let is_other = |byte: u8| PLAIN.unbounded_shr(byte.into()) & 1 == 0;
    let (mut length, mut at) = (None, 0);
    while input.byte_at(at).is_some_and(|byte| byte.is_ascii_digit())
        && let Some(end) = input.find(at, is_other)
        && let [.., last] = input.peek(end + 1)[end..]
        && is_line_end(last)
        && !input.peek(end)[at..].starts_with(b"1.")
    {
        (length, at) =
            (Some(end), end + 1 + usize::from(last == b'\r' && input.byte_at(end + 1) == Some(b'\n')));
    }
    length
}

fn skip_to_next_game(input: &mut Input) {
    let mut in_moves = false;
    while let Some(first) = input.skip_blanks().filter(|first| !in_moves || !b"[(".contains(first)) {
        in_moves |= first != b'[';
        input.skip_line();
    }
}

#[derive(Default)]
struct Draft {
    record: GameRecord,
    fault: Option<Fault>,
    /// The move text so far, with all its comments in braces.
    moves: String,
    in_comment: bool,
    /// How many variations are open.
    depth: isize,
    has_event: bool,
    has_moves: bool,
    has_result: bool,
}

impl Draft {
    fn is_open(&self) -> bool {
        self.in_comment || self.depth > 0
    }

    /// Adds a line, unless it belongs to the next game.
    fn take(&mut self, mut line: &str, after_blank: bool) -> bool {
        if is_tag(line) && (!self.in_comment || after_blank || line.starts_with("[Event ")) {
            // A game with no moves ends where its tags begin again.
            let is_repeated = (self.has_event && line.starts_with("[Event "))
                || (!self.record.black.is_empty() && line.starts_with("[Black "));
            if self.has_moves || is_repeated || self.in_comment {
                return false;
            }
            // A line may hold several tags, and moves after them.
            while is_tag(line) {
                let tag =
                    split_tag(line).ok_or_else(|| format!("the tag {} is not closed", excerpt(line)).into());
                line = tag.as_ref().map_or("", |(_, _, rest)| rest.trim_start());
                let fault = tag.and_then(|(name, value, _)| self.take_tag(name, &value)).err();
                self.fault = self.fault.take().or(fault);
            }
        } else if self.has_moves
            && !self.is_open()
            && begins_game(line, after_blank, self.moves.starts_with("1."))
        {
            return false;
        }
        self.moves += if after_blank && self.in_comment { "\n" } else { "" };
        self.take_moves(line);
        true
    }

    fn take_moves(&mut self, mut line: &str) {
        while !line.is_empty() {
            let end = if self.in_comment { line.find('}') } else { line.find(['{', ';', '%', '#']) };
            let (text, rest) = line.split_at(end.unwrap_or(line.len()));
            if self.in_comment {
                self.moves += text;
            } else if let Some(last) = fold(text).split_whitespace().next_back() {
                self.moves += &fold(text);
                self.depth += text.matches('(').count() as isize - text.matches(')').count() as isize;
                let result = GameResult::parse_discs(last).filter(|_| self.depth <= 0);
                (self.has_moves, self.has_result) =
                    (true, result.is_some() || (matches!(last, "*" | "0-0") && self.depth <= 0));
                self.record.stated_result = self.record.stated_result.or(result);
            }
            line = "";
            if let Some(comment) = rest.strip_prefix(';') {
                self.moves += &in_braces(comment);
            } else if rest.starts_with(['{', '}']) {
                self.moves += &rest[..1];
                (self.in_comment, line) = (!self.in_comment, &rest[1..]);
            }
            self.moves += if line.is_empty() { "\n" } else { "" };
        }
    }

    fn take_tag(&mut self, name: &str, value: &str) -> Parsed<()> {
        let (record, lower) = (&mut self.record, name.to_ascii_lowercase());
        self.has_event |= lower == "event";
        match &*lower {
            _ if value.is_empty() || value == "?" => {}
            "black" => record.black = value.into(),
            "white" => record.white = value.into(),
            "site" => record.site = value.into(),
            "date" => record.date = dates::tidy(value),
            "event" => Field::Event.store(record, name, value),
            "result" => Field::Result.store(record, name, value),
            "termination" => Field::Reason.store(record, name, value),
            // `Date` must be `2021.03.11`, so flank's own tag keeps a date that says more than that.
            "fulldate" => record.date = value.into(),
            "openinglength" => record.opening = value.parse().unwrap_or(0),
            "fen" => record.game = Game::from_position(board::parse_field(&fold(value), None)?.game.start()),
            "variant" if value.eq_ignore_ascii_case("xot") => record.opening = XOT_MOVES,
            "size" | "boardsize" | "variant" => {
                if !is_among(&value.replace(' ', ""), "8 8x8 standard normal othello reversi fromposition") {
                    return Err(Fault::other_variant(value));
                }
            }
            _ => record.add_tag(name, value),
        }
        Ok(())
    }

    fn finish(mut self) -> Parsed<GameRecord> {
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        let moves = MoveText::scan(&self.moves)?;
        if !self.has_moves && self.record.game.start() == Position::START {
            return Err("the game has tags but no moves".into());
        } else if self.has_moves && moves.is_empty() && (moves.has_label || !self.has_result) {
            return Err(Fault::unknown(self.moves.trim_end()));
        }
        moves.add_to(&mut self.record)?;
        Ok(self.record)
    }
}

/// Whether a line is a record in its own right, rather than more moves.
fn begins_game(line: &str, after_blank: bool, is_numbered: bool) -> bool {
    if line.starts_with(['{', ';']) {
        return line.starts_with("{\"") && line.contains("\":");
    }
    let line = &*fold(line.split("; ").next().and_then(|text| text.split('{').next()).unwrap_or(line));
    let is_more = line.starts_with(|c: char| c.is_ascii_digit() || "(*;%#$-".contains(c))
        || leading_move(line.as_bytes()).is_some();
    (after_blank && (!is_more || numbers::scan(line).is_some_and(|numbers| numbers.len() > 2)))
        || (starts_with_run(line.as_bytes()) && (after_blank || is_numbered))
        || (line.starts_with("1.") && !line.starts_with("1.."))
        || line.contains("(;")
        || (!line.starts_with(|c: char| c.is_ascii_digit()) && board::find(line).is_some())
}

/// The name, the value and what follows. A quote that no `]` follows is part of the value.
fn split_tag(line: &str) -> Option<(&str, String, &str)> {
    let (name, rest) = line[1..].split_once(['"', '“'])?;
    let mut value = String::with_capacity(rest.len().min(64));
    let mut letters = rest.chars();
    loop {
        match letters.next()? {
            '\\' if letters.as_str().starts_with(['"', '\\']) => value.push(letters.next()?),
            letter @ ('"' | '”') => match letters.as_str().trim_start().strip_prefix(']') {
                Some(rest) if letter == '"' || rest.is_empty() => return Some((name.trim(), value, rest)),
                _ => value.push(letter),
            },
            letter => value.push(letter),
        }
    }
}

pub(super) fn write_result(result: GameResult) -> String {
    match result {
        GameResult::Margin(margin) if margin % 2.0 == 0.0 && margin.abs() <= 64.0 => {
            format!("{}-{}", 32.0 + margin / 2.0, 32.0 - margin / 2.0)
        }
        _ if result.winner() == Some(Color::Black) => "1-0".into(),
        _ => "0-1".into(),
    }
}

/// With `--` for a pass as PlayOK writes it, and a line break to set the game off from the next.
pub(super) fn write(record: &GameRecord) -> String {
    let (start, result) = (record.game.start(), record.result().map_or("*".into(), write_result));
    let iso = dates::iso(&record.date).unwrap_or_default();
    let date: String = iso.replace('-', ".") + &"????.??.??"[iso.len()..];
    let mut others = record.all_tags(true);
    let round = others.extract_if(.., |tag| tag.name.eq_ignore_ascii_case("round")).next();
    let round = round.map(|tag| tag.value).unwrap_or_default();
    let mut tags = vec![("Event", &record.event), ("Site", &record.site), ("Date", &date), ("Round", &round)];
    tags.extend([("Black", &record.black), ("White", &record.white), ("Result", &result)]);
    let optional = [
        ("FullDate", (iso != record.date).then(|| record.date.clone())),
        ("Termination", record.ending.map(|ending| ending.name().into())),
        ("Variant", (record.opening == XOT_MOVES).then(|| "xot".into())),
        ("OpeningLength", (![0, XOT_MOVES].contains(&record.opening)).then(|| record.opening.to_string())),
        ("FEN", (start != Position::START).then(|| board::write_fen(&start))),
    ];
    tags.extend(optional.iter().filter_map(|(name, value)| Some((*name, value.as_ref()?))));
    for tag in &mut others {
        tag.name = tag.name.replace(|c: char| !c.is_alphanumeric(), "_");
        if tag.name.is_empty() || is_among(&tag.name, OWN_TAGS) {
            tag.name.insert(0, 'X');
        }
    }
    let mut text = String::with_capacity(640);
    for (name, value) in tags.into_iter().chain(others.iter().map(|tag| (tag.name.as_str(), &tag.value))) {
        let value = printable(if value.is_empty() { "?" } else { value });
        text.extend(["[", name, " \"", &value.replace('\\', "\\\\").replace('"', "\\\""), "\"]\n"]);
    }
    text.push('\n');
    write_note(&mut text, &Note { comment: record.comment.clone(), ..Note::default() }, Color::Black);
    write_line(&mut text, record, 0);
    text + &result + "\n"
}

/// Writes the moves from the index `from` on, each followed by a space.
fn write_line(text: &mut String, record: &GameRecord, from: usize) {
    let (moves, positions) = (record.game.moves(), record.game.positions());
    let first_slot = usize::from(positions[0].side_to_move() == Color::White);
    let mut needs_number = true;
    for (index, position) in positions.iter().enumerate().take(moves.len().max(1)).skip(from) {
        if let Some(&played) = moves.get(index) {
            let slot = first_slot + index;
            if needs_number || slot.is_multiple_of(2) {
                let is_full = || text.bytes().rev().take(LINE_WIDTH).all(|byte| byte != b'\n');
                if slot > 1 && text.ends_with(' ') && is_full() {
                    text.replace_range(text.len() - 1.., "\n");
                }
                let dots = if slot.is_multiple_of(2) { ". " } else { "... " };
                text.extend([&(slot / 2 + 1).to_string(), dots]);
            }
            push_move(text, played, "--");
            text.push(' ');
        }
        let plain = text.len();
        record.notes.get(index).into_iter().for_each(|note| write_note(text, note, position.side_to_move()));
        // A variation replaces a move, so one that goes on from the last has to repeat it.
        let beyond = record.branches(index + 1).filter(|_| index + 1 == moves.len());
        for branch in record.branches(index).chain(beyond) {
            text.push('(');
            write_line(text, &branch, index);
            text.truncate(text.trim_end_matches(' ').len());
            *text += ") ";
        }
        needs_number = text.len() > plain;
    }
}

fn write_note(text: &mut String, note: &Note, mover: Color) {
    let glyphs =
        note.tags.iter().filter(|tag| tag.name == "NAG").filter_map(|tag| tag.value.parse::<u8>().ok());
    text.extend(glyphs.map(|number| format!("${number} ")));
    let eval = note.eval.map(|eval| format!("[%eval {:.2}]", for_black(mover, eval)));
    let time = note.time.map(|time| {
        let (whole, part) = (time.as_secs(), (f64::from(time.subsec_micros()) / 1e6).to_string());
        format!("[%emt {}:{:02}:{:02}{}]", whole / 3600, whole / 60 % 60, whole % 60, &part[1..])
    });
    // Braces have no escape, and in them a line like a tag would be taken for the next game.
    let lines: Vec<_> = note.comment.lines().map(printable).collect();
    let fits = !lines.iter().any(|line| line.contains('}') || is_tag(line.trim_start()));
    let braced =
        [eval, time, (fits && !lines.is_empty()).then(|| lines.join("\n"))].into_iter().flatten().join(" ");
    if !braced.is_empty() {
        text.extend(["{", if braced.starts_with('"') { " " } else { "" }, &braced, "} "]);
    }
    text.extend(lines.iter().filter(|_| !fits).map(|line| format!("; {line}\n")));
}
