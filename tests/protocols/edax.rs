//! Edax's console, as the scripts that scrape it see it.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

use fastrand::Rng;

use crate::common::{FLANK, flank};
use crate::naive::Board;

const FLAGS: &str = "-q -n 1 -h 16 -eval-file absent -book-file absent";
/// Black has to pass, and then White ends the game at c1.
const BLOCKED: &str = "wb.............................................................. b";

fn run(flags: &str, input: &str) -> crate::common::Run {
    flank(&FLAGS.split(' ').chain(flags.split(' ')).collect::<Vec<_>>(), input)
}

/// A client that says nothing until it has seen a prompt.
struct Script(Child);

impl Script {
    fn start(flags: &str) -> Self {
        let mut command = Command::new(FLANK);
        command.args(FLAGS.split(' ').chain(flags.split(' '))).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut script = Self(command.spawn().unwrap());
        assert_eq!(script.read_to(">"), "");
        script
    }

    fn read_to(&mut self, end: &str) -> String {
        let (mut text, mut byte) = (String::new(), [0]);
        while !text.ends_with(end) {
            self.0.stdout.as_mut().unwrap().read_exact(&mut byte).unwrap();
            text.push(byte[0].into());
        }
        text[..text.len() - end.len()].into()
    }

    fn send(&mut self, line: &str) {
        writeln!(self.0.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    fn ask(&mut self, line: &str) -> String {
        self.send(line);
        self.read_to("\n>")
    }
}

impl Drop for Script {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

#[test]
fn a_script_that_waits_for_each_prompt_plays_a_whole_game() {
    let (mut script, mut rng, mut board) = (Script::start("--level 2"), Rng::with_seed(1), Board::start());
    while !board.is_over() {
        let own = rng.choice(board.squares()).unwrap_or("pass".into());
        assert_eq!(script.ask(&own), format!("\n\nYou play {}", own.replace("pass", "ps").to_uppercase()));
        board = board.play(&own).unwrap();
        if !board.is_over() {
            let reply = script.ask("go").strip_prefix("\n\nEdax plays ").unwrap().to_lowercase();
            board = board.play(&reply.replace("ps", "pass")).unwrap();
        }
    }
    assert_eq!(script.ask("go"), "\n\n*** Game Over ***");
}

#[test]
fn a_level_solves_twice_as_many_empties_as_it_looks_ahead() {
    let (mut script, mut rng) = (Script::start("-l 1"), Rng::with_seed(2));
    let mut boards = std::iter::repeat_with(|| Board::random(&mut rng, 8));
    let board = boards.find(|board| board.squares().len() > 2).unwrap();
    assert_eq!([script.ask(&format!("setboard {board}")), script.ask("level 4")], ["", ""]);
    let table = script.ask("hint 2");
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split_whitespace().collect()).collect();
    assert_eq!((rows.len(), rows[0][0], rows[0][1]), (2, "8", &*format!("{:+03}", board.solve())));
    assert_eq!(board.play(&rows[0][5].to_lowercase()).unwrap().solve(), -board.solve());
}

#[test]
fn passes_modes_and_taking_back_are_as_in_edax() {
    let answers =
        run("-l 2", &format!("setboard {BLOCKED}\nhint\ngo\nundo\npass\nmode 0\nundo\nmode 3\nredo\ngo\n"));
    let expected =
        ">\n>\n>\n\nEdax plays PS\n>\n>\n\nYou play PS\n>\n\n\nEdax plays C1\n>\n>\n>\n>\n\nEdax plays C1\n>";
    assert_eq!((answers.stdout.as_str(), answers.stderr.as_str()), (expected, ""));
}

#[test]
fn the_board_is_drawn_before_each_prompt_unless_it_is_quiet() {
    let shown = run("-verbose 1", "play F5 d6\n").stdout;
    let board = "
  A B C D E F G H            BLACK            A  B  C  D  E  F  G  H
1 - - - - - - - - 1         0:00.000       1 |  |  |  |  |  |  |  |  | 1
2 - - - - - - - - 2    3 discs   5 moves   2 |  |  |  |  |  |  |  |  | 2
3 - - . - - - - - 3                        3 |  |  |  |  |  |  |  |  | 3
4 - - . O * - - - 4  ply  3 (58 empties)   4 |  |  |  |()|##|  |  |  | 4
5 - - . O * * - - 5    Black's turn (*)    5 |  |  |  |##|()| 1|  |  | 5
6 - - . O - - - - 6                        6 |  |  |  | 2|  |  |  |  | 6
7 - - . - - - - - 7    3 discs   4 moves   7 |  |  |  |  |  |  |  |  | 7
8 - - - - - - - - 8         0:00.000       8 |  |  |  |  |  |  |  |  | 8
  A B C D E F G H            WHITE            A  B  C  D  E  F  G  H

>";
    assert!(shown.ends_with(board), "{shown}");
}

#[test]
fn an_opening_and_a_forced_move_are_searched_for_their_scores() {
    let shown = run("-vv -l 3", &format!("go\nsetboard {BLOCKED}\npass\ngo\n")).stdout;
    let rows: Vec<_> = shown.split("-+----------------------\n").skip(1).step_by(2).collect();
    assert!(rows.len() == 2 && rows[0].starts_with("    3   ") && rows[1].contains(" C1 "), "{shown}");
}

#[test]
fn a_gtp_or_nboard_client_is_answered_in_its_own_protocol() {
    assert_eq!(run("--level 3", "# hello\nplay b f5\nget_option level\n").stdout, "=\n\n= 3\n\n");
    assert_eq!(run("-l 3", "1 get_option depth\n").stdout, "=1 3\n\n");
    assert_eq!(run("-l 3", "nboard 2\n").stdout, "set myname flank\n");
    let mut late = Script::start("-l 3");
    late.send("name");
    assert_eq!(late.read_to("\n\n"), "\n= flank");
}

#[test]
fn what_is_unknown_is_named_as_it_was_typed() {
    let answers = run("-l 1", "Rotate 90\na1\nplay f5zz\nsetboard xx\nlevel 99\nd6\n");
    for cause in
        ["Rotate 90: unknown command", "a1: illegal move", "\"zz\" is not", "setboard xx: ", "from 1 to 60"]
    {
        assert!(answers.stderr.contains(cause), "{cause}: {}", answers.stderr);
    }
    assert_eq!(answers.stdout, ">\n>\n>\n>\n>\n>\n\nYou play D6\n>");
    let refused = run("-wtest games.wtb", "");
    assert!(refused.code == Some(2) && refused.stderr.contains("\"-wtest\""), "{}", refused.stderr);
}

#[test]
fn a_file_of_problems_is_solved_and_checked() {
    let problem = "XOX-XXXXOOOXXOOO-XXOXOOOXOXXXOOOOOXOXO-OOOOOOOOO--XOO-X-XXX-O--X X;";
    let right = run("-vv -l 60 -solve -", &format!("{problem} A3:+38; D1:+36;\n"));
    assert!(right.code == Some(0) && right.stdout.contains("\n  1|   10   +38  "), "{}", right.stdout);
    assert!(right.stdout.contains("\n1 positions; 0 erroneous move; 0 erroneous score; "));
    let wrong = run("-solve -", &format!("{problem} D1:+40; A3:+38;\n"));
    assert!(
        wrong.code == Some(1) && wrong.stdout.contains("1 erroneous move; 1 erroneous score"),
        "{}",
        wrong.stdout
    );
}
