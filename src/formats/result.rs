//! Who won a game, and how.

use super::spelling::decimal;
use crate::board::Color;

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
        let ending = match how.chars().next().map(|letter| letter.to_ascii_uppercase()) {
            Some('R') => Some(Ending::Resignation),
            Some('T') => Some(Ending::Time),
            Some('F') => Some(Ending::Forfeit),
            _ => None,
        };
        let sign = if winner == Color::Black { 1.0 } else { -1.0 };
        let margin = decimal(how).and_then(|margin| Self::from_margin(sign * margin));
        (margin.or(Some(Self::Winner(winner))), ending)
    }

    pub(super) fn parse_discs(text: &str) -> Option<Self> {
        let (black, white) = text.split_once('-')?;
        match (black.trim(), white.trim()) {
            ("1", "0") => Some(Self::Winner(Color::Black)),
            ("0", "1") => Some(Self::Winner(Color::White)),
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
        match self {
            Self::Resignation => "resignation",
            Self::Time => "time",
            Self::Agreement => "agreement",
            Self::Forfeit => "forfeit",
        }
    }

    /// The ending that a free-text reason speaks of.
    pub(super) fn from_words(reason: &str) -> Option<Self> {
        const WORDS: [(&str, Ending); 4] = [
            ("resign", Ending::Resignation),
            ("time", Ending::Time),
            ("agree adjudicat", Ending::Agreement),
            ("forfeit illegal crash hang flood protocol disconnect abandon", Ending::Forfeit),
        ];
        let reason = reason.to_ascii_lowercase();
        let is_mentioned = |words: &str| words.split(' ').any(|word| reason.contains(word));
        WORDS.into_iter().find_map(|(words, ending)| is_mentioned(words).then_some(ending))
    }
}
