//! What people and apps write around a game: `Black: Ann`, `Game 2`, a date or a score.

use crate::board::Color;
use crate::formats::fields::Field;
use crate::formats::record::GameRecord;
use crate::formats::result::GameResult;
use crate::formats::spelling::{fold, is_among, side_to_move};

/// Words that make a line a caption.
const TELLING_WORDS: &str = "vs wins won lost loses resigns resigned draw drawn timeout";
/// Captions that no game follows must not fill the memory.
const MAX_VALUES: usize = 256;

/// What one line says about a game, or several lines.
#[derive(Default)]
pub(super) struct Caption {
    /// Each field with its label and its text.
    pub values: Vec<(Field, String, String)>,
    /// The side to move, if that is what it says.
    pub side: Option<Color>,
}

impl Caption {
    pub fn of(values: &[(Field, &str)]) -> Self {
        let labelled = |&(field, value): &(Field, &str)| (field, format!("{field:?}"), value.into());
        Self { values: values.iter().map(labelled).collect(), side: None }
    }

    /// A line such as `Black: Ann  White: Bo`, if its first label is known.
    pub fn labelled(line: &str) -> Option<Self> {
        // A row of a table may have a time of day in it.
        let (mut label, mut rest) =
            line.split_once([':', '：']).filter(|(label, _)| !label.contains([',', ';', '\t']))?;
        let known = |label: &str| Some(Field::named(label).0).filter(|&field| field != Field::Other);
        let (mut field, mut values) = (known(label)?, Vec::new());
        while let Some((before, after)) = rest.split_once([':', '：'])
            && let Some((value, name)) = before.trim_end().rsplit_once(char::is_whitespace)
            && let Some(next) = known(name).filter(|_| !matches!(field, Field::Comment | Field::Hint))
        {
            values.push((field, label.into(), value.trim_end_matches([',', ';', '/', '|', ' ']).into()));
            (field, label, rest) = (next, name, after);
        }
        values.push((field, label.to_owned(), rest.to_owned()));
        // Under a board, `Black: 13` counts discs.
        values.retain(|(field, _, value)| {
            !matches!(field, Field::Black | Field::White) || value.trim().parse::<u8>().is_err()
        });
        let side = (field == Field::Side).then(|| side_to_move(&fold(rest))).flatten();
        Some(Self { values, side })
    }

    /// A line with no label that says who is to move, or has a date, a score or two players in it.
    pub fn unlabelled(line: &str, folded: &str) -> Option<Self> {
        // As Reversatile ends a game: `Ann  (B)  19:45  (W)  Bo`.
        if let Some(((black, _), (_, white))) = line.split_once("(B)  ").zip(line.split_once("  (W)")) {
            return Some(Self::of(&[(Field::Black, black), (Field::White, white)]));
        } else if let (Some(_), _) | (_, Some(_)) = GameResult::parse(folded) {
            return Some(Self::of(folded.contains('+').then_some((Field::Result, folded)).as_slice()));
        }
        let is_date =
            |word: &str| word.split(['-', '/', '.']).map(|part| part.parse::<u16>().is_ok()).eq([true; 3]);
        let is_telling = |word: &str| {
            is_among(word.trim_end_matches(['.', '!']), TELLING_WORDS)
                || is_date(word)
                || GameResult::parse(word).0.is_some()
        };
        let is_numbered_heading = folded.split_once(' ').is_some_and(|(label, rest)| {
            Field::named(label).0 != Field::Other
                && rest.starts_with(|c: char| c.is_ascii_digit() || c == '#')
        });
        let side = side_to_move(folded);
        let is_caption = side.is_some()
            || is_numbered_heading
            || folded.contains("://")
            || folded.to_ascii_lowercase().contains("game over")
            || folded.replace(" - ", "-").split([' ', '\t', ',', ';', '(', ')']).any(is_telling);
        is_caption.then_some(Self { values: Vec::new(), side })
    }

    pub fn first_field(&self) -> Option<Field> {
        self.values.first().map(|&(field, ..)| field)
    }

    /// Whether `other` gives again what is known, and so must be another game's.
    pub fn is_repeated_by(&self, other: &Self) -> bool {
        let mut fields =
            other.values.iter().map(|&(field, ..)| field).filter(|&field| field < Field::Comment);
        fields.any(|field| self.values.iter().any(|&(known, ..)| known == field))
    }

    pub fn add(&mut self, other: Self) {
        self.values.extend(other.values.into_iter().take(MAX_VALUES.saturating_sub(self.values.len())));
        self.side = other.side.or(self.side);
    }

    pub fn store_in(mut self, record: &mut GameRecord) {
        self.values.sort_by_key(|&(field, ..)| field);
        self.values.iter().for_each(|(field, label, value)| field.store(record, label, value));
    }
}
