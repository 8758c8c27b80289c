//! Moves as text: run together or apart, numbered, with comments among them and words around them.

use super::error::{Fault, MAX_NESTING, Parsed};
use super::play::{play, refuse_word};
use super::record::{GameRecord, Tag};
use super::result::{Ending, GameResult};
use super::spelling::{color_of, decimal, fold, is_among};
use crate::board::{Color, Game, Move, Position, Square};
use crate::clock::parse_seconds;

/// Words that may stand among the moves, beside colours and numbers. The first two are units of time.
const FILLER: &str = "s ms move ply plays passes";
/// Stands for a `}` in a comment that came without braces, while it is in them.
const CLOSING_BRACE: &str = "\u{1}";
/// This many things shaped like squares are no accident.
const MANY_SQUARES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Play(Move),
    /// A pass if one is forced, and otherwise a separator.
    Hyphen,
}

/// The moves found in a piece of text, not yet checked against the rules.
#[derive(Default)]
pub(super) struct MoveText {
    steps: Vec<Step>,
    /// Each `{comment}`, `(variation)` and `$2`, and how many steps come before it.
    asides: Vec<(usize, String)>,
    /// How many moves, passes included.
    pub count: usize,
    /// The last number before the first move.
    pub number: Option<u32>,
    /// Whether any word holds two moves or more, as `f5d6` does.
    pub has_run: bool,
    /// Whether words come before the moves.
    pub has_label: bool,
    /// Whether words come after them.
    pub has_suffix: bool,
    /// A result such as `W+4`.
    result: (Option<GameResult>, Option<Ending>),
    /// The word that stands where the next move should.
    unreadable: Option<String>,
}

/// A word that is not moves.
#[derive(Clone, Copy)]
struct Stray<'a> {
    word: &'a str,
    /// How many steps come before it.
    steps: usize,
}

impl MoveText {
    /// Reads folded text. Words may come before and after the moves, but not among them.
    pub fn scan(text: &str) -> Parsed<Self> {
        let mut found = Self { steps: Vec::with_capacity(64), ..Self::default() };
        // The last word before the moves, or the first after them.
        let mut stray: Option<Stray<'_>> = None;
        let mut has_plain_word = false;
        let (bytes, mut at) = (text.as_bytes(), 0);
        while let Some(&byte) = bytes.get(at) {
            let rest = &bytes[at..];
            at += match byte {
                b' ' | b'.' | b'\n' => 1,
                // A move number and a lone square are most of a PGN file, so they skip the care below.
                b'0'..=b'9'
                    if found.count > 0 && matches!(rest, [_, b'.', ..] | [_, b'0'..=b'9', b'.', ..]) =>
                {
                    2
                }
                b'a'..=b'h' | b'A'..=b'H'
                    if stray.is_none() && matches!(rest, [_, b'1'..=b'8', b' ' | b'\n', ..]) =>
                {
                    found.steps.extend(leading_move(rest).map(|(played, _)| Step::Play(played)));
                    found.count += 1;
                    3
                }
                b'#' | b'%' | b'/' | b';' if found.is_comment_at(text, at) => break,
                b'{' | b'(' | b'$' | b'!' | b'?' => {
                    let length = aside_length(rest)?;
                    found.asides.push((found.steps.len(), text[at..at + length].to_owned()));
                    length
                }
                b'-' if found.count > 0
                    && stray.is_none()
                    && !rest.get(1).is_some_and(u8::is_ascii_digit) =>
                {
                    found.steps.push(Step::Hyphen);
                    1
                }
                b'B' | b'W' if found.count > 0 && rest.get(1) == Some(&b'+') => {
                    let result = text[at..].split([' ', '\t', ',', ';', '"']).next().unwrap_or_default();
                    found.result = GameResult::parse(result);
                    stray = stray.or(Some(Stray { word: result, steps: found.steps.len() }));
                    has_plain_word = true;
                    result.len()
                }
                _ if is_word_byte(byte) => {
                    let length = rest.iter().position(|&byte| !is_word_byte(byte)).unwrap_or(rest.len());
                    let (word, after) = text[at..].split_at(length);
                    let (steps, count) = (found.steps.len(), found.count);
                    let outcome = found.push_word(word, after);
                    let added = found.count - count;
                    match (outcome, stray) {
                        (Ok(()), _) if added == 0 => {}
                        // Moves go on after a word, or a lone square follows a near miss.
                        (Ok(()), Some(stray)) if count > 0 || (added == 1 && is_near_miss(stray.word)) => {
                            return Ok(found.cut(stray));
                        }
                        (Ok(()), _) => (stray, has_plain_word) = (None, false),
                        (Err(unread), _) if added > 1 || count_square_shapes(word) >= MANY_SQUARES => {
                            let here = Stray { word: unread, steps: found.steps.len() };
                            return Ok(found.cut(stray.filter(|_| count > 0).unwrap_or(here)));
                        }
                        (Err(_), _) => {
                            found.steps.truncate(steps);
                            found.count = count;
                            found.has_label |= count == 0;
                            has_plain_word |= word.len() > 2 && !is_near_miss(word);
                            stray = stray.filter(|_| count > 0).or(Some(Stray { word, steps }));
                        }
                    }
                    length
                }
                _ => 1,
            };
        }
        found.has_suffix = found.count > 0 && stray.is_some_and(|stray| !stray.word.contains('+'));
        // A name may follow the moves, but not something that could be one more, mistyped.
        let is_mistyped = |stray: &Stray<'_>| match found.count {
            0 => is_near_miss(stray.word) && !has_plain_word,
            _ => is_near_miss(stray.word) || (stray.word.len() <= 2 && !has_plain_word),
        };
        Ok(match stray.filter(is_mistyped) {
            Some(stray) => found.cut(stray),
            None => found,
        })
    }

    fn is_comment_at(&self, text: &str, at: usize) -> bool {
        let (before, rest) = text.split_at(at);
        let starts_word = before.is_empty() || before.ends_with([' ', '\t']);
        match rest.as_bytes() {
            // `#12` numbers a row or a player.
            [b'#', b'0'..=b'9', ..] if self.count == 0 => false,
            [b'#' | b'%', ..] => starts_word || self.count > 0,
            [b'/', b'/', ..] => !before.ends_with(':'),
            [b';', ..] if self.count > 0 && (starts_word || self.has_run) => {
                let word = rest[1..].trim_start().split(|c: char| !c.is_alphanumeric()).next();
                word.is_some_and(|word| {
                    word.len() > 2
                        && word.chars().all(char::is_alphabetic)
                        && !is_among(word, "pass black white")
                })
            }
            _ => false,
        }
    }

    /// Adds the moves of a word such as `f5d6PAc3` or `Xf5Od6`, which `after` follows.
    /// The error is the part that could not be read.
    fn push_word<'a>(&mut self, word: &'a str, after: &str) -> Result<(), &'a str> {
        let mut rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
        if self.count == 0 && rest.len() < word.len() {
            self.number = word[..word.len() - rest.len()].parse().ok();
        }
        if !rest.ends_with(|c: char| c.is_ascii_digit()) && is_filler(rest, after) {
            return Ok(());
        }
        let before = self.count;
        while !rest.is_empty() {
            let marked = || leading_move(rest.strip_prefix(['X', 'O', 'B', 'W'])?.as_bytes());
            let found = leading_move(rest.as_bytes()).or_else(|| marked().map(|(played, n)| (played, n + 1)));
            let (played, length) = found.ok_or(rest)?;
            let tail = &rest[length..];
            // Only the next move's number, as in `1.f5d62.c3`, may touch a square.
            rest = match tail.as_bytes() {
                [b'0'..=b'9', ..] if after.starts_with('.') && tail.bytes().all(|b| b.is_ascii_digit()) => "",
                [b'0'..=b'9', ..] => return Err(rest),
                _ => tail,
            };
            self.steps.push(Step::Play(played));
            self.count += 1;
        }
        self.has_run |= self.count > before + 1;
        Ok(())
    }

    /// Ends the moves where `stray` was found instead of one.
    fn cut(mut self, stray: Stray<'_>) -> Self {
        self.steps.truncate(stray.steps);
        self.count = self.steps.iter().filter(|&&step| step != Step::Hyphen).count();
        self.has_label &= self.count > 0;
        Self { unreadable: Some(stray.word.into()), has_suffix: false, ..self }
    }

    /// Whether there is no move, right or wrong.
    pub fn is_empty(&self) -> bool {
        self.count == 0 && self.unreadable.is_none()
    }

    pub fn first(&self) -> Option<Move> {
        match self.steps.first()? {
            Step::Play(played) => Some(*played),
            Step::Hyphen => None,
        }
    }

    /// Whether the first move is legal at the standard start.
    pub fn opens(&self) -> bool {
        self.first().is_some_and(|played| Position::START.play(played).is_ok())
    }

    /// Whether all the moves are a legal game from the standard start.
    pub fn is_game(&self) -> bool {
        self.opens() && self.play_on(&mut Game::new()).is_ok()
    }

    /// Plays the moves, as far as they are readable and legal.
    pub fn play_on(&self, game: &mut Game) -> Parsed<()> {
        self.play_from(0, game)
    }

    fn play_from(&self, first: usize, game: &mut Game) -> Parsed<()> {
        play_steps(&self.steps[first..], game)?;
        self.unreadable.as_ref().map_or(Ok(()), |word| Err(refuse_word(game, word)))
    }

    /// Plays the moves, and keeps their comments, their variations and any result after them.
    pub fn add_to(&self, record: &mut GameRecord) -> Parsed<()> {
        self.add_to_branch(record, 0)
    }

    /// The moves of `record` before the index `start` are another line's.
    fn add_to_branch(&self, record: &mut GameRecord, start: usize) -> Parsed<()> {
        record.stated_result = record.stated_result.or(self.result.0);
        record.ending = record.ending.or(self.result.1);
        let mut done = 0;
        for (steps, aside) in self.asides.iter().filter(|(steps, _)| *steps <= self.steps.len()) {
            play_steps(&self.steps[std::mem::replace(&mut done, *steps)..*steps], &mut record.game)?;
            add_aside(record, aside, start);
        }
        self.play_from(done, &mut record.game)
    }
}

fn play_steps(steps: &[Step], game: &mut Game) -> Parsed<()> {
    steps.iter().try_for_each(|&step| match step {
        Step::Play(played) => play(game, played),
        Step::Hyphen if game.position().must_pass() => play(game, Move::Pass),
        Step::Hyphen => Ok(()),
    })
}

/// Attaches an aside to the last move of a line that begins at the index `start`.
fn add_aside(record: &mut GameRecord, aside: &str, start: usize) {
    let last = record.game.moves().len().checked_sub(1);
    let mut inside = aside.get(1..aside.len() - 1).unwrap_or_default().trim();
    if aside.starts_with('(') {
        let at = last.unwrap_or(0).max(start);
        let mut branch = record.branch(at);
        let moves = MoveText::scan(inside).ok().filter(|m| m.count > 0 && !m.has_label && !m.has_suffix);
        // Brackets around anything but a legal line are a comment.
        if moves.is_some_and(|moves| moves.add_to_branch(&mut branch, at).is_ok()) {
            return record.attach(at, branch);
        }
    } else if !aside.starts_with('{') {
        let glyph = ["!", "?", "!!", "??", "!?", "?!"].iter().position(|&glyph| glyph == aside);
        let number = glyph.map(|index| index + 1).or(aside[1..].parse().ok());
        if let Some((last, number)) = last.zip(number) {
            record.note_mut(last).tags.push(Tag::new("NAG", number.to_string()));
        }
        return;
    }
    // PGN's commands for a score, which is Black's, and a time.
    while let Some((last, (command, rest))) =
        last.zip(inside.strip_prefix("[%").and_then(|c| c.split_once(']')))
    {
        let mover = record.game.positions()[last].side_to_move();
        let eval = command.strip_prefix("eval ").and_then(decimal).map(|eval| for_black(mover, eval));
        let time = command.strip_prefix("emt ").and_then(parse_seconds);
        if eval.is_none() && time.is_none() {
            break;
        }
        let note = record.note_mut(last);
        (note.eval, note.time, inside) = (eval.or(note.eval), time.or(note.time), rest.trim_start());
    }
    record.add_comment(last, &inside.replace(CLOSING_BRACE, "}"));
}

/// Any text as a comment that [`MoveText::scan`] takes.
pub(super) fn in_braces(comment: &str) -> String {
    format!("{{{}}}", comment.replace('}', CLOSING_BRACE))
}

/// Turns the mover's score into Black's, or Black's into the mover's.
pub(super) fn for_black(mover: Color, score: f64) -> f64 {
    if mover == Color::Black { score } else { 0.0 - score }
}

/// The moves of a field that should hold some, or nothing at all.
pub(super) fn scan_field(text: &str) -> Parsed<MoveText> {
    let text = fold(text);
    let moves = MoveText::scan(&text)?;
    let is_blank = || !text.contains(char::is_alphanumeric);
    if moves.is_empty() && !is_blank() { Err(Fault::unknown(&text)) } else { Ok(moves) }
}

/// The move that `bytes` begin with, in any spelling but a hyphen, and its length.
pub(super) fn leading_move(bytes: &[u8]) -> Option<(Move, usize)> {
    let [first, second, rest @ ..] = bytes else { return None };
    match (first.to_ascii_lowercase(), second.to_ascii_lowercase()) {
        (file @ b'a'..=b'h', rank @ b'1'..=b'8') => {
            Some((Square::new((file - b'a').into(), (rank - b'1').into())?.into(), 2))
        }
        (b'p', b'a') if rest.get(..2).is_some_and(|end| end.eq_ignore_ascii_case(b"ss")) => {
            Some((Move::Pass, 4))
        }
        (b'@', b'@') if rest.starts_with(b"@@") => Some((Move::Pass, 4)),
        (b'p', b'a' | b's') => Some((Move::Pass, 2)),
        _ => None,
    }
}

/// A field that holds one move and nothing else; there a hyphen is a pass.
pub(super) fn single_move(text: &str) -> Option<Move> {
    if let (2, Some((played, _))) = (text.len(), leading_move(text.as_bytes())) {
        return Some(played);
    }
    match fold(text).trim() {
        "-" | "--" => Some(Move::Pass),
        text => leading_move(text.as_bytes())
            .filter(|&(_, length)| length == text.len())
            .map(|(played, _)| played),
    }
}

/// Appends a move. Formatting each one would take longer than checking the game.
pub(super) fn push_move(text: &mut String, played: Move, pass: &str) {
    match played {
        Move::Place(square) => text.extend(square.name().map(char::from)),
        Move::Pass => text.push_str(pass),
    }
}

/// Whether text holds what looks like moves, readable or not. Such text is never passed over in silence.
pub(super) fn resembles_moves(text: &str) -> bool {
    let shapes = |word: &str| match count_square_shapes(word) {
        0 | 1 => usize::from(is_near_miss(word)),
        count => count,
    };
    text.split(|c: char| !c.is_ascii_alphanumeric()).map(shapes).sum::<usize>() >= MANY_SQUARES
}

/// Whether text begins with three squares run together.
pub(super) fn starts_with_run(text: &[u8]) -> bool {
    text.get(..2 * MANY_SQUARES).is_some_and(|start| start.chunks(2).all(|pair| leading_move(pair).is_some()))
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'@' || byte == b'_' || !byte.is_ascii()
}

/// Whether a word among moves says nothing that the rules do not.
fn is_filler(word: &str, after: &str) -> bool {
    match word {
        "" => true,
        // With no move after it, this is as likely to be half of a square.
        "b" => leading_move(after.trim_start_matches([' ', '\t', ':', ',', '.']).as_bytes()).is_some(),
        _ => color_of(word).is_some() || is_among(word, FILLER),
    }
}

/// Whether a word is shaped like a square: `d9`, `j10`, `6e` or `dd3`.
fn is_near_miss(word: &str) -> bool {
    let letters = word.bytes().filter(u8::is_ascii_alphabetic).count();
    let is_ordinal = ["st", "nd", "rd", "th"].iter().any(|end| word.ends_with(end));
    word.len() <= 4
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && (1..word.len()).contains(&letters)
        && !is_ordinal
}

fn count_square_shapes(word: &str) -> usize {
    word.as_bytes()
        .windows(2)
        .filter(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit())
        .count()
}

/// The length of the `{comment}`, `(variation)`, `$2` or `!?` that `bytes` begin with.
fn aside_length(bytes: &[u8]) -> Parsed<usize> {
    if !matches!(bytes[0], b'{' | b'(') {
        let signs: &[u8] = if bytes[0] == b'$' { b"0123456789" } else { b"!?" };
        return Ok(1 + bytes[1..].iter().take_while(|byte| signs.contains(byte)).count());
    }
    let (mut depth, mut in_braces) = (0, false);
    for (at, &byte) in bytes.iter().enumerate() {
        match byte {
            b'{' => in_braces = true,
            b'}' => in_braces = false,
            b'(' if !in_braces => depth += 1,
            b')' if !in_braces => depth -= 1,
            _ => {}
        }
        if depth > MAX_NESTING {
            return Err(Fault::too_deep());
        } else if depth == 0 && !in_braces {
            return Ok(at + 1);
        }
    }
    Err(format!("a '{}' is never closed", char::from(bytes[0])).into())
}
