//! The standard names of openings.
//!
//! The names and their lines are those of Robert Gatliff's catalogue of Othello openings, as listed at
//! <https://www.samsoft.org.uk/reversi/openings.htm>. Here the lines are turned to begin with f5, and
//! an opening with several names has one of them.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::board::{Board, Game, Position};

/// On Jaro and Winkler's scale, from 0 to 1.
const LEAST_LIKENESS: f64 = 0.87;
/// No more of a text than this many letters is compared with the names.
const LONGEST_SLIP: usize = 64;

/// Each name with its moves from the standard start.
pub(crate) const NAMED_OPENINGS: &[(&str, &str)] = &[
    ("Perpendicular", "f5d6"),
    ("Tiger", "f5d6c3d3c4"),
    ("Aubrey", "f5d6c3d3c4b3"),
    ("Aubrey (Feldborg Continuation)", "f5d6c3d3c4b3d2f4"),
    ("Rose-Bill", "f5d6c3d3c4f4c5b3c2"),
    ("Central Rose-Bill", "f5d6c3d3c4f4c5b3c2b4"),
    ("Tamenori", "f5d6c3d3c4f4c5b3c2e6"),
    ("Ishii", "f5d6c3d3c4f4c5b4b5c6f3e6e3"),
    ("Mainline Tiger", "f5d6c3d3c4f4c5b4b5c6f3e6e3g6f6g5d7g3"),
    ("Brightwell", "f5d6c3d3c4f4e3"),
    ("Leader's Tiger", "f5d6c3d3c4f4e6"),
    ("Stephenson", "f5d6c3d3c4f4f6"),
    ("Kung", "f5d6c3d3c4f4f6b4"),
    ("Comp'Oth", "f5d6c3d3c4f4f6f3"),
    ("Lightning Bolt", "f5d6c3d3c4f4f6f3e3"),
    ("F.A.T. Draw", "f5d6c3d3c4f4f6f3e6e7d7g6f8f7g5h6h4g4h3h5h7"),
    ("No-Kung", "f5d6c3d3c4f4f6g5"),
    ("No-Kung (Continuation)", "f5d6c3d3c4f4f6g5e3f3g4h3g3f2"),
    ("Bent Ganglion", "f5d6c3g5"),
    ("Cat", "f5d6c4d3c5"),
    ("Berner", "f5d6c4d3c5f4e3f3c2b4b3"),
    ("Sakaguchi", "f5d6c4d3c5f4e3f3c2c6"),
    ("Italian", "f5d6c4d3e6"),
    ("No-Cat", "f5d6c4g5"),
    ("Swallow", "f5d6c4g5c6"),
    ("No-Cat (Continuation)", "f5d6c4g5c6c5d7d3b4c3e3f3"),
    ("Horse", "f5d6c5f4d3"),
    ("Ralle", "f5d6c5f4e3c6d3f3"),
    ("Rose", "f5d6c5f4e3c6d3f6e6d7"),
    ("Greenberg", "f5d6c5f4e3c6d3f6e6d7e7"),
    ("Rose-Birth", "f5d6c5f4e3c6d3f6e6d7g3c4"),
    ("Rose-Birdie", "f5d6c5f4e3c6d3f6e6d7g3c4b4"),
    ("Rose-Tamenori-Kling", "f5d6c5f4e3c6d3f6e6d7g3c4b4c3"),
    ("Brightstein", "f5d6c5f4e3c6d3f6e6d7g3c4g5c3b4e2"),
    ("Flat", "f5d6c5f4e3c6d3f6e6d7g4"),
    ("Rotating Flat", "f5d6c5f4e3c6d3f6e6d7g4c4"),
    ("Rotating Flat (Kling Continuation)", "f5d6c5f4e3c6d3f6e6d7g4c4g5c3f7d2e7f2"),
    ("Murakami Variation", "f5d6c5f4e3c6d3f6e6d7g4c4g6"),
    ("Bhagat", "f5d6c5f4e3c6d7"),
    ("Inoue", "f5d6c5f4e3c6e6"),
    ("Iago", "f5d6c5f4e3c6e6f6"),
    ("Shaman", "f5d6c5f4e3c6f3"),
    ("Mimura", "f5d6c5f4e3d3"),
    ("Parallel", "f5f4"),
    ("Diagonal", "f5f6"),
    ("Semi-Wing Variation", "f5f6c4f4"),
    ("Wing Variation", "f5f6d3f4"),
    ("Buffalo", "f5f6e6f4c3"),
    ("Hokuriku Buffalo", "f5f6e6f4c3c4"),
    ("Tanida Buffalo", "f5f6e6f4c3d6f3c4c5b4"),
    ("Maruoka Buffalo", "f5f6e6f4c3d7f3"),
    ("Cow", "f5f6e6f4e3"),
    ("Rose-v-Toth", "f5f6e6f4e3c5c4"),
    ("Landau", "f5f6e6f4e3c5c4d3c3"),
    ("Maruoka", "f5f6e6f4e3c5c4d3f3e2"),
    ("Tanida", "f5f6e6f4e3c5c4e7"),
    ("Sailboat", "f5f6e6f4e3c5c4e7b5e2"),
    ("Aircraft", "f5f6e6f4e3c5c4e7g4"),
    ("Cow Bat", "f5f6e6f4e3c5g5"),
    ("Bat (Kling Alternative)", "f5f6e6f4e3c5g5d6g6"),
    ("Bat (Kling Continuation)", "f5f6e6f4e3c5g5f3g4g6g3d6f7h5h4h3e7"),
    ("Melnikov", "f5f6e6f4e3c5g5g3g4f3c4"),
    ("Bat (Piau Continuation 2)", "f5f6e6f4e3c5g5g3g4f3g6"),
    ("Chimney", "f5f6e6f4e3d6"),
    ("Rocket", "f5f6e6f4g3"),
    ("Lollipop", "f5f6e6f4g3d6"),
    ("Hamilton", "f5f6e6f4g3f3g4"),
    ("Raccoon Dog", "f5f6e6f4g4"),
    ("Heath", "f5f6e6f4g5"),
    ("Heath-Chimney", "f5f6e6f4g5d6"),
    ("Iwasaki Variation", "f5f6e6f4g5e7d7"),
    ("Heath-Bat", "f5f6e6f4g5e7e3"),
    ("Mimura Variation II", "f5f6e6f4g5e7f7c5e3f3c4d3c2"),
    ("Snake", "f5f6e6f4g6"),
    ("Pyramid", "f5f6e6f4g6c5g4g5f3e3c4"),
    ("Lysons", "f5f6e6f4g6c6"),
    ("X-square Opening", "f5f6e6f4g7"),
];

/// A name belongs to a position and its mirror images, whatever moves led there.
static BY_BOARD: LazyLock<HashMap<Board, &str>> = LazyLock::new(|| {
    let board = |line| Some(replay(line)?.position().board().canonical().0);
    NAMED_OPENINGS.iter().filter_map(|&(name, line)| Some((board(line)?, name))).collect()
});

/// The name of the last named opening that `game` passed through, in any orientation and by any
/// order of moves.
///
/// ```
/// let mut game = flank::Game::new();
/// for square in ["c4", "e3", "f6", "e6", "f5", "c5"] {
///     game.play(square.parse()?)?;
/// }
/// assert_eq!(flank::opening_name(&game), Some("Tiger"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn opening_name(game: &Game) -> Option<&'static str> {
    game.positions().iter().rev().find_map(position_name)
}

/// The name of exactly this position.
pub(crate) fn position_name(position: &Position) -> Option<&'static str> {
    BY_BOARD.get(&position.board().canonical().0).copied()
}

/// The moves of the opening called `name`.
pub(crate) fn named_opening(name: &str) -> Option<Game> {
    replay(NAMED_OPENINGS.iter().find(|(known, _)| plainly(known).eq(plainly(name)))?.1)
}

/// The name of an opening that `text` may be a slip for.
pub(crate) fn similar_opening(text: &str) -> Option<&'static str> {
    let typed: String = plainly(text).take(LONGEST_SLIP).collect();
    let likeness = |name| strsim::jaro_winkler(&typed, &plainly(name).collect::<String>());
    let names = NAMED_OPENINGS.iter().map(|&(name, _)| (likeness(name), name));
    Some(names.filter(|&(likeness, _)| likeness >= LEAST_LIKENESS).max_by(|a, b| a.0.total_cmp(&b.0))?.1)
}

/// A name without the differences in how people type it.
fn plainly(name: &str) -> impl Iterator<Item = char> {
    name.trim().chars().map(|letter| match letter {
        '-' => ' ',
        // The readers turn every curly quote into a double one.
        '’' | '"' => '\'',
        _ => letter.to_ascii_lowercase(),
    })
}

pub(super) fn replay(line: &str) -> Option<Game> {
    let mut game = Game::new();
    for at in (0..line.len()).step_by(2) {
        game.play(line.get(at..at + 2)?.parse().ok()?).ok()?;
    }
    Some(game)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_legal_and_has_a_position_of_its_own() {
        assert!(NAMED_OPENINGS.len() >= 70);
        for &(name, _) in NAMED_OPENINGS {
            assert_eq!(position_name(&named_opening(name).expect(name).position()), Some(name));
        }
    }

    #[test]
    fn a_name_holds_in_every_orientation_and_order_of_moves() {
        for line in ["f5d6c3d3c4", "e6f4c3c4d3", "d3c5f6f5e6", "f5d6c4d3c3", "f5d6c3d3c4f4"] {
            assert_eq!(opening_name(&replay(line).unwrap()), Some("Tiger"), "{line}");
        }
        assert_eq!(opening_name(&replay("f5").unwrap()), None);
    }
}
