//! The controller's side of real conversations.

use crate::common::shared;
use crate::naive::Board;
use crate::talk::gtp_script;

/// Each command that gets an answer, with the first line of the answer it got.
fn exchanges(name: &str) -> Option<Vec<(String, String)>> {
    let text = std::fs::read_to_string(shared(&format!("transcripts/{name}.txt"))?).unwrap();
    let commands = text.lines().filter_map(|line| line.strip_prefix("> "));
    let commands = commands.filter(|command| !command.is_empty() && !command.starts_with('#'));
    let answers =
        text.lines().filter_map(|line| line.strip_prefix("< ")).filter(|line| line.starts_with(['=', '?']));
    Some(commands.map(String::from).zip(answers.map(String::from)).collect())
}

/// flank's moves are checked, then swapped for the recorded ones so that the controller's stay legal.
#[test]
fn quarry_and_twogtp_are_served_to_the_end_of_their_games() {
    for name in [
        "quarry-black-no-clock",
        "quarry-white-no-clock",
        "quarry-white-game-clock",
        "quarry-black-move-clock",
        "quarry-black-byo-yomi",
        "twogtp-white",
    ] {
        let Some(exchanges) = exchanges(name) else { return };
        let lines = exchanges.iter().map(|(command, recorded)| match command.strip_prefix("genmove ") {
            Some(colour) => format!("{command}\nundo\nplay {colour} {}\n", &recorded[2..]),
            None => format!("{command}\n"),
        });
        let mut answers = gtp_script("--depth 2", lines.collect::<String>()).into_iter();
        let mut board = Board::start();
        for (command, recorded) in &exchanges {
            let answer = answers.next().unwrap();
            assert!(answer.starts_with('='), "{name}: {command}: {answer}");
            match command.to_lowercase().split(' ').collect::<Vec<_>>()[..] {
                ["genmove", _] => {
                    assert!(answer != "= pass" && board.follow(&answer[2..]).is_some(), "{name}: {answer}");
                    assert_eq!([answers.next().unwrap(), answers.next().unwrap()], ["=", "="]);
                    board = board.follow(&recorded[2..].to_lowercase()).unwrap();
                }
                ["play", _, played] if played != "pass" => board = board.follow(played).unwrap(),
                ["protocol_version" | "list_games" | "final_score"] => assert_eq!(answer, *recorded),
                _ => {}
            }
        }
        assert!(board.is_over() && answers.next().is_none(), "{name}");
    }
}

#[test]
fn the_edge_cases_succeed_and_fail_as_recorded_but_for_passes() {
    let Some(exchanges) = exchanges("gtp-rhino-edge-cases") else { return };
    let input: String = exchanges.iter().map(|(command, _)| format!("{command}\n")).collect();
    let answers = gtp_script("--depth 2", input);
    assert_eq!(answers.len(), exchanges.len());
    let differing =
        exchanges.iter().zip(&answers).filter(|((_, recorded), answer)| recorded[..1] != answer[..1]);
    let differing: Vec<_> =
        differing.map(|((command, _), answer)| (command.as_str(), &answer[..1])).collect();
    // The recorded engine passes out of turn when it has a move, and refuses every pass that is sent.
    assert_eq!(differing, [("genmove w", "?"), ("play b pass", "="), ("play w pass", "=")]);
}
