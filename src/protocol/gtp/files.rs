//! The commands that read and write game files.

use std::path::Path;

use super::history::History;
use super::request::Request;
use super::{Answer, Session, done};
use crate::formats::{Format, read_game};
use crate::kinds;
use crate::sys::output::Output;

impl Session {
    /// With a move number, loads the position before that move. Passes have no number.
    pub(super) fn loadsgf(&mut self, request: &Request) -> Answer {
        let (path, number) = match request.rest.rsplit_once(char::is_whitespace) {
            _ if request.rest.is_empty() => return Err(request.usage("FILE [MOVE]")),
            // A name may hold spaces, and even end in a number.
            Some((path, last)) if !Path::new(&request.rest).exists() => {
                last.parse::<u32>().map_or((&*request.rest, None), |number| (path.trim_end(), Some(number)))
            }
            _ => (&*request.rest, None),
        };
        let mut record = read_game(path.as_ref()).map_err(|error| format!("cannot load file: {error}"))?;
        if let Some(number) = number {
            // A number past the end leaves the whole game.
            record.rewind_to(record.game.start().empties().saturating_sub(number.saturating_sub(1)));
        }
        self.history = History::new(record.game);
        done()
    }

    pub(super) fn printsgf(&mut self, request: &Request) -> Answer {
        let text = Format::Sgf.write(&self.history.game().clone().into());
        if matches!(&*request.rest, "" | "-") {
            return Ok(text);
        }
        let written =
            Output::replacing(request.rest.as_ref(), kinds::games(Format::Sgf), &self.player.files())
                .and_then(|file| file.write(text.as_bytes()));
        written.map_err(|error| format!("cannot write file: {:.400}", error.to_string()))?;
        done()
    }
}
