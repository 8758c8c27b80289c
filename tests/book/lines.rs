//! `flank book lines` and `flank book build --within`.

use super::*;

fn lines(flags: &str) -> Run {
    succeed(&["lines"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>())
}

#[test]
fn the_three_forms_have_the_same_lines() {
    let flags = "--color white --within 2 --plies 8";
    let report = lines(&format!("{flags} --json")).json_lines().remove(0);
    let listed: Vec<_> =
        report["lines"].as_array().unwrap().iter().map(|line| line["line"].as_str().unwrap()).collect();
    assert!(
        listed.len() > 2
            && report["count"] == listed.len()
            && listed.iter().all(|line| line.starts_with("f5"))
    );

    let text = lines(flags).stdout;
    assert!(text.starts_with(&format!("{} lines for white", listed.len())), "{text}");
    for (row, line) in text.lines().skip(1).zip(&listed) {
        let squares = line.as_bytes().chunks(2).map(|square| str::from_utf8(square).unwrap());
        assert!(
            row.split_whitespace().zip(squares).all(|(shown, square)| [square, "."].contains(&shown)),
            "{row}"
        );
    }

    let sgf = lines(&format!("{flags} --sgf")).stdout;
    assert_eq!(flank::parse_game(&sgf).unwrap().game.transcript(), listed[0]);
    let moves: HashSet<_> =
        listed.iter().flat_map(|line| (2..=line.len()).step_by(2).map(|end| &line[..end])).collect();
    assert_eq!(sgf.matches("V[").count(), moves.len());
}

#[test]
fn lines_keep_the_orientation_of_the_opening_and_need_a_book_move() {
    let report = lines("c4e3 --color black --plies 5 --json").json_lines().remove(0);
    assert!(report["lines"][0]["line"].as_str().unwrap().starts_with("c4e3"));
    assert_eq!(report["lines"][0]["moves"].as_array().unwrap().len(), 3);
    for (opening, cause) in [("f5d6c3", "no move"), (TO_A_PASS, "--plies")] {
        let run = book(&["lines", opening, "--color", "black", "--plies", "4", "--book", FIXTURE]);
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn a_build_within_a_loss_leaves_no_such_line_cut_short() {
    let folder = Folder::new();
    let file = folder.file("a.book");
    let flags = "--within 1 --alternatives 2 --plies 7 --depth 1 --main-depth 3";
    assert!(build(&file, flags).contains("depths 1 to 3"));
    assert!(build(&file, flags).ends_with("searches made: 0\n"));
    for color in ["black", "white"] {
        let shown =
            succeed(&["lines", "--color", color, "--within", "1", "--plies", "7", "--json", "--book", &file]);
        let report = shown.json_lines().remove(0);
        assert!(
            report["lines"].as_array().unwrap().iter().all(|line| line["cut_short"] == false),
            "{report}"
        );
    }
}

#[test]
fn a_build_that_verifies_needs_fewer_positions_the_fewer_plies_it_checks() {
    let folder = Folder::new();
    let sizes = ["--verify 0", "--verify 4", "--verify 8", ""].map(|flag| {
        let file = folder.file(&format!("{}.book", flag.replace([' ', '-'], "")));
        build(&file, format!("--within 3 --plies 8 --depth 1 {flag}").trim_end());
        export(&file).len()
    });
    assert!(sizes.is_sorted_by(|fewer, more| fewer < more), "{sizes:?}");
}

#[test]
fn lines_end_where_they_can_be_solved() {
    let folder = Folder::new();
    let (file, opening) = (folder.file("a.book"), random_game(1, 14).transcript());
    build(&file, &format!("--from {opening} --within 0 --solve 10 --depth 1"));
    let entries = export(&file);
    let empties = |entry: &&Value| entry["board"].as_str().unwrap().matches('-').count();
    let last = entries.iter().min_by_key(empties).unwrap();
    assert_eq!((empties(&last), last["depth"].as_u64()), (10, Some(10)));
}

#[test]
fn a_build_says_when_it_did_less_than_it_seems_to() {
    let folder = Folder::new();
    for (name, flags, remark) in [
        ("a.book", "--within 2 --positions 3", "may be incomplete"),
        ("b.book", "--within 8 --time 0.01", "may be incomplete"),
        ("c.book", "--within 0 --plies 4 --solve 10", "ends new lines at 56 empties"),
        ("d.book", "--within 0 --plies 6 --from tiger --verify 5", "opening is 5 moves"),
        ("e.DAT", "--positions 3", "book export"),
    ] {
        let run = book(&build_arguments(&folder.file(name), &format!("{flags} --depth 1")));
        assert!(run.code == Some(0) && run.stderr.contains(remark), "{flags}: {}", run.stderr);
    }
    let run = book(&["merge", &folder.file("a.book"), "--out", &folder.file("f.egbk3")]);
    assert!(run.code == Some(0) && run.stderr.contains("book export"), "{}", run.stderr);
}
