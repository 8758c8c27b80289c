//! Edax's flags, with which GUIs and scripts start whatever engine they are pointed at.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};

use crate::cli::BadUsage;
use crate::protocol::edax::{Equivalent, equivalent};

const CONSOLE: &str = "edax";
const PROTOCOLS: [&str; 5] = ["gtp", "nboard", "xboard", "cassio", CONSOLE];
/// With two dashes these are flank's own flags, and only in the console is `--level` Edax's level.
const SHARED_NAMES: [&str; 3] = ["level", "depth", "move-time"];

/// Switches about Edax's own output, which are accepted and have no effect outside the console.
const IGNORED_SWITCHES: [&str; 6] = ["q", "vv", "info", "cpu", "debug-cassio", "follow-cassio"];

/// Rewrites a command line meant for Edax as one for flank, and leaves any other alone.
/// `is_command` knows the names of flank's commands.
pub(super) fn translate(
    arguments: Vec<OsString>,
    is_command: impl Fn(&OsString) -> bool,
) -> Result<Vec<OsString>, BadUsage> {
    let Some((program, flags)) =
        arguments.split_first().filter(|(_, flags)| may_be_for_edax(flags, &is_command))
    else {
        return Ok(arguments);
    };
    let (mut protocol, mut has_edax_flag) = (None, false);
    // By name, since Edax lets a later flag override an earlier one and clap refuses both.
    let (mut translated, mut for_console, mut others) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    let mut flags = flags.iter().enumerate().peekable();
    while let Some((index, flag)) = flags.next() {
        let value = flags.peek().map(|(_, value)| value.to_string_lossy());
        let name = edax_name(flag).or_else(|| flag.to_str().filter(|_| index == 0)).unwrap_or_default();
        match (name, value.as_deref()) {
            ("q", _) | ("verbose", Some("0")) => for_console.insert("quiet", "--quiet".into()),
            ("vv" | "verbose", _) => for_console.remove("quiet"),
            ("mode" | "solve", Some(value)) => for_console.insert(name, format!("--{name}={value}")),
            _ => None,
        };
        match (name, value.and_then(|value| equivalent(name, &value))) {
            (_, Some(equivalent)) => {
                flags.next();
                match equivalent {
                    Equivalent::Value(name, value) => translated.insert(name, format!("--{name}={value}")),
                    Equivalent::Switch(name, true) => translated.insert(name, format!("--{name}")),
                    Equivalent::Switch(name, false) => translated.remove(name),
                    Equivalent::Nothing => None,
                };
            }
            ("solve", _) if flags.next().is_some() => protocol = Some(CONSOLE),
            _ if PROTOCOLS.contains(&name) => protocol = Some(name),
            ("v" | "version", _) => return Ok(vec![program.clone(), "--version".into()]),
            // `--cpu` is flank's choice of instructions, and takes a value.
            _ if IGNORED_SWITCHES.contains(&name) && flag != "--cpu" => {}
            _ => {
                others.push(if matches!(name, "?" | "help") {
                    "--help".into()
                } else {
                    refuse_unknown(flag)?
                });
                continue;
            }
        }
        has_edax_flag = true;
    }
    if translated.contains_key("no-book") {
        translated.remove("book");
    }
    let protocol = protocol.or((has_edax_flag && !others.iter().any(is_command)).then_some(CONSOLE));
    if protocol == Some(CONSOLE) {
        translated.append(&mut for_console);
        others.iter_mut().filter(|flag| *flag == "--level").for_each(|flag| *flag = "--either-level".into());
    }
    let translated =
        protocol.map(String::from).into_iter().chain(translated.into_values()).map(OsString::from);
    Ok([program.clone()].into_iter().chain(translated).chain(others).collect())
}

/// clap would read `-wtest` as the flag `-w` and more, and name only that.
fn refuse_unknown(flag: &OsString) -> Result<OsString, BadUsage> {
    match flag.as_encoded_bytes() {
        [b'-', first, _, ..] if first.is_ascii_alphabetic() => Err(BadUsage(format!(
            "{:?} is not one of Edax's flags that flank takes, or it lacks a valid value",
            flag.to_string_lossy()
        ))),
        _ => Ok(flag.clone()),
    }
}

/// Any other command line starts with one of flank's commands, or with flank's flags and then a command.
fn may_be_for_edax(flags: &[OsString], is_command: impl Fn(&OsString) -> bool) -> bool {
    let names_a_protocol = |flag: &OsString| edax_name(flag).is_some_and(|name| PROTOCOLS.contains(&name));
    match flags.first().and_then(|flag| flag.to_str()) {
        Some(first) if first.starts_with("--") => {
            flags.iter().any(names_a_protocol) || !flags.iter().any(is_command)
        }
        Some(first) => first.starts_with('-') || PROTOCOLS.contains(&first),
        None => false,
    }
}

/// The name of a flag that may be Edax's, which takes any number of dashes.
fn edax_name(flag: &OsStr) -> Option<&str> {
    let flag = flag.to_str()?;
    let name = flag.trim_start_matches('-');
    match flag.len() - name.len() {
        // othelloTk passes this one with no dash.
        0 => (name == "option-file").then_some(name),
        2 if SHARED_NAMES.contains(&name) => None,
        _ => Some(name),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edax_command_lines_are_rewritten_and_no_others() {
        for (given, expected) in [
            ("flank -xboard -n 1 option-file edax.ini", "flank xboard --threads=1"),
            ("flank -q -l 6 -gtp -h 23 -ponder on", "flank gtp --depth=6 --hash=192 --ponder"),
            ("flank --level 3 -nboard", "flank nboard --level 3"),
            ("flank -n 2 -book-usage off", "flank edax --no-book --threads=2"),
            ("flank -q -eval-file e -book-file absent --level 3", "flank edax --quiet --either-level 3"),
            ("flank --level 3 -mode 2 -q -verbose 1", "flank edax --mode=2 --either-level 3"),
            ("flank -l 60 -solve a.obf", "flank edax --depth=60 --solve=a.obf"),
            ("flank -gtp -book-file Cargo.toml", "flank gtp --book=Cargo.toml"),
            ("flank -gtp -book-usage off -book-file Cargo.toml", "flank gtp --no-book"),
            ("flank --level 3 --ponder --cpu avx2", "flank --level 3 --ponder --cpu avx2"),
            ("flank --threads 1 solve -o x", "flank --threads 1 solve -o x"),
            ("flank -n 1 solve", "flank --threads=1 solve"),
            ("flank --gtp --n-tasks 0 --ponder yes --noise 3", "flank gtp --ponder --threads=1"),
            ("flank gtp -l 8 -d 6 -move-time 0:05", "flank gtp --depth=6 --move-time=0:05"),
            ("flank -cassio -follow-cassio -ponder 1 -ponder no -cpu", "flank cassio"),
            ("flank gtp --ponder --cpu avx2 --book gtp -h", "flank gtp --ponder --cpu avx2 --book gtp -h"),
            ("flank -gtp -v", "flank --version"),
            ("flank -cassio -n", "flank cassio -n"),
            ("flank -h", "flank -h"),
            ("flank -V", "flank -V"),
            ("flank solve -- -gtp", "flank solve -- -gtp"),
            ("flank", "flank"),
        ] {
            let translated =
                translate(given.split(' ').map(OsString::from).collect(), |word| word == "solve").unwrap();
            assert_eq!(translated.join(" ".as_ref()), expected);
        }
    }
}
