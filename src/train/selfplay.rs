//! Games of flank against itself, varied enough to cover what a search meets.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use fastrand::Rng;

use super::TrainError;
use super::games::GameWriter;
use super::record::Step;
use crate::board::{Board, Color, Position, Score, Square};
use crate::book::Book;
use crate::engine::{Engine, EnginePool};
use crate::search::{Cancel, Limits};
use crate::sys::threads::lock;

const GAMES_PER_BLOCK: u64 = 256;
/// In discs: from nearly best play to a uniform choice.
const TEMPERATURES: [f64; 5] = [1.0, 2.0, 3.0, 6.0, 1000.0];
/// The chance of a move that is not the search's. Most leaves of a search follow a mistake.
const OFF_LINE_CHANCE: f64 = 0.2;
/// In an even opening, a side that is this many discs behind plays its best.
const CAREFUL_DEFICIT: f64 = 2.0;

#[derive(Clone, Copy)]
enum Start {
    /// Either side errs, so many games are lopsided.
    Random,
    /// A side that is behind plays carefully.
    Even,
    /// A line of the book.
    Book,
}

pub(crate) struct SelfPlay {
    pub depth: u32,
    /// Positions with at most this many empties are solved.
    pub exact_empties: u32,
    pub games: u64,
    pub time: Duration,
    pub seed: u64,
}

impl SelfPlay {
    /// Plays on every engine of the pool, and tells `progress` of each block of games.
    pub fn run(
        &self,
        pool: &mut EnginePool,
        out: GameWriter,
        progress: impl Fn(u64) + Sync,
    ) -> Result<(), TrainError> {
        let (next_game, out, time_up) = (AtomicU64::new(0), Mutex::new(out), Cancel::new());
        let book = Book::built_in();
        let play_blocks = |engine: &mut Engine| {
            while !time_up.is_cancelled() {
                let first = next_game.fetch_add(GAMES_PER_BLOCK, Ordering::Relaxed);
                if first >= self.games {
                    break;
                }
                let mut rng =
                    Rng::with_seed(Rng::with_seed(self.seed).u64(..) ^ Rng::with_seed(!first).u64(..));
                engine.clear();
                let count = GAMES_PER_BLOCK.min(self.games - first);
                let block: Vec<_> =
                    (0..count).map_while(|_| self.play(engine, &book, &mut rng, &time_up)).collect();
                lock(&out).append(&block)?;
                progress(block.len() as u64);
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            // Dropping the sender wakes the timer, so that it ends with the games.
            let (_playing, ended) = crossbeam_channel::bounded::<()>(0);
            let time_up = &time_up;
            std::thread::Builder::new().spawn_scoped(scope, move || {
                ended.recv_timeout(self.time).ok();
                time_up.cancel();
            })?;
            pool.broadcast(play_blocks).into_iter().collect()
        })
    }

    /// One game, unless the time is up before it ends.
    fn play(&self, engine: &mut Engine, book: &Book, rng: &mut Rng, time_up: &Cancel) -> Option<Vec<Step>> {
        let (mut board, mut steps) = opening(engine, book, rng);
        // The rest of the solved line, last move first, and its score for the side to move.
        let (mut solution, mut score) = (Vec::new(), Score::default());
        while !board.is_over() {
            if board.legal_squares().is_empty() {
                (board, score) = (board.passed(), -score);
            }
            let solved = board.empties() <= self.exact_empties.max(self.depth);
            if solution.is_empty() {
                let limits =
                    if solved { Limits::default() } else { Limits::default().depth(self.depth).pruned() };
                let report = engine.search_with(&position(board), &limits, time_up, |_| {});
                if time_up.is_cancelled() {
                    return None;
                }
                let line = &report.best().moves[..if solved { report.best().moves.len() } else { 1 }];
                solution.extend(line.iter().rev().filter_map(|played| played.square()));
                score = report.best().score;
            }
            let best = solution.pop()?;
            let chance = if steps.len() < 8 { 0.5 } else { OFF_LINE_CHANCE };
            let square = if rng.f64() >= chance {
                best
            } else {
                plausible_move(engine, board, TEMPERATURES[rng.usize(2..TEMPERATURES.len())], rng)
            };
            if square != best {
                solution.clear();
            }
            steps.push(Step::scored(square, best, score, solved));
            (board, score) = (board.play(square), -score);
        }
        Some(steps)
    }
}

/// Colours make no difference to the search.
fn position(board: Board) -> Position {
    Position::from_board(board, Color::Black)
}

/// The first moves of a game, which get no score, and the board after them.
fn opening(engine: &Engine, book: &Book, rng: &mut Rng) -> (Board, Vec<Step>) {
    let start = match rng.u32(..100) {
        ..25 => Start::Random,
        25..90 => Start::Even,
        _ => Start::Book,
    };
    // Few games are scored from the very start, where positions repeat.
    let length = match (start, rng.u32(..100)) {
        (Start::Book, _) => rng.usize(10..30),
        (_, ..3) => rng.usize(0..8),
        (Start::Random, 80..) => rng.usize(20..40),
        _ => rng.usize(8..18),
    };
    let temperature = TEMPERATURES[rng.usize(..TEMPERATURES.len())];
    let (mut board, mut steps) = (Board::START, Vec::with_capacity(60));
    while steps.len() < length && !board.legal_squares().is_empty() {
        let square = match start {
            Start::Book => {
                let moves = book.moves(&position(board)).into_iter();
                let scored = moves.filter_map(|(played, score)| Some((played.square()?, score)));
                let Some(square) = draw(scored, TEMPERATURES[0], rng) else { break };
                square
            }
            Start::Even if engine.evaluate(&position(board)).discs() < -CAREFUL_DEFICIT => {
                plausible_move(engine, board, TEMPERATURES[0], rng)
            }
            _ => plausible_move(engine, board, temperature, rng),
        };
        steps.push(Step::unscored(square));
        board = board.play(square);
    }
    (board, steps)
}

/// Draws one of the mover's moves by its evaluation.
fn plausible_move(engine: &Engine, board: Board, temperature: f64, rng: &mut Rng) -> Square {
    let scored = board
        .legal_squares()
        .into_iter()
        .map(|square| (square, -engine.evaluate(&position(board.play(square)))));
    draw(scored, temperature, rng).expect("the mover has a move")
}

/// Draws from the softmax of the scores, by adding Gumbel noise to each.
fn draw(moves: impl Iterator<Item = (Square, Score)>, temperature: f64, rng: &mut Rng) -> Option<Square> {
    let noisy = moves.map(|(square, score)| (square, score.discs() - temperature * (-rng.f64().ln()).ln()));
    noisy.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(square, _)| square)
}
