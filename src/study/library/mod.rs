//! `library` and `open`: the user's files of games, and the one database that they make together.

mod reading;

use std::collections::HashMap;

use reading::{Reading, Upload};
use serde::{Deserialize, Serialize};

use super::game::{GameView, view};
use super::{Error, Study};
use crate::analysis::counted;
use crate::database::{Database, GameId};
use crate::formats::GameRecord;
use crate::openings::names::NAMED_OPENINGS;

/// The page can add games until there are this many.
const MOST_GAMES: usize = 2_000_000;
/// The page suggests the names of this many players, the busiest. Any other can still be typed.
const MOST_PLAYERS: usize = 5000;

#[derive(Default)]
pub(super) struct Library {
    /// The games of all the files, each once.
    pub games: Database,
    files: Vec<GameFile>,
    /// The whole records of the games that have a file to themselves.
    studies: HashMap<GameId, GameRecord>,
}

struct GameFile {
    listing: Listing,
    games: Database,
    /// Its first game, with the notes and variations that a database leaves out.
    first: Option<GameRecord>,
    /// WTHOR's files are kept whole: the games are read again when a file of names comes or goes.
    wthor: Option<Upload>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "GameFile"))]
struct Listing {
    id: String,
    name: String,
    games: usize,
    /// How many of its games an earlier file has too.
    repeated: usize,
    /// Whether it was named on the command line, and so is not kept with the user's work.
    given: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Library"))]
pub(super) struct LibraryView {
    games: usize,
    /// The files named on the command line.
    files: Vec<String>,
    /// Those, and the files that the page has added.
    all_files: Vec<Listing>,
    players: Vec<String>,
    openings: Vec<NamedOpening>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct NamedOpening {
    name: &'static str,
    moves: &'static str,
}

/// What became of a file.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct Opened {
    /// From `open`, the file's only game.
    game: Option<GameView>,
    /// The id under which the host is to keep the file, if it has joined the library.
    file: Option<String>,
    /// How many games are new to the library.
    added: usize,
    messages: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GameRequest {
    id: GameId,
}

/// A request to remove a file, and its answer.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FileId {
    file: String,
}

impl Study {
    /// Adds the games of a file that was named on the command line.
    #[cfg(feature = "cli")]
    pub(crate) fn add_given(&self, name: String, games: Database, first: Option<GameRecord>) {
        let mut library = self.library_mut();
        let id = format!("given-{}", library.files.len());
        let listing = Listing { id, name, games: games.len(), repeated: 0, given: true };
        library.push(GameFile { listing, games, first, wthor: None });
    }

    #[cfg(feature = "cli")]
    pub(crate) fn game_count(&self) -> usize {
        self.library().games.len()
    }

    /// Answers with the file's game if it has just one, and otherwise adds its games.
    pub(super) fn open(&self, name: &str, bytes: &[u8]) -> Result<Opened, Error> {
        let (upload, reading) = self.read(name, bytes);
        match &reading.first {
            Some(record) if reading.games.len() == 1 => {
                Ok(Opened { game: Some(view(record)), file: None, added: 0, messages: reading.messages })
            }
            _ => self.library_mut().add(upload, reading),
        }
    }

    pub(crate) fn add_file(&self, name: &str, bytes: &[u8]) -> Result<Opened, Error> {
        let (upload, reading) = self.read(name, bytes);
        self.library_mut().add(upload, reading)
    }

    /// Other requests can use the library while a large file is read.
    fn read(&self, name: &str, bytes: &[u8]) -> (Upload, Reading) {
        let (name_files, room) = {
            let library = self.library();
            (library.name_files(), MOST_GAMES.saturating_sub(library.games.len()))
        };
        let upload = Upload { name: name.into(), bytes: bytes.into() };
        // A full library still opens a single game.
        let reading = upload.read(&name_files, room.max(2));
        (upload, reading)
    }
}

impl Library {
    pub fn view(&self) -> LibraryView {
        let listings = || self.files.iter().map(|file| &file.listing);
        let players = self.games.players().into_iter().take(MOST_PLAYERS);
        LibraryView {
            games: self.games.len(),
            files: listings().filter(|file| file.given).map(|file| file.name.clone()).collect(),
            all_files: listings().cloned().collect(),
            players: players.map(|(name, _)| name.into()).collect(),
            openings: NAMED_OPENINGS.iter().map(|&(name, moves)| NamedOpening { name, moves }).collect(),
        }
    }

    pub fn game(&self, request: GameRequest) -> Result<GameView, Error> {
        let record = self.studies.get(&request.id).cloned().or_else(|| self.games.record(request.id));
        Ok(view(&record.ok_or_else(|| Error::not_found("there is no such game"))?))
    }

    pub fn remove(&mut self, request: FileId) -> Result<FileId, Error> {
        let at = self.files.iter().position(|file| file.listing.id == request.file);
        let removed = self.files.remove(at.ok_or_else(|| Error::not_found("there is no such file"))?);
        self.rebuild(removed.wthor.is_some_and(|upload| upload.holds_names()));
        Ok(request)
    }

    fn add(
        &mut self,
        upload: Upload,
        Reading { games, first, mut messages }: Reading,
    ) -> Result<Opened, Error> {
        let (id, holds_names) = (upload.id(), upload.holds_names());
        if self.files.iter().any(|file| file.listing.id == id) {
            return Err(Error::bad_request("this file has been added already"));
        } else if games.len() == 0 && !holds_names {
            return Err(Error::bad_request(messages.first().map_or("it holds no game", String::as_str)));
        } else if self.games.len() >= MOST_GAMES {
            return Err(Error::bad_request(format!("the limit is {MOST_GAMES} games: remove a file first")));
        }
        let (name, count) = (upload.name.clone(), games.len());
        let listing = Listing { id: id.clone(), name, games: count, repeated: 0, given: false };
        let repeated =
            self.push(GameFile { listing, games, first, wthor: upload.is_wthor().then_some(upload) });
        if holds_names {
            self.rebuild(true);
        } else if repeated > 0 {
            messages
                .push(format!("other files have {} of it too; each counts once", counted(repeated, "game")));
        }
        Ok(Opened { game: None, file: Some(id), added: count - repeated, messages })
    }

    /// Says how many of the file's games the library had already.
    fn push(&mut self, mut file: GameFile) -> usize {
        let before = self.games.len();
        let records = (0..file.games.len()).filter_map(|id| file.games.record(id));
        self.games.next_file();
        for record in records {
            self.games.add(&record);
        }
        let repeated = file.games.len() - (self.games.len() - before);
        file.listing.repeated = repeated;
        if file.games.len() == 1 && repeated == 0 {
            self.studies.extend(file.first.clone().map(|record| (before, record)));
        }
        self.files.push(file);
        repeated
    }

    fn rebuild(&mut self, names_have_changed: bool) {
        let name_files = self.name_files();
        for mut file in std::mem::take(self).files {
            if let Some(upload) = file.wthor.as_ref().filter(|_| names_have_changed) {
                Reading { games: file.games, first: file.first, .. } =
                    upload.read(&name_files, file.games.len());
            }
            self.push(file);
        }
    }

    fn name_files(&self) -> Vec<Upload> {
        self.files.iter().filter_map(|file| file.wthor.clone()).filter(Upload::holds_names).collect()
    }
}
