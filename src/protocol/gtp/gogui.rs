//! The commands through which GoGui, which knows only Go, asks for the rules.

use super::game::row;
use super::{Answer, Session};
use crate::board::{Color, Move};
use crate::formats::joined;

impl Session {
    /// GoGui puts row 1 at the bottom, and takes every `X`, `O` and `.` for a square.
    pub(super) fn gogui_board(&mut self) -> Answer {
        let position = self.history.position();
        Ok(joined((0..8).rev().map(|rank| row(&position, rank)), "\n"))
    }

    /// GoGui matches squares in upper case and `pass` in lower case.
    pub(super) fn gogui_legal_moves(&mut self) -> Answer {
        let names = self.history.position().legal_moves().into_iter().map(|played| match played {
            Move::Place(square) => square.to_string().to_uppercase(),
            Move::Pass => played.to_string(),
        });
        Ok(joined(names, " "))
    }

    pub(super) fn gogui_final_result(&mut self) -> Answer {
        let position = self.history.position();
        let [black, white] = [Color::Black, Color::White].map(|side| position.count(side));
        let verdict = match position.final_score(Color::Black) {
            _ if !position.is_over() => "The game is not over".into(),
            0 => "A draw".into(),
            lead @ 1.. => format!("Black wins by {lead}"),
            lead => format!("White wins by {}", -lead),
        };
        Ok(format!("{verdict}. Black has {black} discs and White {white}."))
    }
}
