//! Choosing games by who played them, where, when, and through which position.

use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;

use crate::board::{Color, Position};
#[cfg(feature = "cli")]
use crate::formats::GameRecord;

/// Conditions that a game must all meet. The default takes every game.
#[derive(Clone, Debug, Default)]
pub(crate) struct Filter {
    pub player: Option<Words>,
    /// The side that `player` had.
    pub color: Option<Color>,
    /// A position that the game reached, in any orientation.
    pub after: Option<Position>,
    pub event: Option<Words>,
    pub years: Option<RangeInclusive<u16>>,
}

impl Filter {
    #[cfg(feature = "cli")]
    pub fn matches(&self, record: &GameRecord) -> bool {
        let has_player = |player: &Words| self.sides().any(|side| player.are_in(record.name(side)));
        let reached = |wanted: &Position| {
            let is_wanted = |seen: &Position| {
                (seen.empties(), seen.side_to_move()) == (wanted.empties(), wanted.side_to_move())
                    && seen.board().canonical().0 == wanted.board().canonical().0
            };
            record.game.positions().iter().any(is_wanted)
        };
        self.player.as_ref().is_none_or(has_player)
            && self.event.as_ref().is_none_or(|event| event.are_in(&record.event))
            && self.takes_year(year_of(&record.date))
            && self.after.as_ref().is_none_or(reached)
    }

    /// The sides on which the player is looked for.
    pub(super) fn sides(&self) -> impl Iterator<Item = Color> {
        [Color::Black, Color::White].into_iter().filter(|&side| self.color.is_none_or(|color| color == side))
    }

    pub(super) fn takes_year(&self, year: Option<u16>) -> bool {
        self.years.as_ref().is_none_or(|years| year.is_some_and(|year| years.contains(&year)))
    }
}

/// Part of a name. Its words must all be there, whole, in any order, whatever their case and accents: so
/// `ann lee` finds `Lee, Ann`, and `ann` does not find `Anna`.
#[derive(Clone, Debug)]
pub(crate) struct Words {
    words: Vec<String>,
    may_be_parts: bool,
}

impl Words {
    /// `None` if `text` has no word.
    pub fn new(text: &str) -> Option<Self> {
        let words: Vec<_> = split(&folded(text)).map(str::to_owned).collect();
        (!words.is_empty()).then_some(Self { words, may_be_parts: false })
    }

    /// For a name that is being typed: if no name in a database has the words whole, `tam hide` finds
    /// `Hideshi Tamenori`.
    pub fn parts(text: &str) -> Option<Self> {
        Self::new(text).map(|words| Self { may_be_parts: true, ..words })
    }

    pub fn are_in(&self, name: &str) -> bool {
        let name = folded(name);
        self.words.iter().all(|wanted| split(&name).any(|word| word == wanted))
    }

    /// How closely the words of `name` resemble these, from 0 to 1.
    #[cfg(feature = "cli")]
    pub fn likeness(&self, name: &str) -> f64 {
        let name = folded(name);
        let nearest =
            |wanted| split(&name).map(|word| strsim::jaro_winkler(wanted, word)).fold(0.0, f64::max);
        self.words.iter().map(|wanted| nearest(wanted)).sum::<f64>() / self.words.len() as f64
    }

    pub(super) fn are_parts_of(&self, name: &str) -> bool {
        let name = folded(name);
        self.may_be_parts && self.words.iter().all(|wanted| name.contains(wanted))
    }
}

/// In lower case, and without the accents that databases and their users often leave out.
pub(super) fn folded(name: &str) -> String {
    name.to_lowercase().nfd().filter(|mark| !('\u{300}'..='\u{36f}').contains(mark)).collect()
}

pub(super) fn split(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| c.is_whitespace() || ",()".contains(c)).filter(|word| !word.is_empty())
}

/// The year in a date as files write it: `2021-03-11`, `11/3/2021`, `20210311`, or seconds since 1970.
pub(super) fn year_of(date: &str) -> Option<u16> {
    const SECONDS_A_YEAR: u64 = 31_556_952;
    date.split(|c: char| !c.is_ascii_digit()).find_map(|digits| match digits.len() {
        4 | 8 => digits[..4].parse().ok(),
        9 | 10 => Some(1970 + (digits.parse::<u64>().ok()? / SECONDS_A_YEAR) as u16),
        _ => None,
    })
}

/// A year, or the first and the last with a hyphen between them.
pub(crate) fn parse_years(text: &str) -> Result<RangeInclusive<u16>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse(), last.trim().parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("expected a year, or two such as 2015-2020"),
    }
}
