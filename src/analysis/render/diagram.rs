//! A position as text, and the line that stands above a drawing of it.

use crate::board::{Color, Position};
use crate::formats::{self, Marks};

/// The board as ten lines of text, with `X` for Black, `O` for White and a dot on each legal move.
///
/// ```
/// let text = flank::diagram(&flank::Position::START);
/// assert!(text.contains("4 - - . O X - - -") && text.ends_with("Black to move"));
/// assert_eq!(flank::parse_game(&text)?.game.position(), flank::Position::START);
/// # Ok::<(), flank::ReadError>(())
/// ```
pub fn diagram(position: &Position) -> String {
    format!("{}\n{} to move", formats::diagram(position, Marks::Dots), position.side_to_move().title())
}

/// Whose turn it is, or how the game ended.
pub(crate) fn caption(position: &Position) -> String {
    let [black, white] = [Color::Black, Color::White].map(|color| position.count(color));
    let side = position.side_to_move().title();
    let state = match (position.is_over(), position.must_pass()) {
        (true, _) => "The game is over".into(),
        (_, true) => format!("{side} must pass"),
        _ => format!("{side} to move"),
    };
    format!("{state}: Black {black}, White {white}, {} empty", position.empties())
}
