//! Who won a game, and how.

use super::spelling::decimal;
use crate::board::Color;

/// Each ending in order, with its name, its letter in SGF, and the words by which a reason speaks of it.
const ENDINGS: [(Ending, &str, &str, &str); 4] = [
    (Ending::Resignation, "resignation", "R", "resign"),
    (Ending::Time, "time", "T", "time"),
    (Ending::Agreement, "agreement", "", "agree adjudicat"),
    (Ending::Forfeit, "forfeit", "F", "forfeit illegal crash hang flood protocol disconnect abandon"),
];

/// Who won, and by how much.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GameResult {
    /// Black's lead in discs.
    Margin(f64),
    /// A win by a margin that is not known.
    Winner(Color),
}

impl GameResult {
    /// The winner, unless it is a draw.
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::Winner(color) => Some(color),
            Self::Margin(margin) if margin > 0.0 => Some(Color::Black),
            Self::Margin(margin) => (margin < 0.0).then_some(Color::White),
        }
    }

    /// A result as SGF writes it (`W+4`, `B+T`), or as PGN does: the discs with Black's first, or
    /// chess's `1-0`, which is a win for Black.
    pub(super) fn parse(text: &str) -> (Option<Self>, Option<Ending>) {
        let (winner, how) = match text.split_once('+') {
            Some(("B" | "b" | "Black", how)) => (Color::Black, how),
            Some(("W" | "w" | "White", how)) => (Color::White, how),
            _ if text.eq_ignore_ascii_case("draw") => return (Some(Self::Margin(0.0)), None),
            _ => return (Self::parse_discs(text), None),
        };
        let letter = how.get(..1).map(str::to_ascii_uppercase);
        let ending = ENDINGS.iter().find(|row| Some(row.2) == letter.as_deref()).map(|row| row.0);
        let sign = if winner == Color::Black { 1.0 } else { -1.0 };
        let margin = decimal(how).and_then(|margin| Self::from_margin(sign * margin));
        (margin.or(Some(Self::Winner(winner))), ending)
    }

    pub(super) fn parse_discs(text: &str) -> Option<Self> {
        let (black, white) = text.split_once('-')?;
        match (black.trim(), white.trim()) {
            ("1", "0") => Some(Self::Winner(Color::Black)),
            ("0", "1") => Some(Self::Winner(Color::White)),
            // A double default is no draw.
            ("0", "0") => None,
            ("1/2", "1/2") | ("0.5", "0.5") | ("½", "½") => Some(Self::Margin(0.0)),
            (black, white) => {
                let (black, white) =
                    (i32::from(black.parse::<u8>().ok()?), i32::from(white.parse::<u8>().ok()?));
                (black + white <= 64).then_some(Self::Margin((black - white).into()))
            }
        }
    }

    /// A margin, if a game can have it: Edax writes -127 for an unfinished one.
    pub(super) fn from_margin(margin: f64) -> Option<Self> {
        (margin.abs() <= 64.0).then_some(Self::Margin(margin + 0.0))
    }
}

/// How a game was decided off the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The loser gave up.
    Resignation,
    /// The loser ran out of time.
    Time,
    /// The players or a referee settled the result.
    Agreement,
    /// The loser left, crashed or broke a rule.
    Forfeit,
}

impl Ending {
    /// The word for it in JSON and PGN.
    pub fn name(self) -> &'static str {
        ENDINGS[self as usize].1
    }

    pub(super) fn sgf_letter(self) -> Option<&'static str> {
        Some(ENDINGS[self as usize].2).filter(|letter| !letter.is_empty())
    }

    /// The ending that a free-text reason speaks of.
    pub(super) fn from_words(reason: &str) -> Option<Self> {
        let reason = reason.to_ascii_lowercase();
        let is_mentioned = |words: &str| words.split(' ').any(|word| reason.contains(word));
        ENDINGS.into_iter().find_map(|(ending, .., words)| is_mentioned(words).then_some(ending))
    }
}
