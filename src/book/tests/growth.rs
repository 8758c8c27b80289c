//! Growing and merging, with guesses in place of searches.

use super::*;

#[test]
fn with_equal_scores_it_holds_each_distinct_position_of_the_first_moves_once() {
    // Up to symmetry there are 1, 1, 3, 14 and 60 positions after 0 to 4 moves.
    let shallow = Growth { plies: 4, ..growth(Game::new(), 1000) };
    assert_eq!(grow(Book::default(), &shallow, |_| Score::default()).len(), 79);
}

/// Every way out of the book, line by line, with what it costs when `side` is the book's.
fn exits(book: &Book, position: Position, side: Color, cost: i32, found: &mut Vec<(i32, Board)>) {
    let moves = book.moves(&position);
    if moves.is_empty() {
        found.extend(Key::of(position.board()).board().map(|board| (cost, board)));
    }
    for &(played, score) in &moves {
        let length = if played == Move::Pass { 0 } else { Score::DISC };
        let price = if position.side_to_move() == side { 3 } else { 1 };
        let cost = cost + length + price * (moves[0].1.units() - score.units());
        exits(book, position.play(played).unwrap(), side, cost, found);
    }
}

#[test]
fn the_next_position_is_the_cheapest_for_either_colour() {
    let mut rng = fastrand::Rng::with_seed(2);
    // Passes are common near the end.
    for empties in [60, 10, 9, 8, 8, 7] {
        let start = random_position(&mut rng, empties);
        let mut book = grow(Book::default(), &growth(Game::from_position(start), 1), guess);
        for positions in 2..80 {
            let mut found = Vec::new();
            for side in [Color::Black, Color::White] {
                exits(&book, start, side, 0, &mut found);
            }
            let Some(&(_, cheapest)) = found.iter().min() else { break };
            book = grow(book, &growth(Game::from_position(start), positions), guess);
            assert!(book.find(cheapest).is_some(), "position {positions} from {start}");
        }
    }
}

fn solve(position: Position) -> i32 {
    let scores = position.legal_moves().into_iter().map(|played| -solve(position.play(played).unwrap()));
    scores.max().unwrap_or_else(|| position.final_score(position.side_to_move()))
}

#[test]
fn a_book_grown_to_the_end_of_the_game_is_exact() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let start = random_position(&mut rng, 6);
        let book = grow(Book::default(), &growth(Game::from_position(start), usize::MAX), guess);
        assert_eq!(book.moves(&start)[0].1, Score::from_discs(solve(start)));
        assert_eq!((book.depth(&start), book.depth_range()), (Some(6), None));
        assert_eq!(positions(&book).len(), book.len());
    }
}

#[test]
fn growth_can_stop_after_any_step_and_go_on_from_the_book_alone() {
    let (plan, mut book) = (growth(game("f5d6"), 300), Book::default());
    let mut sizes = Vec::new();
    while book.len() < 300 {
        let mut grower = Grower::new(Draft::new(book.clone()), &plan);
        assert!(!grower.step(|questions| vec![None; questions.len()]) && !grower.draft.has_changes());
        let mut grower = Grower::new(Draft::new(book), &plan);
        assert!(grower.step(|questions| questions.iter().map(|question| best(question, guess)).collect()));
        book = grower.draft.to_book().compacted().unwrap();
        sizes.push(book.len());
    }
    assert!(sizes.len() > 20 && book == guessed("f5d6", 300));
}

#[test]
fn the_most_played_positions_come_first_with_a_line_to_each() {
    // The second game is a mirror image of the first.
    let games = ["f5d6c3d3c4", "e6f4c3c4d3", "f5d6c3f4f6", "f5f6e6f4", "f5d6c5", TO_A_PASS].map(game);
    let book = |root: Option<&str>, plies, min_games, positions| {
        let mut played = PlayedPositions::new(root.map(|root| game(root).position()), plies);
        games.iter().for_each(|game| played.add(game));
        let played = played.most_played_first(min_games);
        grow(
            Book::default(),
            &Growth { played, expansion: Expansion::None, ..growth(Game::new(), positions) },
            guess,
        )
    };
    let holds = |book: &Book, moves: &str| !book.moves(&game(moves).position()).is_empty();
    let all = book(None, 60, 1, usize::MAX);
    assert_is_negamax(&all);
    assert!(games.iter().flat_map(Game::positions).all(|position| !all.moves(position).is_empty()));
    let four = book(None, 60, 1, 4);
    assert!(four.len() == 4 && holds(&four, "f5d6c3"));
    let popular = book(None, 60, 2, usize::MAX);
    assert!(holds(&popular, "f5d6c3d3c4") && !holds(&popular, "f5d6c5"));
    assert_eq!(book(None, 2, 1, usize::MAX).len(), 4);
    let tiger = book(Some("f5d6c3"), 60, 1, usize::MAX);
    assert!(holds(&tiger, "f5d6c3f4f6") && !holds(&tiger, "f5f6"));
}

#[test]
fn a_refresh_searches_only_what_is_dated() {
    let book = guessed("", 100);
    let level = |_| Score::default();
    let refresh =
        |effort| grow(book.clone(), &Growth { refresh: true, effort, ..growth(Game::new(), 0) }, level);
    assert_eq!(refresh(Effort { depth: 1, weights: 0 }), book);
    for effort in [Effort { depth: 2, weights: 0 }, Effort { depth: 1, weights: 9 }] {
        assert_eq!(grow(book.clone(), &Growth { effort, ..growth(Game::new(), 0) }, level), book);
        let fresh = refresh(effort);
        assert_eq!(fresh.len(), book.len());
        assert!(fresh.records().all(|record| record.value() == Score::default()));
        assert!(fresh.records().filter_map(|record| record.leaf()).all(|leaf| leaf.effort == effort));
    }
}

#[test]
fn a_merge_is_whole_again_after_the_searches_it_asks_for() {
    let books = [guessed("f5d6c3", 60), guessed("f5f6e6", 60), guessed("f5f4", 60), guessed("", 60)];
    let merged = Book::merge(&books);
    let all: std::collections::BTreeSet<_> =
        books.iter().flat_map(|book| book.records().map(|record| record.board())).collect();
    assert_eq!(merged.len(), all.len());
    let whole = grow(merged, &growth(Game::new(), 0), guess);
    assert_is_negamax(&whole);
    assert!(
        whole.records().all(|record| record.leaf().is_none() == whole.survey(record.board()).1.is_empty())
    );
}

#[test]
fn a_leaf_that_a_merge_covers_is_searched_again() {
    let (near, position) = (guessed("", 2), game("f5").position());
    let beyond = Game::from_position(position.play(near.moves(&position)[0].0).unwrap());
    let merged = Book::merge(&[near, grow(Book::default(), &growth(beyond, 1), guess)]);
    assert_eq!((merged.waiting(), merged.moves(&position).len()), (1, 1));
    assert_eq!(grow(merged, &growth(Game::new(), 0), guess), guessed("", 3));
}

#[test]
fn a_merge_keeps_the_deeper_leaf() {
    let effort = Effort { depth: 5, weights: 0 };
    let deep = grow(Book::default(), &Growth { effort, ..growth(Game::new(), 1) }, |_| Score::default());
    assert_eq!(Book::merge(&[guessed("", 1), deep.clone()]), deep);
    assert_eq!(Book::merge(&[deep.clone(), guessed("", 1)]), deep);
}

#[test]
fn a_position_finds_exactly_those_that_have_a_move_to_it() {
    let (mut rng, mut passes) = (fastrand::Rng::with_seed(3), 0);
    for empties in (2..60).chain([3, 4, 5, 6].repeat(10)) {
        let Some(board) = Key::of(random_position(&mut rng, empties).board()).board() else { continue };
        for square in board.legal_squares() {
            let Key::Board { board: child, passed } = Key::of(board.play(square)) else { continue };
            let mut parents = Vec::new();
            grow::parents::for_each_parent(child, |parent| parents.push(parent));
            let leads_there = |parent: &Board| {
                parent
                    .legal_squares()
                    .into_iter()
                    .any(|square| Key::of(parent.play(square)).board() == Some(child))
            };
            assert!(parents.contains(&board) && parents.iter().take(20).all(leads_there));
            passes += usize::from(passed);
        }
    }
    assert!(passes > 0);
}

#[test]
fn learned_games_keep_the_book_whole_and_touch_little_of_it() {
    let (mut book, mut rng) = (guessed("", 2000), fastrand::Rng::with_seed(4));
    for _ in 0..8 {
        let mut played = Game::new();
        while let Some(next) = rng.choice(played.position().legal_moves()) {
            played.play(next).unwrap();
        }
        book = grow(book, &Growth::learning(&played, EFFORT), guess);
        assert!(book.0.runs.last().unwrap().len() < 200 && book.exit(&played).is_none());
        book = book.compacted().unwrap();
    }
    assert!(book.0.runs.len() <= 3);
    assert!(book.records().all(|record| !record.is_waiting()));
    assert_eq!(Book::merge(&[book.clone(), Book::default()]), book);
}

fn main_lines(opening: Game, plies: u32, lines: MainLines) -> Book {
    grow(
        Book::default(),
        &Growth { expansion: Expansion::MainLines(lines), plies, ..growth(opening, usize::MAX) },
        guess,
    )
}

/// Follows every line in which neither side gives up more than `lines.within`, by the book's own scores,
/// and returns the depths at their ends.
fn main_line_ends(book: &Book, position: Position, left: u32, spent: [i32; 2], lines: &MainLines) -> Vec<u8> {
    let Some(board) = Key::of(position.board()).board() else { return Vec::new() };
    let record = book.find(board).expect("a main line is incomplete");
    if left == 0 {
        let is_main = |leaf: &Leaf| leaf.score == record.value();
        return record.leaf().filter(is_main).map(|leaf| leaf.effort.depth).into_iter().collect();
    }
    let least = record.value().units() - lines.alternatives.units();
    assert!(record.leaf().is_none_or(|leaf| leaf.score.units() < least));
    let mut ends = Vec::new();
    for (played, score) in book.moves(&position) {
        let total = spent[0] + book.score(&position).unwrap().units() - score.units();
        if total <= lines.within.units() {
            let left = left - u32::from(played != Move::Pass);
            ends.extend(main_line_ends(book, position.play(played).unwrap(), left, [spent[1], total], lines));
        }
    }
    ends
}

#[test]
fn main_lines_are_complete_and_end_in_the_longest_searches() {
    let (within, alternatives) = (Score::from_units(40), Score::from_discs(1));
    let lines = MainLines { within, alternatives, depth: 9, solved_empties: 0, verified_plies: None };
    let book = main_lines(Game::new(), 7, lines);
    assert_is_negamax(&book);
    let ends = main_line_ends(&book, Position::START, 7, [0, 0], &lines);
    assert!(ends.len() > 3 && ends.iter().all(|&depth| depth == 9), "{ends:?}");
    let depths = book.0.census.leaves.iter().positions(|&count| count > 0).collect_vec();
    assert_eq!(depths, [1, 5, 9]);
    assert!(book.records().all(|record| record.board().empties() >= 53) && book.len() < 1500);

    let mut rng = fastrand::Rng::with_seed(5);
    let (late, lines) = (random_position(&mut rng, 16), MainLines { solved_empties: 12, ..lines });
    let book = main_lines(Game::from_position(late), 48, lines);
    let ends = main_line_ends(&book, late, 4, [0, 0], &lines);
    assert!(!ends.is_empty() && ends.iter().all(|&depth| depth == 12), "{ends:?}");
}

#[test]
fn verifying_finds_the_best_moves_with_a_part_of_the_tree() {
    let mut rng = fastrand::Rng::with_seed(3);
    let (within, alternatives) = (Score::from_discs(64), Score::default());
    let mut sizes = [0; 3];
    for _ in 0..10 {
        let start = random_position(&mut rng, 6);
        let books = [Some(55), Some(60), None].map(|verified_plies| {
            let lines = MainLines { within, alternatives, depth: 1, solved_empties: 0, verified_plies };
            main_lines(Game::from_position(start), 60, lines)
        });
        let best_moves = |book: &Book| {
            let best = Score::from_discs(solve(start));
            book.moves(&start).into_iter().filter(|&(_, score)| score >= best).collect_vec()
        };
        assert!(!best_moves(&books[2]).is_empty());
        assert_eq!(best_moves(&books[1]), best_moves(&books[2]), "{start}");
        sizes.iter_mut().zip(&books).for_each(|(size, book)| *size += book.len());
    }
    assert!(sizes.is_sorted_by(|fewer, more| fewer < more), "{sizes:?}");
}

#[test]
fn a_main_depth_past_the_end_of_the_game_solves_nothing() {
    let late = random_position(&mut fastrand::Rng::with_seed(5), 16);
    let (within, alternatives) = (Score::from_units(40), Score::default());
    let lines = MainLines { within, alternatives, depth: 40, solved_empties: 0, verified_plies: None };
    let book = main_lines(Game::from_position(late), 48, lines);
    let ends = main_line_ends(&book, late, 4, [0, 0], &lines);
    assert!(!ends.is_empty() && ends.iter().all(|&depth| depth == 11), "{ends:?}");
    let is_solved = |record: Record| u32::from(record.leaf_depth) >= record.board().empties();
    assert!(!book.records().any(is_solved));
}
