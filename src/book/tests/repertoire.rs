use super::*;

/// The fewest lines, by trying every choice of the learner's and remembering nothing.
fn fewest(book: &Book, position: Position, syllabus: &Syllabus) -> usize {
    let moves = book.moves(&position);
    if moves.is_empty() || 60 - position.empties() >= syllabus.plies {
        return 1;
    }
    let is_own = position.side_to_move() == syllabus.color;
    let least = moves[0].1.units() - if is_own { syllabus.slack } else { syllabus.within }.units();
    let good = moves.iter().filter(|(_, score)| score.units() >= least);
    let after = good.map(|&(played, _)| position.play(played).unwrap().canonical().0).unique();
    let counts = after.map(|after| fewest(book, after, syllabus));
    if is_own { counts.min().unwrap() } else { counts.sum() }
}

#[test]
fn a_repertoire_has_the_fewest_lines_that_meet_every_good_reply() {
    let book = guessed("", 1500);
    for (color, slack) in itertools::iproduct!([Color::Black, Color::White], [0, 64]) {
        let syllabus =
            Syllabus { color, within: Score::from_discs(2), slack: Score::from_units(slack), plies: 7 };
        let lines = book.repertoire(&Game::new(), &syllabus).unwrap().lines;
        assert!(lines.len() > 3 && lines.iter().map(|line| line.game.transcript()).all_unique());
        assert_eq!(lines.len(), fewest(&book, Position::START, &syllabus));
        for line in lines {
            assert!(line.game.transcript().starts_with("f5"));
            let [.., before, after] = line.game.positions() else { panic!("a line has a move") };
            let has_unscored = book.moves(before).len() < before.board().legal_squares().len() as usize;
            let is_open = color == Color::White && book.score(after).is_none() && has_unscored;
            assert_eq!(line.is_cut_short, line.game.moves().len() < 7 || is_open);
            for (position, &played, &score, &loss) in
                itertools::izip!(line.game.positions(), line.game.moves(), &line.scores, &line.losses)
            {
                assert!(book.moves(position).contains(&(played, score)));
                assert!(
                    loss <= if position.side_to_move() == color { syllabus.slack } else { syllabus.within }
                );
            }
        }
    }
}

#[test]
fn a_last_reply_is_marked_while_others_have_no_score() {
    let marks = |positions| {
        let syllabus = Syllabus {
            color: Color::Black,
            within: Score::from_discs(64),
            slack: Score::default(),
            plies: 2,
        };
        let lines = guessed("f5", positions).repertoire(&game("f5"), &syllabus).unwrap().lines;
        lines.iter().map(|line| line.is_cut_short).collect_vec()
    };
    assert_eq!(marks(2), [true]);
    assert_eq!(marks(200), [false; 3]);
}

#[test]
fn a_repertoire_goes_through_a_pass() {
    let syllabus =
        Syllabus { color: Color::Black, within: Score::from_discs(64), slack: Score::default(), plies: 9 };
    let (book, opening) = (guessed(TO_A_PASS, 40), game(TO_A_PASS));
    let lines = book.repertoire(&opening, &syllabus).unwrap().lines;
    assert_eq!(lines.len(), book.moves(&opening.position().after_forced_pass()).len());
    assert!(lines.iter().all(|line| line.game.moves()[8] == Move::Pass && line.scores.len() == 2));
}
