//! Lists of games with names, captions and remarks around them.

use crate::{COW, ROSE, TIGER, assert_faulty, assert_reads, read, read_as};

#[test]
fn opening_lists_may_name_their_lines() {
    for text in [
        "F5d6   Perpendicular\nF5d6C3d3C4   Tiger\nF5f6E6f4E3 No-Cat",
        "Perpendicular = f5d6\nTiger = f5d6c3d3c4\nX-square opening = f5f6e6f4e3",
        "Perpendicular: f5 d6\nTiger: f5 d6 c3 d3 c4\nCow: f5 f6 e6 f4 e3",
        "f5d6 ; best is c3\nf5d6c3d3c4;Tiger\nf5f6e6f4e3 # a1 is far away",
        "Perpendicular\nf5d6\n\nTiger\nf5d6c3d3c4\n\nCow\nf5f6e6f4e3",
        "#1 f5d6\n#2 f5d6c3d3c4\n#3 f5f6e6f4e3\n#4 is missing\n#f5f4",
        "name,moves\nPerpendicular,f5d6\nTiger,f5d6c3d3c4\nCow,f5f6e6f4e3",
    ] {
        assert_reads(text, &["f5d6", TIGER, COW]);
    }
}

#[test]
fn a_remark_under_a_game_is_never_played() {
    for remark in ["Best move: f4", "Notes: c4 e3 f6", "Best line: f4 f6", "Notes: a close game\nthat I lost"]
    {
        assert_reads(&format!("{TIGER}\n{remark}\n{COW}"), &[TIGER, COW]);
    }
    assert_faulty(&format!("{TIGER}\nI played f4"), &[TIGER], "in:2: ");
    assert_faulty(&format!("{TIGER}\nTry: c4"), &[TIGER], "in:2: ");
    assert_faulty(&format!("{TIGER}\nBetter was c4 e3 f6"), &[TIGER], "may be a game or a remark");
    for remark in ["f4 was best, I think", "6. f4 is best", "f4 c5 was better", "Opening: f5 d6 c3"] {
        assert_faulty(&format!("{TIGER}\n{remark}"), &[TIGER], "in:2: ");
    }
    assert_faulty(
        &format!("C4 league, round 2\n2025 F5 cup\nAnn,Bo,{TIGER},\"see\nc4 e3 f6\"\nCy,Di,{COW},"),
        &[TIGER, COW],
        "its table needs a header",
    );
}

#[test]
fn captions_go_with_their_own_game() {
    let (first, second) = ("Black: Ann\nWhite: Bo", "Black: Cy  White: Di");
    for text in [
        format!("{first}\n{TIGER}\n{second}\n{COW}"),
        format!("{first}\n\n{TIGER}\n\n{second}\n\n{COW}"),
        format!("{TIGER}\n{first}\n{COW}\n{second}"),
        format!("{TIGER}\n{first}\n\n{COW}\n{second}"),
        format!("{TIGER}\n\n{first}\n\n{COW}\n\n{second}"),
        format!("黒：Ann\n白：Bo\n棋譜：{TIGER}\n\n黒：Cy\n白：Di\n棋譜：{COW}"),
    ] {
        assert_eq!(assert_reads(&text, &[TIGER, COW]).names(), ["Ann/Bo", "Cy/Di"], "{text}");
    }
    assert_eq!(read(format!("{TIGER}\n\n{second}\n{COW}")).names(), ["/", "Cy/Di"]);
    assert_eq!(read(format!("{first}\n{TIGER}\n{COW}")).names(), ["Ann/Bo", "/"]);
}

#[test]
fn a_row_that_lost_its_moves_is_named() {
    for (gap, moves) in
        [(",", "6e 4f 3c 4c"), (",", ""), (";", "?"), ("\t", "n/a"), (" ", "65 46 33 43"), (" ", "")]
    {
        let row = |day: u8, moves: &str| [&format!("2025-03-0{day}"), "Ann", "Bob", moves].join(gap);
        assert_faulty(&[row(1, TIGER), row(2, moves), row(3, COW)].join("\n"), &[TIGER, COW], "in:2: ");
        assert_faulty(&[row(1, TIGER), row(2, moves)].join("\n"), &[TIGER], "in:2: ");
    }
    assert_faulty(&format!("2025-03-01,Ann,Bob,\n2025-03-02,Ann,Bob,{COW}"), &[COW], "in:1: ");
    assert_faulty(&format!("5f 6d 3c 3d\n{COW}"), &[COW], "in:1: ");
}

#[test]
fn squares_may_be_numbers() {
    for text in [
        "37 43 18 19 26",
        "[37, 43, 18, 19, 26]",
        "56 64 33 34 43",
        "5664333443",
        "{\"moves\":[37,43,18,19,26]}",
    ] {
        assert_reads(text, &[TIGER]);
    }
    assert_reads("37 43 34 29 20 42 19 45\n37 43 34 29 20 42 19 45", &[&ROSE[..16]; 2]);
    assert!(read("37 43 18").remarks[0].contains("0 (a1)"));
    assert_faulty(&format!("{COW}\n38 44 19 20 27"), &[COW], "write a1 to h8");
    assert_eq!(read_as("11-88", "56,64").games(), ["f5d6"]);
    assert_eq!(read_as("0-63", "56,64").errors.len(), 1);
}

#[test]
fn a_typed_text_is_one_game() {
    assert_eq!(flank::parse_game("start").unwrap().game, flank::Game::new());
    assert!(flank::parse_game("f5d6\nf5f6").unwrap_err().reason().contains("several games"));
    assert!(flank::parse_game("f5d6c3\nf5a1").is_err() && flank::parse_game("").is_err());
}

#[test]
fn a_game_among_words_is_never_skipped_as_a_caption() {
    for line in ["Ann vs Ben 37 43 18 19", "2025-03-01 5664333443", "Game 2: 56, 64, 33", "Ann vs Ben f5 d6"]
    {
        let outcome = read(format!("{TIGER}\n{line}\n"));
        assert_eq!(outcome.records.len() + outcome.errors.len(), 2, "{line}");
    }
}

#[test]
fn an_openings_name_is_a_position_unless_it_may_be_a_title() {
    assert_reads("tiger\nCOW\n", &[TIGER, COW]);
    assert_reads("{\"position\":\"Tiger\"}", &[TIGER]);
    for below in [COW, "Black: Ann\nf5f6e6f4e3", "[Black \"Ann\"]\nf5f6e6f4e3"] {
        assert_reads(&format!("Tiger\n{below}"), &[COW]);
    }
    assert_faulty(&format!("{COW}\nTiger"), &[COW], "in:2: ");
    assert_eq!(flank::Source::from_arguments(["tiger", "f5", "f6"]).len(), 2);
}
