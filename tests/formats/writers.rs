//! What other programs need of the files that flank writes.

use flank::{Ending, Format, GameResult, Move, parse_game, write_sgf_with_variations};

use crate::{ROSE, TIGER, assert_reads, random_game};

#[test]
fn ggf_has_only_the_keys_and_results_that_nboard_knows() {
    let mut record = parse_game(ROSE).unwrap();
    (record.event, record.opening) = ("Club [A]".into(), 8);
    (record.stated_result, record.ending) = (Some(GameResult::Margin(4.0)), Some(Ending::Agreement));
    let text = Format::Ggf.write(&record);
    for property in text.trim_end().trim_matches(['(', ';', ')']).split_terminator(']') {
        let key = property.split('[').next().unwrap();
        assert!(["GM", "TY", "RE", "CO", "BO", "B", "W"].contains(&key), "{text}");
    }
    assert!(text.contains("RE[+4.000]"), "{text}");
    assert_eq!(parse_game(&text).unwrap(), record);

    let earlier =
        "(;GM[Othello]EV[Club %5BA%5D]XO[8]RE[+4.000:s]".to_owned() + &text[text.find("BO[").unwrap()..];
    assert_eq!(parse_game(&earlier).unwrap(), record);
}

#[test]
fn sgf_and_pgn_dates_say_only_what_is_beyond_doubt() {
    let mut record = parse_game("f5").unwrap();
    for (date, iso) in [
        ("2021-03-11", Some("2021-03-11")),
        ("2003.12.15_12:33:18.MST", Some("2003-12-15")),
        ("951782400", Some("2000-02-29")),
        ("Sun Jun 10 14:33:24 GMT+02:00 2018", Some("2018-06-10")),
        ("2021.03", Some("2021-03")),
        ("01/02/1985", Some("1985")),
        ("11 March 2021", Some("2021-03-11")),
        ("2021-07-11 Marseille", Some("2021-07-11")),
        ("1996-05,06", Some("1996-05")),
        ("2021-02-30", Some("2021-02")),
        ("mardi 5 janvier 2021", Some("2021")),
        ("May Cup 2021, round 3", Some("2021")),
        ("2021-1st round", Some("2021")),
        ("2021年3月7日", Some("2021-03-07")),
        ("last week", None),
    ] {
        record.date = date.into();
        let text = Format::Sgf.write(&record);
        assert_eq!(text.split_once("DT[").map(|(_, rest)| rest.split(']').next().unwrap()), iso);
        assert_eq!(parse_game(&text).unwrap().date, date);
        let text = Format::Pgn.write(&record);
        let known = iso.unwrap_or_default().replace('-', ".");
        assert!(text.contains(&format!("[Date \"{known}{}\"]\n[Round \"?\"]", &"????.??.??"[known.len()..])));
        assert_eq!(parse_game(&text).unwrap().date, date);
    }
}

#[test]
fn othellotk_gets_a_line_for_each_move_and_pass() {
    let game =
        (0..).map(|seed| random_game(seed, 0)).find(|game| game.moves().contains(&Move::Pass)).unwrap();
    let text = Format::OthelloTk.write(&game.clone().into());
    let lines = text.lines().filter(|line| line.starts_with(";B[") || line.starts_with(";W["));
    let moves: Vec<_> =
        lines.map(|line| line[3..line.len() - 1].replace("@@@@", "pass").parse::<Move>().unwrap()).collect();
    assert_eq!(moves, game.moves());
    assert_reads(&text, &[&game.transcript()]);
}

#[test]
fn variations_share_their_first_moves_and_comments_stay_text() {
    let [main, mut side, deeper] = [TIGER, "f5d6c5", ROSE].map(|moves| parse_game(moves).unwrap());
    let mut note = flank::Note::default();
    note.comment = "a ] and (;GM[2]".into();
    side.annotate(2, note);
    let text = write_sgf_with_variations(&main, &[deeper, side]);
    assert!(
        text.replace('\n', "").contains(r";W[d6](;B[c3];W[d3];B[c4])(;B[c5]C[a \] and (\;GM[2\]];W[f4]"),
        "{text}"
    );
    assert_reads(&text, &[TIGER]);
}
