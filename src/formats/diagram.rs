//! A board drawn as nine lines of text. The reader takes every such drawing back.

use itertools::Itertools;

use crate::board::{Color, Position, Square};

/// How a diagram shows the empty squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marks {
    /// All are `.`.
    #[cfg(feature = "cli")]
    None,
    /// Legal moves are `.` and the others `-`.
    Dots,
}

/// The column letters and the eight rows, with `X` for Black and `O` for White.
pub(crate) fn diagram(position: &Position, marks: Marks) -> String {
    let (legal, empty) = match marks {
        #[cfg(feature = "cli")]
        Marks::None => ('.', '.'),
        Marks::Dots => ('.', '-'),
    };
    let moves = position.legal_mask();
    diagram_with(2, |square| {
        let mark = if moves & square.bit() == 0 { empty } else { legal };
        format!(" {}", position.disc(square).map_or(mark, Color::letter))
    })
}

/// A diagram whose squares `cell` draws, each `width` columns wide with its mark in the second.
pub(crate) fn diagram_with(width: usize, mut cell: impl FnMut(Square) -> String) -> String {
    let margin = width.saturating_sub(1);
    let mut text = format!("{:width$}{}", "", ('a'..='h').join(&" ".repeat(margin)));
    for square in Square::all() {
        if square.file() == 0 {
            text += &format!("\n{:<margin$}", square.rank() + 1);
        }
        text += &cell(square);
    }
    text
}
