//! What an instance keeps between requests, and which request is which.

use flank::study::Study;
use flank::{Book, Engine, Options};
use serde::Deserialize;
use serde_json::json;

use crate::{Answer, Refusal, board, read, rules, searches};

/// An instance that is given no weights answers only what needs no search.
pub struct Session {
    weights: Option<Options>,
    engine: Option<Engine>,
    book: Book,
    board: Study,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Setup {
    hash_mb: usize,
}

impl Session {
    pub fn new() -> Self {
        Self { weights: None, engine: None, book: Book::built_in(), board: Study::new(Book::built_in()) }
    }

    pub fn answer(&mut self, name: &str, body: &[u8]) -> Answer {
        if let Some(address) = name.strip_prefix("board/") {
            return board::answer(&self.board, self.engine.as_mut(), address, body);
        }
        let engine = self.engine.as_mut().ok_or_else(|| Refusal::new("no engine has been started"));
        match name {
            "book" => self.book = Book::from_bytes(body.to_vec())?,
            "no-book" => self.book = Book::default(),
            "weights" => self.weights = Some(Options::default().threads(1).weights_bytes(body)?),
            "start" => {
                let options = self.weights.clone().unwrap_or_default();
                let engine = Engine::new(&options.hash_mb(read::<Setup>(body)?.hash_mb))?;
                return Ok(json!({"cpu": self.engine.insert(engine).cpu().to_string()}));
            }
            "clear" => engine?.clear(),
            "position" => return rules::position(&read(body)?),
            "game" => return rules::game(&read(body)?),
            "analyze" => return searches::analyze(engine?, &read(body)?),
            "solve" => return searches::solve(engine?, &read(body)?),
            "choose" => return searches::choose(engine?, &self.book, &read(body)?),
            "review" => return searches::review(engine?, &self.book, &read(body)?),
            _ => return Err(Refusal::new(format!("there is no request {name:?}"))),
        }
        Ok(json!(null))
    }
}
