//! Squares written as numbers.

use super::error::{Fault, MAX_RECORD_BYTES, Parsed};
use super::input::Input;
use super::play::{next_move_number, play};
use super::record::GameRecord;
use crate::board::{Game, Move, Position, Square};

/// A way to number the squares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Numbering {
    /// 0 for a1, 7 for h1 and 63 for h8, as in OpenSpiel. A pass is 64 or -1.
    Indices,
    /// Ten times the row plus the column, as in WTHOR: 11 for a1 and 18 for h1. A pass is 0 or -1.
    RowColumn,
    /// The squares that are empty at the start, from 1 to 60, as in Othello-GPT. 0 pads a short game.
    Tokens,
}

impl Numbering {
    const ALL: [Self; 3] = [Self::Indices, Self::RowColumn, Self::Tokens];

    /// The numbering in which `first` is a legal first move. `Tokens` has to be named.
    pub fn opened_by(first: i64) -> Option<Self> {
        [Self::Indices, Self::RowColumn].into_iter().find(|numbering| numbering.is_game(&[first]))
    }

    fn is_game(self, numbers: &[i64]) -> bool {
        self.play_on(&mut Game::new(), numbers.iter().copied()).is_ok()
    }

    fn decode(self, number: i64) -> Option<Move> {
        let index = number as usize;
        let square = match (self, number) {
            (_, -1) | (Self::Indices, 64) | (Self::RowColumn | Self::Tokens, 0) => return Some(Move::Pass),
            (Self::Indices, 0..64) => Square::try_from(index).ok(),
            (Self::RowColumn, 11..=88) => Square::new((index % 10).wrapping_sub(1), index / 10 - 1),
            (Self::Tokens, 1..=60) => {
                Square::all().filter(|&at| Position::START.disc(at).is_none()).nth(index - 1)
            }
            _ => None,
        };
        square.map(Move::Place)
    }

    pub fn play_on(self, game: &mut Game, numbers: impl IntoIterator<Item = i64>) -> Parsed<()> {
        numbers.into_iter().try_for_each(|number| match self.decode(number) {
            Some(Move::Pass) if self == Self::Tokens => Ok(()),
            Some(played) => play(game, played),
            None => {
                let (ply, name) = (next_move_number(game), ["0-63", "11-88", "1-60"][self as usize]);
                Err(format!("move {ply}: {number} is not a square ({name})").into())
            }
        })
    }

    /// The game in a text of nothing but numbers.
    pub fn parse(self, text: &str) -> Parsed<GameRecord> {
        let mut record = GameRecord::default();
        self.play_on(&mut record.game, scan(text).ok_or_else(|| Fault::unknown(text))?)?;
        Ok(record)
    }
}

/// The numbers of a text that holds nothing else. A long run of digits is taken two at a time.
pub(super) fn scan(text: &str) -> Option<Vec<i64>> {
    let words = text.split([' ', '\t', ',', ';', '[', ']', '(', ')', '"']).filter(|word| !word.is_empty());
    let numbers: Option<Vec<_>> = match words.clone().take(2).collect::<Vec<_>>()[..] {
        [run] if run.len() >= 6 && run.len().is_multiple_of(2) => pairs(run).collect(),
        _ => words.map(|word| word.parse().ok()).collect(),
    };
    numbers.filter(|numbers| !numbers.is_empty())
}

fn pairs(run: &str) -> impl Iterator<Item = Option<i64>> {
    run.as_bytes().chunks(2).map(|pair| str::from_utf8(pair).ok()?.parse::<u8>().ok().map(i64::from))
}

/// Whether three numbers in a row, among any words, begin a game. Such text is never passed over.
pub(super) fn hides_game(text: &str) -> bool {
    let words = text.split([' ', '\t', ',', ';', ':', '[', ']', '"']).filter(|word| !word.is_empty());
    let numbers: Vec<_> = words.flat_map(pairs).map(|number| number.unwrap_or(99)).collect();
    let is_start = |three: &&[i64]| three.iter().all(|number| (1..99).contains(number));
    numbers.windows(3).filter(is_start).any(|three| Numbering::ALL.iter().any(|one| one.is_game(three)))
}

/// A game from the standard start, in the numbering that its first move shows.
pub(super) fn parse_either(numbers: &[i64]) -> Parsed<GameRecord> {
    let mut record = GameRecord::default();
    let numbering = numbers.first().and_then(|&first| Numbering::opened_by(first));
    let unopened = "these numbers do not begin a game as squares 0 to 63 or 11 to 88: write a1 to h8";
    let played = (numbering.ok_or_else(|| Fault::unrecognised(unopened)))
        .and_then(|numbering| numbering.play_on(&mut record.game, numbers.iter().copied()));
    if played.is_err() && Numbering::Tokens.is_game(numbers) {
        return Err(Fault::ambiguous("these numbers are a game only as squares 1 to 60: use --from 1-60"));
    }
    // A game with its rows and columns exchanged is legal too.
    record.remarks.push(String::from(match numbering {
        Some(Numbering::Indices) => "numbers are read as squares from 0 (a1) and 7 (h1) to 63 (h8)",
        _ => "numbers are read as a row and then a column: 56 is f5",
    }));
    played.map(|()| record)
}

/// OpenSpiel's state: the square `first`, and one more on each line up to a blank one.
pub(super) fn read_column(first: &str, input: &mut Input) -> Parsed<GameRecord> {
    let (mut text, mut line) = (first.to_owned(), input.line);
    while !input.ends_question() && input.seek_text().is_some() && input.line == line + 1 {
        line += 1;
        let square = input.take_line().filter(|_| text.len() < MAX_RECORD_BYTES);
        text.extend([" ", &square.ok_or_else(|| Fault::too_long("game"))?]);
    }
    Numbering::Indices.parse(&text)
}
