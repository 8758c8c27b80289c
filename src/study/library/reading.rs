//! Reading a file that the page has sent.

use std::io::Cursor;
use std::sync::Arc;

use crate::database::Database;
use crate::formats::{GameRecord, ReadError, Reader};

const MOST_MESSAGES: usize = 3;

#[derive(Clone)]
pub(super) struct Upload {
    pub name: String,
    pub bytes: Arc<[u8]>,
}

#[derive(Default)]
pub(super) struct Reading {
    pub games: Database,
    /// The first game, with the notes and variations that a database leaves out.
    pub first: Option<GameRecord>,
    pub messages: Vec<String>,
}

impl Upload {
    /// Hosts store this, so it must stay the same from release to release.
    pub fn id(&self) -> String {
        format!("{:08x}-{}", crc32fast::hash(&self.bytes), self.bytes.len())
    }

    /// Whether it is WTHOR's list of players or of tournaments.
    pub fn holds_names(&self) -> bool {
        self.has_extension("jou") || self.has_extension("trn")
    }

    pub fn is_wthor(&self) -> bool {
        self.holds_names() || self.has_extension("wtb")
    }

    fn has_extension(&self, wanted: &str) -> bool {
        self.name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(wanted))
    }

    pub fn read(&self, name_files: &[Self], most_games: usize) -> Reading {
        let (mut reading, mut faults) = (Reading::default(), 0);
        if self.holds_names() {
            return reading;
        }
        // The page puts the file's name before each message, so only WTHOR's reader, which needs it, gets it.
        let bytes = Cursor::new(self.bytes.clone());
        let mut reader = if self.is_wthor() {
            let lists = name_files.iter().map(|list| (list.name.clone(), list.bytes.to_vec()));
            Reader::from_reader(&self.name, bytes).with_name_files(lists.collect())
        } else {
            Reader::from_reader("", bytes)
        };
        for found in reader.by_ref() {
            match found {
                Ok(_) if reading.games.len() >= most_games => {
                    reading.messages.push("the rest was left out, as the library is full".into());
                    break;
                }
                Ok(record) => {
                    reading.games.add(&record);
                    reading.first.get_or_insert(record);
                }
                Err(fault) => {
                    faults += 1;
                    reading.messages.extend((faults <= MOST_MESSAGES).then(|| with_line(&fault)));
                }
            }
        }
        if faults > MOST_MESSAGES {
            reading.messages.push(format!("{} more records could not be read", faults - MOST_MESSAGES));
        }
        reading.messages.extend(reader.take_remarks().into_iter().take(MOST_MESSAGES));
        reading
    }
}

/// The reader names no place in a source without a name, and the page knows the name.
fn with_line(fault: &ReadError) -> String {
    fault.place().line().map_or_else(|| fault.to_string(), |line| format!("line {line}: {fault}"))
}
