//! Positions and moves as plain values.

use std::ffi::c_char;
use std::ptr::NonNull;

use flank::{Color, Move, Position, Square, parse_game};

use crate::error::*;

pub const FLANK_BLACK: i32 = 0;
pub const FLANK_WHITE: i32 = 1;
/// The move of a side that has no square to play.
pub const FLANK_PASS: i32 = 64;
/// The move in a finished game.
pub const FLANK_NO_MOVE: i32 = -1;

/// A position. You may fill one in yourself.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FlankPosition {
    /// The bitboard of Black's discs.
    pub black: u64,
    /// The bitboard of White's discs.
    pub white: u64,
    /// Who moves: FLANK_BLACK or FLANK_WHITE.
    pub side: i32,
}

/// What the rules say about a position.
#[repr(C)]
pub struct FlankFacts {
    /// The bitboard of the squares that the side to move can play.
    pub legal: u64,
    /// 1 if the only move is FLANK_PASS, and otherwise 0.
    pub must_pass: i32,
    /// 1 if neither side can move, and otherwise 0.
    pub is_over: i32,
    /// Black's lead if the game ends here. The winner gets the empty squares.
    pub black_lead: i32,
    /// The squares from a1 to h8 as X (black), O or -, a space, and the side to move.
    pub text: [c_char; 68],
}

impl From<Position> for FlankPosition {
    fn from(position: Position) -> Self {
        let side = if position.side_to_move() == Color::Black { FLANK_BLACK } else { FLANK_WHITE };
        Self { black: position.discs(Color::Black), white: position.discs(Color::White), side }
    }
}

pub(crate) fn checked(position: Option<&FlankPosition>) -> Result<Position, Failure> {
    let FlankPosition { black, white, side } = *required(position, "position")?;
    let position = match side {
        FLANK_BLACK => Position::from_bitboards(black, white, Color::Black),
        FLANK_WHITE => Position::from_bitboards(white, black, Color::White),
        _ => return Err(Failure::new(FLANK_BAD_POSITION, format!("side is {side}, expected 0 or 1"))),
    };
    position.map_err(|error| Failure::new(FLANK_BAD_POSITION, error))
}

pub(crate) fn move_number(played: Move) -> i32 {
    played.square().map_or(FLANK_PASS, |square| square.index() as i32)
}

/// Reads a position: 64 squares and the side to move, or the end of a game such as "f5d6c3", in any
/// format that flank reads. Empty text gives the start of a game.
///
/// # Safety
/// `text` ends in a zero byte.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn flank_position_parse(
    text: *const c_char,
    position: Option<&mut FlankPosition>,
    error: Option<NonNull<FlankError>>,
) -> i32 {
    guard(error, || {
        // SAFETY: the caller's promise.
        let parsed = match required(unsafe { optional_text(text, "text") }?, "text")? {
            "" => Position::START,
            text => {
                parse_game(text).map_err(|error| Failure::new(FLANK_BAD_POSITION, error))?.game.position()
            }
        };
        *required(position, "position")? = parsed.into();
        Ok(())
    })
}

/// Gives the legal moves, the state of the game and the position as text.
#[unsafe(no_mangle)]
pub extern "C" fn flank_position_facts(
    position: Option<&FlankPosition>,
    facts: Option<&mut FlankFacts>,
    error: Option<NonNull<FlankError>>,
) -> i32 {
    guard(error, || {
        let position = checked(position)?;
        *required(facts, "facts")? = FlankFacts {
            legal: position.legal_mask(),
            must_pass: position.must_pass().into(),
            is_over: position.is_over().into(),
            black_lead: position.final_score(Color::Black),
            text: c_string(&position.to_string()),
        };
        Ok(())
    })
}

/// Plays a square or FLANK_PASS, and changes `position` in place.
#[unsafe(no_mangle)]
pub extern "C" fn flank_position_play(
    position: Option<&mut FlankPosition>,
    square: i32,
    error: Option<NonNull<FlankError>>,
) -> i32 {
    guard(error, || {
        let position = required(position, "position")?;
        let played = match Square::try_from(square as usize) {
            Ok(square) => Move::Place(square),
            Err(_) if square == FLANK_PASS => Move::Pass,
            Err(_) => {
                return Err(Failure::new(
                    FLANK_BAD_ARGUMENT,
                    format!("square is {square}, expected 0 to 64"),
                ));
            }
        };
        let after = checked(Some(position))?.play(played);
        *position = after.map_err(|error| Failure::new(FLANK_ILLEGAL_MOVE, error))?.into();
        Ok(())
    })
}
