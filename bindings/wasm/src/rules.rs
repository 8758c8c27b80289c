//! Positions and games. JavaScript holds them as text, and each request answers with all their facts.

use flank::{Color, Format, Game, GameRecord, Position, opening_name, parse_game};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Answer, Refusal};

/// A game or a position in any format, and moves to play after it.
#[derive(Deserialize)]
pub struct Request {
    text: String,
    moves: Vec<String>,
}

/// Empty text is the transcript of a game that has not begun.
pub fn record(text: &str) -> Result<GameRecord, Refusal> {
    Ok(if text.is_empty() { Game::new().into() } else { parse_game(text)? })
}

pub fn position(request: &Request) -> Answer {
    let mut position = record(&request.text)?.game.position();
    for played in &request.moves {
        position = position.play(played.parse()?)?;
    }
    Ok(facts(&position))
}

pub fn game(request: &Request) -> Answer {
    let mut game = record(&request.text)?.game;
    for played in &request.moves {
        game.play(played.parse()?)?;
    }
    Ok(json!({
        "start": facts(&game.start()),
        "position": facts(&game.position()),
        "moves": game.moves(),
        "opening": opening_name(&game),
        "transcript": game.transcript(),
        "text": Format::Transcript.write(&game.into()).trim_end(),
    }))
}

fn facts(position: &Position) -> Value {
    json!({
        "text": position,
        "side": position.side_to_move(),
        "squares": flank::Square::all().map(|square| position.disc(square)).collect::<Vec<_>>(),
        "legalMoves": position.legal_moves(),
        "counts": {"black": position.count(Color::Black), "white": position.count(Color::White)},
        "empties": position.empties(),
        "isOver": position.is_over(),
        "blackLead": position.final_score(Color::Black),
    })
}
