//! Bad input is named, and the rest still runs.

use flank::Position;

use crate::{WIPEOUT, attempt, game_with_pass, random_game, succeed};

/// Puts `bad` between two good games.
#[track_caller]
fn assert_refused(bad: &str, cause: &str) {
    let run = attempt("convert --to transcript", format!("{WIPEOUT}\n{bad}\n(;GM[2];B[c4])\n"));
    let shown: String = bad.chars().take(200).collect();
    assert_eq!((run.code, run.stdout), (Some(1), format!("{WIPEOUT}\nc4\n")), "{shown}: {}", run.stderr);
    assert!(run.stderr.starts_with("flank: stdin:2: game 2: "), "{shown}: {}", run.stderr);
    assert!(run.stderr.contains(cause) && run.stderr.lines().count() == 1, "{shown}: {}", run.stderr);
}

#[test]
fn an_illegal_move_is_reported_with_the_legal_ones() {
    let cause = "move 3: illegal move a1 for black: legal moves are c3 c4 c5 c6 c7";
    for bad in [
        "f5d6a1c3",
        "f5\nd6\na1\nd7\nf4",
        "1. f5 d6\n2. a1 d3\n3. c4 f4",
        "(;GM[2];B[f5];W[d6];B[a1])",
        "(;GM[Othello]B[f5]W[d6]B[a1];)",
        "[Event \"x\"]\n\n1. f5 d6\n2. a1 *",
        r#"{"moves":"f5d6a1"}"#,
    ] {
        assert_refused(bad, cause);
    }
    assert_refused("f5 pass d6", "move 2: illegal move pass");
    assert_refused("(;GM[2];B[f5];B[d6])", "it is white's turn");
    assert_refused("(;GM[2]AB[b1][d4]AW[a1]PL[B];B[c1])", "move 1: illegal move c1 for black, who must pass");
    assert_refused(&format!("{WIPEOUT}a1"), "the game is over");
}

#[test]
fn a_mistyped_move_is_never_skipped() {
    for (bad, word) in [
        ("f5d6c3z9d3", "z9d3"),
        ("f5 d6 c3 zz d3", "zz"),
        ("f5 d6 c3 d9", "d9"),
        ("f5d6c3d", "d"),
        ("f5 d6 c3 j10", "j10"),
        ("f5 d6 c3 then d3", "then"),
    ] {
        assert_refused(bad, &format!("move 4: \"{word}\" is not a move"));
    }
    assert_refused("z5d6c3d3 33-31", "move 1:");
    assert_refused("some words", "not a position or a game");
    assert_refused("f5 d6 c3 {never closed", "never closed");
}

#[test]
fn a_bad_or_ambiguous_board_names_the_cause() {
    let board = random_game(1, 30).position().to_string();
    assert_refused(&board[..64], "side to move is missing");
    assert_refused(&board[1..], "63 squares");
    assert_refused(&board[..40], "40 characters");
    assert_refused(&format!("X{board}"), "66 characters");
    assert_refused(&format!("{}?{}", &board[..2], &board[3..]), "square 3 of the board is '?'");
    assert_refused(&board.replace('X', "1").replace('O', "2").replace('-', "0"), "digits is ambiguous");
    assert_refused(&format!("{}; A1:+2;", Position::START), "illegal move a1");
    assert_refused(&format!("{}; F5:+99;", Position::START), "score of f5");
}

#[test]
fn other_sizes_and_variants_are_refused_by_name() {
    assert_refused("(;GM[Othello]TY[10]B[f5];)", "10x10");
    assert_refused("(;GM[Othello]TY[88];)", "octagonal");
    assert_refused("(;GM[Othello]TY[8a]B[f5];)", "anti");
    assert_refused("(;GM[Othello]BO[4 ---- -O*- -*O- ---- *];)", "4x4");
    assert_refused("(;GM[2]SZ[6];B[e4])", "6x6");
    assert_refused("(;SZ[19];B[dd])", "Go");
    assert_refused("[Variant \"anti\"]\n1. f5 *", "anti");
    assert_refused("--------------OX----XO-------------- X", "6x6");
    assert_refused(r#"{"format":"flank-game/2","moves":"f5"}"#, "flank-game/2");
}

#[test]
fn records_past_the_limits_or_cut_short_are_refused() {
    let long = "x".repeat(1 << 20);
    assert_refused(&format!("f5 {long}"), "1 MiB");
    assert_refused(&format!("(;GM[2]C[{long}])"), "1 MiB");
    assert_refused(&format!("{{\"black\":\"{long}\"}}"), "1 MiB");
    assert_refused(&format!("[Event \"x\"]\n1. f5 {{{long}}} *"), "1 MiB");
    assert_refused(&format!("(;GM[2]{}", "(;".repeat(100_000)), "128 deep");
    assert_refused(&format!("f5 {}", "(".repeat(100_000)), "128 deep");
    assert_refused(&format!("{{\"moves\":{}", "[".repeat(100_000)), "recursion limit");
    assert_refused("(;GM[Othello]B[f5]W[d", "cut short");
    assert_refused(r#"{"moves":"f5d"#, "bad JSON");
}

#[test]
fn a_source_with_no_game_says_so() {
    for (input, cause) in [
        (&b"a title\nand another\n\n# end\n"[..], "not a position"),
        (b"\x1f\x8b\x08", "compressed"),
        (&[0; 99], "binary"),
    ] {
        let run = attempt("solve", input);
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{}", run.stderr);
    }
    assert!(succeed("solve --json", "").stderr.contains("no game"));
    let run = attempt("convert no-such-file.pgn f5 --to transcript", "");
    assert_eq!((run.code, run.stdout.as_str()), (Some(1), "f5\n"));
    assert!(run.stderr.contains("no-such-file.pgn: cannot open"), "{}", run.stderr);
}

#[test]
fn bad_usage_has_exit_code_two() {
    for command in [
        "solve --bogus",
        "solve -z",
        "solve --shard 0/2",
        "solve --shard 3/2",
        "analyze --json --csv",
        "analyze --moves 0",
        "review --sgf --json",
        "convert f5",
        "convert --to wthor",
    ] {
        assert_eq!(attempt(command, "").code, Some(2), "{command}");
    }
}

#[test]
fn damaged_files_cause_no_panic() {
    let game = game_with_pass();
    let source = format!("{}\n{} {}\n", game.transcript(), game.positions()[9], game.moves()[9]);
    let mut samples = ["transcript", "obf", "ggf", "sgf", "pgn", "json"]
        .map(|format| succeed(&format!("convert --to {format}"), &source).stdout)
        .to_vec();
    samples.push(format!("black,moves\n\"a,b\",{}\n", game.transcript()));
    samples.push(
        "--------\n".repeat(3) + "---OX---\n---XO---\n" + &"--------\n".repeat(3) + "X\n1. f5 d6\n2. c3\n",
    );
    let pieces = [
        "é", "●", "“", "\\", "\"", "[", "]", "(", ";", ")", "{", "}", "\n", " ", ":", "/", "-", "9", ",",
        "\0",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for sample in samples {
        let mut input = Vec::new();
        for _ in 0..600 {
            let mut bytes = sample.clone().into_bytes();
            for _ in 0..rng.usize(1..4) {
                let at = rng.usize(..bytes.len());
                bytes.splice(
                    at..bytes.len().min(at + rng.usize(..3)),
                    pieces[rng.usize(..pieces.len())].bytes(),
                );
            }
            input.extend(bytes);
        }
        let run = attempt("convert --to sgf", input);
        assert!(
            run.code == Some(1) && !run.stderr.contains("panicked"),
            "{sample}: {:?}",
            run.stderr.lines().last()
        );
    }
}
