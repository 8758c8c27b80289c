//! The definitions of the commands and flags.

use clap::{Command, CommandFactory};

use super::Cli;

/// Every command, with the words that call it.
fn commands() -> Vec<(String, Command)> {
    let mut found = vec![("flank".to_owned(), Cli::command())];
    let mut next = 0;
    while let Some((words, command)) = found.get(next).cloned() {
        found.extend(command.get_subcommands().map(|below| (format!("{words} {below}"), below.clone())));
        next += 1;
    }
    found
}

#[test]
fn the_help_of_every_command_has_an_example_of_it() {
    for (words, command) in commands() {
        let example = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        assert!(example.contains("Example") && example.contains(&words), "{words}");
    }
}

/// The list may only grow: programs have been written against all that is in it.
#[test]
fn the_commands_and_flags_are_the_promised_ones() {
    let mut lines = String::new();
    for (words, command) in commands() {
        lines += &words;
        for argument in command.get_arguments() {
            lines += &match (argument.get_long(), argument.get_action().takes_values()) {
                (Some(flag), takes_value) => format!(" --{flag}{}", if takes_value { "=" } else { "" }),
                (None, _) => format!(" <{}>", argument.get_id()),
            };
            if argument.get_action().takes_values() {
                let choices = argument.get_possible_values();
                lines += &choices.iter().map(|choice| choice.get_name()).collect::<Vec<_>>().join("|");
            }
        }
        lines += "\n";
    }
    assert!(lines == include_str!("../../tests/fixtures/promised/flags.txt"), "they are now:\n{lines}");
}

/// The hook ends its process, so the test runs itself again in another.
#[test]
fn a_panic_on_any_thread_ends_the_program() {
    const MARK: &str = "FLANK_TEST_PANICS";
    if std::env::var_os(MARK).is_some() {
        super::exit_on_panic();
        std::thread::spawn(|| panic!("on purpose")).join().ok();
        std::process::exit(0);
    }
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    let ended = again.args(["a_panic_on_any_thread", "--nocapture"]).env(MARK, "1").output().unwrap();
    assert_eq!(ended.status.code(), Some(101));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("on purpose"));
}
