//! Moves as people write them: run together or apart, numbered, with words around them.

use super::record::{next_move_number, play};
use super::{MAX_NESTING, Parsed, excerpt, refuse_nesting};
use crate::board::{Game, Move, Square};

/// Among words, fewer squares than this are more likely part of a sentence than a game.
const FEWEST_MOVES_AMONG_WORDS: usize = 3;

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
    /// How many moves, passes included.
    pub count: usize,
    /// Whether a move number comes before the first move.
    pub numbered: bool,
    /// The first word that could not be read, if it stands where a move should.
    unreadable: Option<String>,
}

impl MoveText {
    /// Reads ASCII-folded text. Words may come before and after the moves, but not among them.
    pub fn scan(text: &str) -> Parsed<Self> {
        let mut found = Self { steps: Vec::with_capacity(64), ..Self::default() };
        // The first word that is no move, and the first such after a move, with the steps before it.
        let (mut first_word, mut gap): (Option<&str>, Option<(&str, usize)>) = (None, None);
        let bytes = text.as_bytes();
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            let rest = &bytes[at..];
            at += match byte {
                b' ' | b'.' | b'\n' => 1,
                // The usual words, a move number and a lone square, need none of the care below.
                b'0'..=b'9'
                    if found.count > 0 && matches!(rest, [_, b'.', ..] | [_, b'0'..=b'9', b'.', ..]) =>
                {
                    2
                }
                b'a'..=b'h' | b'A'..=b'H'
                    if gap.is_none() && matches!(rest, [_, b'1'..=b'8', b' ' | b'\n' | b'\r', ..]) =>
                {
                    found.steps.extend(leading_move(rest).map(|(played, _)| Step::Play(played)));
                    found.count += 1;
                    3
                }
                b'#' | b'%' => break,
                // What came before was a label.
                b':' if found.count == 0 => {
                    first_word = None;
                    1
                }
                b'/' if rest.starts_with(b"//") && (at == 0 || bytes[at - 1] != b':') => break,
                b'{' | b'(' => comment_length(rest)?,
                b'-' if found.count > 0 && gap.is_none() && !rest.get(1).is_some_and(u8::is_ascii_digit) => {
                    found.steps.push(Step::Hyphen);
                    1
                }
                _ if is_word_byte(byte) => {
                    let length = rest.iter().position(|&b| !is_word_byte(b)).unwrap_or(rest.len());
                    let (word, next) = (&text[at..at + length], rest.get(length).copied());
                    let (steps, count) = (found.steps.len(), found.count);
                    found.numbered |=
                        count == 0 && byte.is_ascii_digit() && matches!(next, Some(b'.' | b')'));
                    match found.push_word(word, next) {
                        Ok(()) if found.count == count => {}
                        Ok(()) => {
                            if let Some((word, steps)) = gap {
                                return Ok(found.cut(steps, word));
                            }
                        }
                        Err(rest) if found.count > count + 1 => {
                            let steps = gap.map_or(found.steps.len(), |(_, steps)| steps);
                            return Ok(found.cut(steps, gap.map_or(rest, |(word, _)| word)));
                        }
                        Err(_) if gap.is_none() && resembles_moves(word, count > 0) => {
                            return Ok(found.cut(steps, word));
                        }
                        Err(_) => {
                            found.steps.truncate(steps);
                            found.count = count;
                            first_word = first_word.or(Some(word));
                            gap = gap.or((count > 0).then_some((word, steps)));
                        }
                    }
                    length
                }
                _ => 1,
            };
        }
        Ok(match first_word {
            Some(word) if found.count < FEWEST_MOVES_AMONG_WORDS => {
                let (word, steps) = gap.unwrap_or((word, 0));
                found.cut(steps, word)
            }
            _ => found,
        })
    }

    /// Whether there is nothing but punctuation, numbers and comments.
    pub fn is_empty(&self) -> bool {
        self.count == 0 && self.unreadable.is_none()
    }

    pub fn first(&self) -> Option<Move> {
        match self.steps.first()? {
            Step::Play(played) => Some(*played),
            Step::Hyphen => None,
        }
    }

    /// Plays the moves, as far as they are readable and legal.
    pub fn play_on(&self, game: &mut Game) -> Parsed<()> {
        for &step in &self.steps {
            match step {
                Step::Play(played) => play(game, played)?,
                Step::Hyphen if game.position().must_pass() => play(game, Move::Pass)?,
                Step::Hyphen => {}
            }
        }
        self.unreadable.as_ref().map_or(Ok(()), |word| {
            let number = next_move_number(game);
            Err(format!("move {number}: {word} is not a move on an 8x8 board: expected a1 to h8, or pass"))
        })
    }

    /// Ends the moves after `steps`, where `word` was found instead of one.
    fn cut(mut self, steps: usize, word: &str) -> Self {
        self.steps.truncate(steps);
        self.count = self.steps.iter().filter(|&&step| step != Step::Hyphen).count();
        Self { unreadable: Some(excerpt(word)), ..self }
    }

    /// Adds the moves of a word such as `f5d6PAc3`. The error is the part that could not be read.
    fn push_word<'a>(&mut self, word: &'a str, next: Option<u8>) -> Result<(), &'a str> {
        let mut rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
        while !rest.is_empty() {
            let (played, length) = leading_move(rest.as_bytes()).ok_or(rest)?;
            let after = &rest[length..];
            if after.as_bytes().first().is_some_and(u8::is_ascii_digit) {
                // Only the next move's number, as in `1.f5d62.c3`, may touch a square.
                if next != Some(b'.') || !after.bytes().all(|b| b.is_ascii_digit()) {
                    return Err(rest);
                }
                rest = "";
            } else {
                rest = after;
            }
            self.steps.push(Step::Play(played));
            self.count += 1;
        }
        Ok(())
    }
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
    let text = super::text::fold(text);
    match text.trim() {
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

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'@' || byte == b'_' || !byte.is_ascii()
}

/// Whether a word that is no move was probably meant as one, so that to skip it would misread.
fn resembles_moves(word: &str, after_moves: bool) -> bool {
    let squares = count_square_shapes(word);
    let short = word.len() <= 2 && !word.eq_ignore_ascii_case("vs");
    squares >= FEWEST_MOVES_AMONG_WORDS
        || (squares > 0 && (short || (after_moves && word.len() <= 4)))
        || (after_moves && short)
}

/// Whether a line holds something like moves run together, readable or not.
pub(super) fn has_run_of_squares(line: &str) -> bool {
    line.split_whitespace().any(|word| count_square_shapes(word) >= FEWEST_MOVES_AMONG_WORDS)
}

fn count_square_shapes(word: &str) -> usize {
    word.as_bytes()
        .windows(2)
        .filter(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit())
        .count()
}

/// The length of the `{comment}` or `(variation)` that `bytes` begin with.
fn comment_length(bytes: &[u8]) -> Parsed<usize> {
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
            return Err(refuse_nesting());
        } else if depth == 0 && !in_braces {
            return Ok(at + 1);
        }
    }
    Err(format!("a '{}' is never closed", char::from(bytes[0])))
}
