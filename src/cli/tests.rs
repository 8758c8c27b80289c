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

#[test]
fn every_command_is_in_one_group_of_the_help() {
    let grouped = super::manual::GROUPS.iter().flat_map(|(_, names)| names.iter().copied());
    let flank = Cli::command();
    itertools::assert_equal(
        itertools::sorted(grouped),
        itertools::sorted(flank.get_subcommands().map(Command::get_name)),
    );
}

/// A command's flags as the promised list spells them: `--flag`, `--flag=`, `--flag=a|b` or `<operand>`.
fn spelled_flags(command: &Command) -> Vec<String> {
    let mut flags = Vec::new();
    for argument in command.get_arguments() {
        let takes_value = argument.get_action().takes_values();
        let name = match argument.get_long() {
            Some(flag) => format!("--{flag}{}", if takes_value { "=" } else { "" }),
            None => format!("<{}>", argument.get_id()),
        };
        if takes_value {
            flags.extend(argument.get_possible_values().iter().map(|value| name.clone() + value.get_name()));
        }
        flags.push(name);
    }
    flags
}

/// The list is frozen: programs have been written against all that is in it.
#[test]
fn every_promised_command_flag_and_choice_is_still_there() {
    let commands = commands();
    for line in include_str!("../../tests/fixtures/promised/flags.txt").lines() {
        let (words, promised): (Vec<_>, Vec<_>) =
            line.split(' ').partition(|word| !word.starts_with(['-', '<']));
        let (_, command) = commands.iter().find(|(name, _)| *name == words.join(" ")).expect(line);
        let flags = spelled_flags(command);
        for flag in promised {
            let (name, choices) = flag.split_at(flag.find(['=', '>']).map_or(flag.len(), |end| end + 1));
            for choice in choices.split('|') {
                assert!(flags.contains(&format!("{name}{choice}")), "{words:?} has lost {name}{choice}");
            }
        }
    }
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
