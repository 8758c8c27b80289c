//! Edax's flags, with which GUIs start whatever engine they are pointed at.

use std::ffi::OsString;

const PROTOCOLS: [&str; 4] = ["-gtp", "-nboard", "-xboard", "-cassio"];

/// The size of an entry in Edax's table, whose `-h` is the logarithm of their number.
const EDAX_ENTRY_BYTES: u64 = 24;

/// Rewrites a command line meant for Edax as one for flank, and leaves any other alone.
pub(super) fn translate(arguments: Vec<OsString>) -> Vec<OsString> {
    let Some((program, flags)) = arguments.split_first() else { return arguments };
    let is_protocol = |flag: &&OsString| PROTOCOLS.iter().any(|protocol| flag == protocol);
    let protocol = flags.iter().find(is_protocol).and_then(|flag| flag.to_str());
    let meant_for_edax = match flags.first().and_then(|flag| flag.to_str()) {
        Some("-h") => protocol.is_some(),
        Some(first) if first.starts_with("--") => protocol.is_some(),
        Some(first) => first.starts_with('-'),
        None => false,
    };
    if !meant_for_edax {
        return arguments;
    }
    let mut translated = vec![program.clone()];
    translated.extend(protocol.map(|flag| flag[1..].into()));
    let mut flags = flags.iter().filter(|flag| !is_protocol(flag)).peekable();
    while let Some(flag) = flags.next() {
        let name = flag.to_string_lossy();
        if ["-q", "-vv", "-cpu"].contains(&&*name) {
            continue;
        }
        match flags.peek().and_then(|value| equivalent(&name, &value.to_string_lossy())) {
            Some(equivalent) => {
                translated.extend(equivalent.into_iter().map(OsString::from));
                flags.next();
            }
            None => translated.push(flag.clone()),
        }
    }
    translated
}

/// flank's form of a flag with a value, which is nothing for a flag that is accepted and ignored.
fn equivalent(name: &str, value: &str) -> Option<Vec<String>> {
    let flag = |name: &str, value: &str| vec![format!("--{name}={value}")];
    Some(match (name, value) {
        ("-n" | "-n-tasks", _) => flag("threads", value),
        ("-l" | "-level", "0") => flag("depth", "1"),
        ("-l" | "-level", _) => flag("depth", value),
        ("-move-time", _) => flag("move-time", value),
        ("-h" | "-hash-table-size", _) => {
            let bytes = 2u64.checked_pow(value.parse().ok()?)?.checked_mul(EDAX_ENTRY_BYTES)?;
            flag("hash", &bytes.div_ceil(1 << 20).to_string())
        }
        ("-ponder", "on") => vec!["--ponder".into()],
        ("-book-usage", "off") => vec!["--no-book".into()],
        ("-book-randomness", _) => flag("book-margin", value),
        ("-ponder", "off") | ("-book-usage", "on") | ("-verbose" | "-t" | "-game-time", _) => vec![],
        // Edax's own files. othelloTk passes the last of these with no dash.
        ("-eval-file" | "-book-file" | "-o" | "-option-file" | "option-file", _) => vec![],
        _ => return None,
    })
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
            ("flank -n 2 -book-usage off", "flank --threads=2 --no-book"),
            ("flank -cassio -n", "flank cassio -n"),
            ("flank -h", "flank -h"),
            ("flank -V", "flank -V"),
            ("flank solve -- -gtp", "flank solve -- -gtp"),
            ("flank", "flank"),
        ] {
            let translated = translate(given.split(' ').map(OsString::from).collect());
            assert_eq!(translated.join(" ".as_ref()), expected);
        }
    }
}
