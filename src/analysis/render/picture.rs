//! A position or its explanation as an SVG picture.

use askama::Template;

use super::diagram::caption;
use crate::analysis::Explanation;
use crate::board::{Bitboard, Color, Move, Position, Square};

/// The side of a square and the margin round the board, in pixels.
const CELL: usize = 48;
const MARGIN: usize = 24;

#[derive(Template)]
#[template(path = "diagram.svg")]
struct Picture {
    caption: String,
    discs: Vec<Disc>,
    scores: Vec<Label>,
    dots: Vec<[usize; 2]>,
}

struct Disc {
    x: usize,
    y: usize,
    is_black: bool,
    is_stable: bool,
}

struct Label {
    x: usize,
    y: usize,
    text: String,
    is_best: bool,
}

fn centre(square: Square) -> [usize; 2] {
    [square.file(), square.rank()].map(|line| MARGIN + line * CELL + CELL / 2)
}

impl Picture {
    /// The discs alone, with a mark on those in `stable`.
    fn of(position: &Position, stable: Bitboard) -> Self {
        let discs = Square::all().filter_map(|square| {
            let ([x, y], color) = (centre(square), position.disc(square)?);
            Some(Disc { x, y, is_black: color == Color::Black, is_stable: stable.contains(square) })
        });
        Self { caption: caption(position), discs: discs.collect(), scores: Vec::new(), dots: Vec::new() }
    }
}

/// An SVG picture of the board, with a dot on each legal move. It has no style sheet, so it can stand in any page.
pub fn picture(position: &Position) -> String {
    let dots = position.legal_moves().into_iter().filter_map(Move::square).map(centre).collect();
    Picture { dots, ..Picture::of(position, Bitboard::EMPTY) }.to_string()
}

impl Explanation {
    /// An SVG picture of the board, with each move's score on its square, and a dot on each stable disc.
    pub fn svg(&self) -> String {
        let board = self.position.board();
        let stable = board.stable_discs() | board.passed().stable_discs();
        let scores = self.moves.iter().filter_map(|facts| {
            let [x, y] = centre(facts.played.square()?);
            Some(Label { x, y, text: facts.score.short(), is_best: facts.score == self.score })
        });
        Picture { scores: scores.collect(), ..Picture::of(&self.position, stable) }.to_string() + "\n"
    }
}
