//! The records of a command's inputs: numbered, shared out, filtered and cut to positions.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde_json::json;

use super::Console;
use crate::database::Filter;
use crate::formats::{GameRecord, Place, ReadError, ReadOptions, Reader, Source};
use crate::sys::shard::Shard;

/// A range of numbers of empty squares, which picks positions from a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Empties {
    fewest: u32,
    most: u32,
}

impl Empties {
    pub const ALL: Self = Self { fewest: 0, most: 64 };
}

impl FromStr for Empties {
    type Err = &'static str;

    /// A game passes through its empties downwards, so a range may be given either way round.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (one, other) = text.split_once('-').unwrap_or((text, text));
        match (one.trim().parse::<u32>(), other.trim().parse()) {
            (Ok(one), Ok(other)) if one.max(other) <= Self::ALL.most => {
                Ok(Self { fewest: one.min(other), most: one.max(other) })
            }
            _ => Err("expected a number from 0 to 64, or a range such as 20-40"),
        }
    }
}

impl fmt::Display for Empties {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.fewest == self.most { self.most.fmt(f) } else { write!(f, "{}-{}", self.fewest, self.most) }
    }
}

/// Which records a command works on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selection {
    pub sources: Vec<Source>,
    pub reading: ReadOptions,
    pub shard: Option<Shard>,
    pub filter: Filter,
    /// Without it, each game is taken whole.
    pub empties: Option<Empties>,
    /// Whether the records are searched, to limits that they cannot change.
    pub is_searched: bool,
    /// Whether each line from a pipe or a terminal is a question, whose sender waits for the answer.
    pub asks: bool,
    /// Whether a bad record gets a line of JSON in the place of its answer.
    pub answers_faults: bool,
}

impl Selection {
    /// Whether records may be slow to come, so that each must be answered without waiting for more.
    pub fn is_live(&self) -> bool {
        self.sources.iter().any(Source::is_live)
    }

    /// What stands among the answers for a record that has none.
    pub fn reply_to(&self, error: &ReadError) -> String {
        let Some(index) = error.place().record().filter(|_| self.answers_faults) else {
            return String::new();
        };
        let id = error.id().map(|id| format!("\"id\":{},", json!(id))).unwrap_or_default();
        format!("{{\"index\":{index},{id}\"error\":{}}}\n", json!(error.reason()))
    }

    /// `console` hears of what is passed over without being a fault.
    pub fn entries(&self, console: Option<Arc<dyn Console>>) -> Entries {
        Entries {
            selection: self.clone(),
            console,
            next_source: 0,
            reader: None,
            index: 0,
            pending: Vec::new(),
            matched: 0,
            unmatched: 0,
            left_out: 0,
            has_named_key: false,
        }
    }
}

/// A record and where it came from.
#[derive(Clone)]
pub(crate) struct Entry {
    /// Its number among all records of all inputs, bad ones included, from 1.
    pub index: u64,
    pub place: Place,
    pub record: GameRecord,
}

pub(crate) struct Entries {
    selection: Selection,
    console: Option<Arc<dyn Console>>,
    next_source: usize,
    reader: Option<Reader>,
    index: u64,
    /// What is still to come of the last game read, with the next entry last.
    pending: Vec<Entry>,
    /// Games that the filter took and refused.
    matched: u64,
    unmatched: u64,
    /// Games that never have the empties wanted.
    left_out: u64,
    /// Whether the user has been told that a key of a record does not steer its search.
    has_named_key: bool,
}

impl Iterator for Entries {
    type Item = Result<Entry, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.pending.is_empty() {
            match self.read() {
                Some(Ok(entry)) if self.selection.filter.matches(&entry.record) => self.take_positions(entry),
                Some(Ok(_)) => self.unmatched += 1,
                Some(Err(error)) => return Some(Err(error)),
                None => {
                    self.report_omissions();
                    break;
                }
            }
        }
        self.pending.pop().map(Ok)
    }
}

impl Entries {
    /// The next record of this shard.
    fn read(&mut self) -> Option<Result<Entry, ReadError>> {
        loop {
            let Some(reader) = &mut self.reader else {
                let source = self.selection.sources.get(self.next_source)?;
                self.next_source += 1;
                match source.open(&self.selection.reading.questions(self.selection.asks && source.is_live()))
                {
                    Ok(reader) => self.reader = Some(reader),
                    Err(error) => return Some(Err(error)),
                }
                continue;
            };
            let found = reader.next();
            for remark in reader.take_remarks() {
                self.console.iter().for_each(|console| console.remark(&remark));
            }
            match found {
                None => self.reader = None,
                // Every shard must hear of a file that cannot be read.
                Some(Err(error)) if error.is_about_source() => return Some(Err(error)),
                Some(found) => {
                    self.index += 1;
                    if self.selection.shard.is_none_or(|shard| shard.holds(self.index - 1)) {
                        let (index, place) = (self.index, reader.place().clone());
                        return Some(found.and_then(|record| self.check(Entry { index, place, record })));
                    }
                }
            }
        }
    }

    /// A request that sets a limit would get the answer to another question. In a file, such a key is data.
    fn check(&mut self, entry: Entry) -> Result<Entry, ReadError> {
        let Some(key) = entry.record.search_key.filter(|_| self.selection.is_searched) else {
            return Ok(entry);
        };
        let reason = format!("\"{key}\" in a record does not steer its search: the command's flags do");
        if self.selection.sources[self.next_source - 1].is_live() {
            return Err(ReadError::refusing(entry.record, entry.place, reason));
        } else if !std::mem::replace(&mut self.has_named_key, true) {
            self.console.iter().for_each(|console| console.remark(&format!("{}{reason}", entry.place)));
        }
        Ok(entry)
    }

    fn take_positions(&mut self, mut entry: Entry) {
        self.matched += 1;
        let Some(wanted) = self.selection.empties else { return self.pending.push(entry) };
        let game = &entry.record.game;
        let (fewest, most) =
            (wanted.fewest.max(game.position().empties()), wanted.most.min(game.start().empties()));
        if fewest > most {
            self.left_out += 1;
            return;
        }
        for empties in fewest..most {
            entry.record.rewind_to(empties);
            self.pending.push(entry.clone());
        }
        entry.record.rewind_to(most);
        self.pending.push(entry);
    }

    fn report_omissions(&mut self) {
        let Some(console) = self.console.take() else { return };
        if self.matched == 0 && self.unmatched > 0 {
            console.remark(&format!("the filters match no game: {} left out", self.unmatched));
        }
        if let (Some(empties), count @ 1..) = (self.selection.empties, self.left_out) {
            console.remark(&format!(
                "left out for having no position with {empties} empties: {count} of the games"
            ));
        }
    }
}
