//! Random games in each layout that people use read back the same, or are refused with the cause.

use flank::{Game, Move, ReadErrorKind};

use crate::{COW, TIGER, assert_faulty, assert_reads, random_game, read, read_as};

#[derive(Clone, Copy, Debug)]
enum Numbers {
    None,
    OfMoves,
    OfPairs,
    OfLines,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Frame {
    BlankLine,
    CaptionsAbove,
    CaptionsBelow,
    QuotedCell,
    /// The next game starts on the next line.
    Nothing,
}

#[derive(Clone, Copy, Debug)]
struct Layout {
    moves_a_line: usize,
    numbers: Numbers,
    gap: &'static str,
    pass: &'static str,
    frame: Frame,
}

impl Layout {
    fn all() -> impl Iterator<Item = Self> {
        let numbers = [Numbers::None, Numbers::OfMoves, Numbers::OfPairs, Numbers::OfLines];
        let frames =
            [Frame::BlankLine, Frame::CaptionsAbove, Frame::CaptionsBelow, Frame::QuotedCell, Frame::Nothing];
        itertools::iproduct!([1, 2, 4, 10, 70], numbers, [" ", "", ", "], ["", "pass"], frames)
            .map(|(moves_a_line, numbers, gap, pass, frame)| Self { moves_a_line, numbers, gap, pass, frame })
    }

    fn moves(self, game: &Game) -> String {
        let names = game
            .moves()
            .iter()
            .map(|&played| if played == Move::Pass { self.pass.into() } else { played.to_string() });
        let mut text = String::new();
        for (index, name) in names.filter(|name| !name.is_empty()).enumerate() {
            let begins_line = index % self.moves_a_line == 0;
            text += if index == 0 {
                ""
            } else if begins_line {
                "\n"
            } else {
                self.gap
            };
            text += &match self.numbers {
                Numbers::OfMoves => format!("{}. ", index + 1),
                Numbers::OfPairs if index % 2 == 0 => format!("{}. ", index / 2 + 1),
                Numbers::OfLines if begins_line => format!("{}\t", index / self.moves_a_line + 1),
                _ => String::new(),
            };
            text += &name;
        }
        text
    }

    fn write(self, games: &[Game]) -> String {
        let header = if self.frame == Frame::QuotedCell { "black,white,moves,notes\n" } else { "" };
        let framed = games.iter().enumerate().map(|(index, game)| {
            let (moves, names) = (self.moves(game), format!("Black: Ann {index}\nWhite: Bo, Jr."));
            match self.frame {
                Frame::BlankLine => format!("{moves}\n\n"),
                Frame::CaptionsAbove => format!("Game {index}\n{names}\n{moves}\nResult: 33-31\n"),
                Frame::CaptionsBelow => format!("{moves}\n{names}\nNotes: better was c4 e3 f6\n"),
                Frame::QuotedCell => format!("Ann {index},\"Bo, Jr.\",\"{moves}\",\"see\nc4 e3\"\n"),
                Frame::Nothing => format!("{moves}\n"),
            }
        });
        header.to_owned() + &framed.collect::<String>()
    }
}

#[test]
fn random_games_read_back_in_every_layout() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut texts, mut refused) = (0, 0);
    for layout in Layout::all() {
        for round in 0..6 {
            // Whole games, games given up and openings. With nothing between them, only the rules can
            // tell where one ends, and they cannot if it has fewer than a few moves.
            let most_empties = if layout.frame == Frame::Nothing { 52 } else { 59 };
            let empties = |rng: &mut fastrand::Rng| [0, rng.u32(..50), rng.u32(50..=most_empties)][round % 3];
            let games: Vec<_> = (0..4)
                .map(|_| (empties(&mut rng), rng.u64(..)))
                .map(|(n, seed)| random_game(seed, n))
                .collect();
            let text = layout.write(&games);
            let outcome = read(&text);
            texts += 1;
            if texts % 7 == 0 {
                crate::pieces::assert_cuts_agree(text.as_bytes(), flank::ReadOptions::default(), texts);
            }
            if let Some(error) = outcome.errors.first() {
                let is_unframed = layout.frame == Frame::Nothing && round % 3 != 0;
                assert!(
                    error.kind() == ReadErrorKind::Ambiguous || is_unframed,
                    "{layout:?}: {error}\n{text}"
                );
                assert!(round % 3 != 0, "whole games are never in doubt: {error}\n{text}");
                refused += 1;
                continue;
            }
            let expected: Vec<_> = games.iter().map(Game::transcript).collect();
            assert_eq!(outcome.games(), expected, "{layout:?}\n{text}");
            if !matches!(layout.frame, Frame::BlankLine | Frame::Nothing) {
                assert_eq!(
                    outcome.names(),
                    [0, 1, 2, 3].map(|index| format!("Ann {index}/Bo, Jr.")),
                    "{text}"
                );
            }
        }
    }
    assert!(refused * 50 < texts, "{refused} of {texts} were refused");
}

#[test]
fn later_lines_settle_a_second_line_that_is_legal_both_ways() {
    assert_reads("f5 f6\ne6 f4\ne3 c5\n", &["f5f6e6f4e3c5"]);
    let list = assert_reads("f5 f6\ne6 f4\nf5 d6\n", &["f5f6", "e6f4", "f5d6"]);
    assert!(list.remarks[0].contains("--from moves"), "{:?}", list.remarks);
    assert_reads("f5 f6\n\ne6 f4\n", &["f5f6", "e6f4"]);
}

#[test]
fn two_legal_readings_are_refused_until_a_format_is_named() {
    let text = "f5 f6\ne6 f4\n";
    assert_faulty(text, &[], "--from moves for one game, or --from transcript");
    assert_eq!(read_as("moves", text).games(), ["f5f6e6f4"]);
    assert_eq!(read_as("transcript", text).games(), ["f5f6", "e6f4"]);
}

#[test]
fn a_list_of_short_transcripts_stays_a_list() {
    for games in [&["c4c3", "f5f6"][..], &["c4c3", "e6f6", "f5d6"], &["f5d6", "c4"]] {
        let list = assert_reads(&(games.join("\n") + "\n"), games);
        assert!(list.remarks[0].contains("--from moves"), "{:?}", list.remarks);
    }
    assert_faulty("f5d6\nc3d3\n\nc4c3\nf5f6\n", &["f5d6c3d3"], "--from moves for one game");
}

#[test]
fn a_slip_in_a_game_of_several_lines_does_not_make_two_games() {
    assert_faulty("f5\nd6\nc3\ne6\n", &[], "move 4: illegal move e6");
    assert_faulty("f5 d6\nc3 d3\nc4 f9\nc5 b3\n", &[], "\"f9\" is not a move");
    assert_faulty("f5 d6\nc3 d3\nc9 f4\nc5 b3\n", &[], "\"c9\" is not a move");
    assert_faulty(&format!("f5 d7\nc3 d3\nb3 f4\n{COW}\n"), &[COW], "move 2: illegal move d7");
}

#[test]
fn moves_may_carry_colours_numbers_and_a_result() {
    for text in [
        "黒f5 白d6 黒c3 白d3 黒c4",
        "●f5○d6●c3○d3●c4",
        "1手目 黒 f5\n2手目 白 d6\n3手目 黒 c3\n4手目 白 d3\n5手目 黒 c4",
        "１．Ｆ５　２．Ｄ６　３．Ｃ３　４．Ｄ３　５．Ｃ４",
        "B f5 W d6 B c3 W d3 B c4",
        "Black: f5\nWhite: d6\nBlack: c3\nWhite: d3\nBlack: c4",
        "No,Black,White\n1,f5,d6\n2,c3,d3\n3,c4,",
        "| # | Black | White |\n|---|---|---|\n| 1 | f5 | d6 |\n| 2 | c3 | d3 |\n| 3 | c4 | |",
        "#1 f5 d6\n#2 c3 d3\n#3 c4",
        "1.\nf5\nd6\n2.\nc3\nd3\n3.\nc4",
        "Move 1: f5\nMove 2: d6\nMove 3: c3\nMove 4: d3\nMove 5: c4",
        "ply,name,square\n1,Ann,f5\n2,Bob,d6\n3,Ann,c3\n4,Bob,d3\n5,Ann,c4",
        "f5 3s d6 12s c3 1s d3 4s c4 2s",
        "f5d6c3d3c4 W+4",
        "f5d6c3d3c4\nW+4",
        "f5d6c3d3c4\nWhite lost on time.",
        "```\nf5d6c3d3c4\n```",
        "https://example.org/board?moves=f5d6c3d3c4",
    ] {
        assert_reads(text, &[TIGER]);
    }
    let record = &read("f5d6c3d3c4 B+T").records[0];
    assert_eq!(
        (record.result().unwrap().winner(), record.ending),
        (Some(flank::Color::Black), Some(flank::Ending::Time))
    );
}
