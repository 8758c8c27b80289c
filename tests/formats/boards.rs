//! Boards as they are pasted from programs and books, and score sheets.

use flank::{Color, Position, Square};

use crate::{TIGER, assert_faulty, assert_reads, random_game};

/// White is to move, and both sides have moves.
fn position() -> Position {
    random_game(2, 39).position()
}

/// The eight rows, with `signs` for Black, White, a legal move and another empty square.
fn rows(signs: [&str; 4], gap: &str) -> Vec<String> {
    let sign = |square: Square| match position().disc(square) {
        Some(color) => signs[usize::from(color == Color::White)],
        None => signs[2 + usize::from(position().flips(square) == 0)],
    };
    Square::all().map(sign).collect::<Vec<_>>().chunks(8).map(|row| row.join(gap)).collect()
}

fn drawn(signs: [&str; 4], gap: &str, line: impl Fn(usize, &str) -> String) -> String {
    rows(signs, gap).iter().enumerate().map(|(rank, row)| line(rank + 1, row) + "\n").collect()
}

const PLAIN: [&str; 4] = ["X", "O", "-", "-"];
const LETTERS: &str = "  A B C D E F G H";

#[test]
fn diagrams_of_other_programs_are_read() {
    let beside =
        ["", "O to move", "", "O: discs = 12    moves = 11", "*: discs = 13", " empties = 39", "", ""];
    let console =
        ["   0:00.000", "2 discs   4 moves", "", "ply  1 (60 empties)", "White's turn (O)", "", "", ""];
    let numbered = drawn(PLAIN, " ", |rank, row| format!("{rank} {row}"));
    let reversed = |text: &str| text.lines().rev().collect::<Vec<_>>().join("\n");
    let mirrored = drawn(PLAIN, " ", |rank, row| format!("{rank} {}", row.chars().rev().collect::<String>()));
    let rule = "  +---+---+---+---+---+---+---+---+";
    for text in [
        format!(
            "{LETTERS}\n{}{LETTERS}",
            drawn(["*", "O", "-", "-"], " ", |n, row| format!("{n} {row} {n} {}", beside[n - 1]))
        ),
        format!(
            "{LETTERS}    BLACK    {LETTERS}\n{}{LETTERS}    WHITE    {LETTERS}",
            drawn(["*", "O", "-", "-"], " ", |n, row| {
                format!("{n} {row} {n}  {:25}{n} |  |  |  |()|##|  |  |  | {n}", console[n - 1])
            })
        ),
        format!(
            "|{LETTERS}\n{}|{LETTERS}\n|\n|O to move",
            drawn(["*", "O", "-", "-"], " ", |n, row| format!("| {n} {row} {n} "))
        ),
        format!("{}\n{LETTERS}\nO", reversed(&numbered)),
        format!("  h g f e d c b a\n{}\nTurn: White", reversed(&mirrored)),
        format!("= white to move, X 13 O 12\n{LETTERS}\n{numbered}"),
        format!(
            "{rule}\n{}\nWhite to play",
            drawn(["X", "O", " ", " "], " | ", |n, row| format!("{n} | {row} |\n{rule}"))
        ),
        format!("{}白番", drawn(["●", "○", "・", "・"], "", |_, row| row.into())),
        // The marks on the legal moves show whose turn it is.
        drawn(["X", "O", ".", "-"], " ", |n, row| format!("{n} {row}")),
        drawn(["X", "O", "*", "."], " ", |n, row| format!("{n} {row}")),
    ] {
        assert_reads(&text, &[&position().to_string()]);
    }
}

#[test]
fn each_diagram_has_its_own_side_to_move() {
    let (grid, white) = (rows(PLAIN, "").join("\n"), position().to_string());
    let black = white.replace(" O", " X");
    let below = format!("{grid}\nBlack: 13  White: 12\nWhite to move\n\n{grid}\nBlack: 13\nBlack to move");
    assert_eq!(assert_reads(&below, &[&white, &black]).names(), ["/", "/"]);
    assert_reads(&format!("White to move\n{grid}\nBlack to move\n{grid}"), &[&white, &black]);
    assert_faulty(&format!("{grid}\n\nBlack to move\n{grid}"), &[&black], "side to move is missing");
    assert_faulty(&format!("{TIGER}\n1 - - - - - - -"), &[TIGER], "in:2: ");
}

#[test]
fn a_board_on_one_line_may_have_a_label_or_brackets() {
    let (board, grouped) = (rows(PLAIN, "").concat(), rows(["*", "O", "-", "-"], "").join(" "));
    for text in [
        format!("[8 {grouped} O]"),
        format!("BO[8 {grouped} O]"),
        format!("8 {grouped} O"),
        format!("setboard {grouped} O"),
        format!("O {board}"),
        format!("O {grouped}"),
        format!("{board} White to move"),
        format!("White to move\n{board}"),
    ] {
        assert_reads(&text, &[&position().to_string()]);
    }
}

#[test]
fn a_board_that_could_be_two_positions_is_refused() {
    let (board, grid) = (rows(["*", "0", ".", "."], "").concat(), rows(PLAIN, "").join("\n"));
    assert_faulty(&format!("% positions\n{board} 0"), &[], "digits is ambiguous");
    assert_faulty(&rows(["1", "2", "0", "0"], " ").join("\n"), &[], "digits is ambiguous");
    assert_faulty(&grid, &[], "side to move is missing");
    assert_faulty(&format!("--------\n{grid}\nO"), &[], "more than 8 rows");
    assert_faulty(
        &drawn(PLAIN, " ", |n, row| format!("{} {row}", n % 8 + 1)),
        &[],
        "the rows are numbered 2 3",
    );
}

#[test]
fn a_score_sheet_numbers_the_squares_in_the_order_of_play() {
    for (empties, blank, gap) in
        [(0, "", ","), (0, "--", " "), (55, ".", " "), (20, "  ", "|"), (20, "00", "\t")]
    {
        let game = random_game(3, empties);
        let order: Vec<_> = game.moves().iter().filter_map(|played| played.square()).collect();
        let cell = |square| {
            order
                .iter()
                .position(|&played| played == square)
                .map_or(blank.into(), |at| format!("{:2}", at + 1))
        };
        let cells: Vec<String> = Square::all().map(cell).collect();
        let sheet: String = (1..)
            .zip(cells.chunks(8))
            .map(|(rank, row)| format!("{rank}{gap}{}{}\n", row.join(gap), gap.trim_matches(',')))
            .collect();
        assert_reads(&format!("{LETTERS}\n{sheet}{TIGER}"), &[&game.transcript(), TIGER]);
        assert_faulty(&sheet.replace(&format!("{gap} 3"), &format!("{gap} 2")), &[], "has 2 twice");
    }
}

#[test]
fn the_fen_of_an_empty_board_is_read() {
    assert_reads("8/8/8/8/8/8/8/8 b - - 0 1", &[&format!("{} X", "-".repeat(64))]);
}
