//! The rules on a plain array, slow and obvious, and random positions: what tests compare against.

use fastrand::Rng;

use super::{Board, Game, Square};

const DIRECTIONS: [(isize, isize); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Empty,
    Mover,
    Opponent,
}

fn cells(board: Board) -> [Cell; 64] {
    std::array::from_fn(|index| match (board.mover >> index & 1, board.opponent >> index & 1) {
        (1, _) => Cell::Mover,
        (_, 1) => Cell::Opponent,
        _ => Cell::Empty,
    })
}

pub fn flips(board: Board, square: Square) -> u64 {
    let cells = cells(board);
    let mut flips = 0;
    for (right, down) in DIRECTIONS {
        let step = |from: &Square| {
            Square::new(from.file().checked_add_signed(right)?, from.rank().checked_add_signed(down)?)
        };
        let mut run = 0;
        for next in std::iter::successors(step(&square), step) {
            match cells[next.index()] {
                Cell::Opponent => run |= next.bit(),
                Cell::Mover => {
                    flips |= run;
                    break;
                }
                Cell::Empty => break,
            }
        }
    }
    flips
}

pub fn moves(board: Board) -> u64 {
    board.empty_squares().into_iter().filter(|&square| flips(board, square) != 0).map(Square::bit).sum()
}

/// The exact score by plain alpha-beta, with no table, ordering or special case.
pub fn solve(board: Board) -> i32 {
    fn search(board: Board, mut alpha: i32, beta: i32) -> i32 {
        if board.is_over() {
            return board.final_score();
        }
        if board.legal_squares().is_empty() {
            return -search(board.passed(), -beta, -alpha);
        }
        for square in board.legal_squares() {
            alpha = alpha.max(-search(board.play(square), -beta, -alpha));
            if alpha >= beta {
                break;
            }
        }
        alpha
    }
    search(board, -64, 64)
}

/// Discs strewn at random, with a random share for each side. Most such boards are unreachable.
pub fn random_board(rng: &mut Rng, empties: usize) -> Board {
    let mut order: Vec<_> = Square::all().collect();
    rng.shuffle(&mut order);
    let share = rng.f32();
    let mut board = Board::default();
    for square in &order[empties..] {
        *(if rng.f32() < share { &mut board.mover } else { &mut board.opponent }) |= square.bit();
    }
    board
}

/// Random moves from the start until `empties` squares are left or the game is over.
pub fn random_game(rng: &mut Rng, empties: u32) -> Game {
    let mut game = Game::new();
    while game.position().empties() > empties {
        let Some(played) = rng.choice(game.position().legal_moves()) else { break };
        game.play(played).unwrap();
    }
    game
}
