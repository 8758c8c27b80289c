//! What is remembered of one position, and when to ask it again. The scheduler is FSRS.

use chrono::{DateTime, Utc};
use rs_fsrs::{FSRS, Parameters, Rating, Seed, State};
use serde::{Deserialize, Serialize};

/// Milliseconds since 1970, by the page's clock.
pub(super) type Time = i64;

/// The end of the year 9999. Later times would overflow the scheduler's calendar.
const LAST_TIME: Time = 253_402_300_799_999;

/// The scheduler's defaults. Its own `Parameters::default` reads the system's clock, which the browser
/// build does not have.
const PARAMETERS: Parameters = Parameters {
    request_retention: 0.9,
    maximum_interval: 36500,
    w: [
        0.4072, 1.1829, 3.1262, 15.4722, 7.2102, 0.5316, 1.0651, 0.0234, 1.616, 0.1544, 1.0824, 1.9813,
        0.0953, 0.2975, 2.2042, 0.2407, 2.9466, 0.5034, 0.6567,
    ],
    decay: Parameters::DECAY,
    factor: Parameters::FACTOR,
    enable_short_term: true,
    enable_fuzz: false,
    seed: Seed::Empty,
};

/// The page stores this in the user's work, so it may only gain fields that have defaults.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Card {
    pub due: Time,
    pub answered: Time,
    /// Whether the last answer was wrong.
    pub missed: bool,
    /// Whether it has passed the first steps, of minutes, and is now asked after days.
    learnt: bool,
    /// The days after which nine in ten such answers are still remembered.
    stability: f64,
    /// From 1 to 10.
    difficulty: f64,
}

impl Card {
    /// The card after an answer. A position that has never been asked has none before.
    pub fn after(before: Option<Self>, is_right: bool, now: Time) -> Self {
        let last = before.map_or_else(rs_fsrs::Card::default, |card| rs_fsrs::Card {
            state: if card.learnt { State::Review } else { State::Learning },
            last_review: date(card.answered.min(now)),
            stability: card.stability.clamp(0.01, PARAMETERS.maximum_interval.into()),
            difficulty: card.difficulty.clamp(1.0, 10.0),
            ..rs_fsrs::Card::default()
        });
        let rating = if is_right { Rating::Good } else { Rating::Again };
        let next = FSRS::new(PARAMETERS).next(last, date(now), rating).card;
        Self {
            due: next.due.timestamp_millis(),
            answered: now,
            missed: !is_right,
            learnt: next.state == State::Review,
            stability: next.stability,
            difficulty: next.difficulty,
        }
    }

    /// A missed card waits only for other cards, so that a sitting does not end on a miss.
    pub fn is_due(&self, now: Time) -> bool {
        self.missed || self.due <= now
    }
}

fn date(time: Time) -> DateTime<Utc> {
    DateTime::from_timestamp_millis(time.clamp(0, LAST_TIME)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parameters_are_the_schedulers_own() {
        let theirs = Parameters { seed: Seed::Empty, ..Parameters::default() };
        assert_eq!(format!("{PARAMETERS:?}"), format!("{theirs:?}"));
    }

    #[test]
    fn right_answers_lengthen_the_wait_and_a_miss_shortens_it() {
        let wait = |card: Card| card.due - card.answered;
        let mut card = Card::after(None, true, 0);
        for _ in 0..4 {
            let next = Card::after(Some(card), true, card.due);
            assert!(wait(next) > wait(card), "{card:?} {next:?}");
            card = next;
        }
        let missed = Card::after(Some(card), false, card.due);
        let relearnt = Card::after(Some(missed), true, missed.due);
        assert!(missed.is_due(missed.answered) && !relearnt.is_due(relearnt.answered));
        assert!(wait(missed) < wait(relearnt) && wait(relearnt) < wait(card));
    }
}
