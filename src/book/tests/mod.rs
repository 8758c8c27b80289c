mod growth;
mod repertoire;
mod storage;

use super::grow::{Answer, Draft, Expansion, Grower, Growth, MainLines, PlayedPositions, Question};
use super::*;
use crate::board::{Color, Game, Move, Position, Score, Square, Symmetry};

/// After these moves Black has to pass.
const TO_A_PASS: &str = "d3c3b3b2f5a3a1c1";
const EFFORT: Effort = Effort { depth: 1, weights: 0 };

fn game(transcript: &str) -> Game {
    let mut game = Game::new();
    for name in transcript.as_bytes().chunks(2) {
        game.play(str::from_utf8(name).unwrap().parse().unwrap()).unwrap();
    }
    game
}

fn growth(opening: Game, positions: usize) -> Growth {
    Growth { expansion: Expansion::DropOut, positions, ..Growth::learning(&opening, EFFORT) }
}

/// An arbitrary score that is the same for all images of a board.
fn guess(board: Board) -> Score {
    match Key::of(board) {
        Key::Over(result) => result,
        Key::Board { board, passed } => {
            let units = fastrand::Rng::with_seed(board.key()).i32(-400..400);
            Score::from_units(if passed { -units } else { units })
        }
    }
}

/// Answers by what `judge` thinks of the board after each move.
fn best(question: &Question, judge: impl Fn(Board) -> Score) -> Answer {
    let among = question.among.iter().filter_map(|played| played.square());
    let scored = among.map(|square| (square, -judge(question.position.board().play(square))));
    scored.max_by_key(|&(_, score)| score)
}

fn drafted(book: Book, growth: &Growth, judge: impl Fn(Board) -> Score) -> Draft {
    let mut grower = Grower::new(Draft::new(book), growth);
    while grower.step(|questions| questions.iter().map(|question| best(question, &judge)).collect()) {}
    grower.draft
}

fn grow(book: Book, growth: &Growth, judge: impl Fn(Board) -> Score) -> Book {
    drafted(book, growth, judge).to_book()
}

fn guessed(opening: &str, positions: usize) -> Book {
    grow(Book::default(), &growth(game(opening), positions), guess)
}

/// Plain negamax over every legal move, down to the edge of the book.
fn negamax(book: &Book, position: Position) -> Score {
    if book.moves(&position).is_empty() {
        return guess(position.board());
    }
    let moves = position.legal_moves().into_iter();
    moves.map(|played| -negamax(book, position.play(played).unwrap())).max().unwrap()
}

fn positions(book: &Book) -> Vec<Position> {
    let mut found = Vec::new();
    let visit = |game: &Game| -> Result<(), ()> {
        found.push(game.position());
        Ok(())
    };
    book.walk(visit).unwrap();
    found
}

fn assert_is_negamax(book: &Book) {
    book.verify().unwrap();
    let positions = positions(book);
    assert_eq!((positions.len(), book.waiting()), (book.len(), 0));
    for position in positions {
        let moves = book.moves(&position);
        assert_eq!(moves[0].1, negamax(book, position), "{position}");
        for (played, score) in moves {
            assert_eq!(score, -negamax(book, position.play(played).unwrap()), "{position} {played}");
        }
    }
}

#[test]
fn scores_are_negamax_through_transpositions_and_passes() {
    for opening in ["", TO_A_PASS] {
        let book = guessed(opening, 400);
        assert_eq!(book.len(), 400);
        assert_is_negamax(&book);
    }
}

#[test]
fn a_forced_pass_is_a_book_move() {
    let (book, stuck) = (guessed(TO_A_PASS, 20), game(TO_A_PASS).position());
    let reply = book.moves(&stuck.play(Move::Pass).unwrap())[0];
    assert_eq!(book.moves(&stuck), [(Move::Pass, -reply.1)]);
    assert_eq!(book.depth(&stuck), Some(1));
    let start_only = guessed("", 1);
    assert_eq!((start_only.moves(&stuck), start_only.depth(&stuck)), (vec![], None));
}

#[test]
fn every_image_of_a_position_gets_the_images_of_its_moves() {
    let book = guessed("", 100);
    assert_eq!(book.moves(&Position::START).len(), 4);
    for position in positions(&book) {
        for symmetry in Symmetry::all() {
            let turn =
                |(played, score): (Move, Score)| (symmetry.square(played.square().unwrap()).into(), score);
            let mut expected: Vec<(Move, Score)> = book.moves(&position).into_iter().map(turn).collect();
            expected.sort_by_key(|&(played, score)| (-score, played));
            let image = Position::from_board(symmetry.board(position.board()), position.side_to_move());
            assert_eq!(book.moves(&image), expected);
        }
    }
}

#[test]
fn the_margin_bounds_what_is_chosen() {
    let (book, position) = (guessed("", 100), game("f5").position());
    let moves = book.moves(&position);
    let mut rng = fastrand::Rng::with_seed(1);
    let mut chosen = |margin: i32| {
        let picks = (0..100).map(|_| book.choose(&position, Score::from_units(margin), &mut rng).unwrap().0);
        picks.collect::<std::collections::BTreeSet<_>>()
    };
    let gap = moves[0].1.units() - moves[1].1.units();
    assert!(gap > 0 && moves[1].1 > moves[2].1);
    assert_eq!(chosen(gap - 1), [moves[0].0].into());
    assert_eq!(chosen(gap), [moves[0].0, moves[1].0].into());
    assert_eq!(chosen(Score::MAX).len(), 3);
    assert_eq!(book.choose(&game(TO_A_PASS).position(), Score::default(), &mut rng), None);
}

fn random_position(rng: &mut fastrand::Rng, empties: u32) -> Position {
    let mut position = Position::START;
    while position.empties() > empties && !position.is_over() {
        position = position.play(rng.choice(position.legal_moves()).unwrap()).unwrap();
    }
    position
}

#[test]
fn a_game_leaves_the_book_at_its_first_move_without_a_score() {
    let book = grow(Book::default(), &Growth::learning(&game("f5d6"), EFFORT), guess);
    let (mut line, scored) = (game("f5d6"), book.moves(&game("f5d6").position())[0].0);
    assert_eq!(book.exit(&line), None);
    let mut other = line.clone();
    other.play(line.position().legal_moves().into_iter().find(|&played| played != scored).unwrap()).unwrap();
    assert_eq!((book.exit(&other), book.move_depth(&line.position(), other.moves()[2])), (Some(2), None));
    assert_eq!(book.move_depth(&line.position(), scored), Some(1));
    line.play(scored).unwrap();
    assert_eq!(book.exit(&line), None);
    line.play(line.position().legal_moves()[0]).unwrap();
    assert_eq!((book.exit(&line), Book::default().exit(&line)), (Some(3), None));
}
