//! No command destroys what a user has.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use crate::common::FLANK;

/// Each ends in the flag that names its output.
const WRITERS: [&str; 6] = [
    "convert --to transcript --out",
    "analyze --depth 1 --out",
    "solve --empties 4 --out",
    "review --depth 1 --exact 2 --out",
    "review --depth 1 --exact 2 --html",
    "explain --depth 1 --svg",
];

/// Runs a script in a new folder that holds the file `game`. `$0` is flank.
fn shell(script: &str, inspect: impl FnOnce(Option<i32>, &str, &Path)) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("game"), game()).unwrap();
    let output = Command::new("sh").args(["-c", script, FLANK]).current_dir(&folder).output().unwrap();
    inspect(output.status.code(), &String::from_utf8_lossy(&output.stderr), folder.path());
}

fn game() -> String {
    crate::random_game(1, 4).transcript()
}

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

#[test]
fn an_input_is_never_the_output_under_any_name() {
    for writer in WRITERS {
        for script in [
            format!(r#""$0" {writer} ./game game"#),
            format!(r#""$0" {writer} game < game"#),
            format!(r#"ln -s game link; "$0" {writer} link game"#),
            format!(r#"ln game link; "$0" {writer} link game"#),
            format!(r#""$0" {writer} /dev/stdout game >> game"#),
        ] {
            shell(&script, |code, errors, folder| {
                assert!(code == Some(2) && errors.contains("both an input"), "{script}: {code:?} {errors}");
                assert_eq!(read(folder, "game"), game(), "{script}");
            });
        }
    }
    shell(r#""$0" convert game --to sgf >> game"#, |code, _, folder| {
        assert_eq!((code, read(folder, "game")), (Some(2), game()));
    });
    shell(
        r#""$0" book build b --positions 2 --depth 1; "$0" explain f5 --book b --svg b"#,
        |code, errors, _| {
            assert!(code == Some(2) && errors.contains("both an input"), "{errors}");
        },
    );
}

#[test]
fn a_read_only_file_or_a_missing_folder_is_refused_before_any_work() {
    for writer in WRITERS {
        shell(
            &format!(r#"echo mine > f; chmod 444 f; "$0" {writer} f game > shown"#),
            |code, errors, folder| {
                assert!(code == Some(1) && errors.contains("f: it is read-only"), "{writer}: {errors}");
                assert_eq!([read(folder, "f"), read(folder, "shown")], ["mine\n", ""]);
            },
        );
        shell(&format!(r#""$0" {writer} absent/f game > shown"#), |code, errors, folder| {
            assert!(code == Some(1) && errors.contains("absent/f"), "{writer}: {errors}");
            assert_eq!(read(folder, "shown"), "");
        });
    }
}

#[test]
fn a_stream_that_the_shell_opened_is_added_to() {
    for writer in WRITERS {
        for target in ["/dev/stdout >> log", "/dev/fd/3 3>> log", "log >> log"] {
            shell(
                &format!(r#"echo earlier > log; "$0" {writer} {target} < game"#),
                |code, errors, folder| {
                    let log = read(folder, "log");
                    assert!(
                        code == Some(0) && log.starts_with("earlier\n") && log.len() > 50,
                        "{writer} {target}: {errors}"
                    );
                    assert_eq!(folder.read_dir().unwrap().count(), 2);
                },
            );
        }
    }
}

#[test]
fn links_pipes_and_permissions_are_kept() {
    let script = r#"ln -s real link; "$0" convert f5 --to transcript --out link; chmod 600 real
        "$0" convert c4 --to transcript --out link
        mkfifo pipe; cat pipe > piped & "$0" convert d3 --to transcript --out pipe; wait"#;
    shell(script, |_, errors, folder| {
        assert_eq!([read(folder, "real"), read(folder, "piped")], ["c4\n", "d3\n"], "{errors}");
        assert!(folder.join("link").is_symlink() && !folder.join("pipe").is_file());
        assert_eq!(folder.join("real").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    });
}

/// Writes a file of each kind. The name of the file follows.
const KINDS: [&str; 13] = [
    "convert f5d6 f5f6 --to transcript --out",
    "convert f5d6 f5f6 --to obf --out",
    "convert f5d6 f5f6 --to pgn --out",
    "convert f5d6 f5f6 --to sgf --out",
    "convert f5d6 f5f6 --to ggf --out",
    "convert f5d6 f5f6 --to json --out",
    "review f5d6 --depth 1 --threads 1 --hash 1 --html",
    "explain f5 --depth 1 --threads 1 --hash 1 --svg",
    "split game --plies 1 --threads 1 --hash 1 --out",
    "book export --book book --out",
    "analyze f5 --json --depth 1 --threads 1 --hash 1 --out",
    "train store --threads 1 --hash 1 --out",
    "book merge book --out",
];

/// Runs flank in `folder`, and returns its exit code and standard error.
fn run_in(folder: &Path, arguments: &str) -> (Option<i32>, String) {
    let output = Command::new(FLANK).args(arguments.split(' ')).current_dir(folder).output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into_owned())
}

#[test]
fn an_output_replaces_only_its_own_kind_unless_told_to_overwrite() {
    shell(
        r#""$0" book build book --positions 2 --depth 1 --threads 1; echo 'To do' > notes"#,
        |_, _, folder| {
            let files: Vec<_> =
                (0..KINDS.len()).map(|index| format!("kind{index}")).chain(["notes".into()]).collect();
            for (writer, file) in KINDS.iter().zip(&files) {
                assert_eq!(run_in(folder, &format!("{writer} {file}")).0, Some(0), "{writer}");
            }
            let contents =
                || files.iter().map(|file| fs::read(folder.join(file)).unwrap()).collect::<Vec<_>>();
            let before = contents();
            for (writer, own) in KINDS.iter().zip(&files) {
                for file in files.iter().filter(|&file| file != own || writer.starts_with("book merge")) {
                    let (code, errors) = run_in(folder, &format!("{writer} {file}"));
                    assert!(code == Some(1) && errors.contains("--overwrite"), "{writer} {file}: {errors}");
                }
                assert_eq!(run_in(folder, &format!("perft 1 --log-file {own}")).0, Some(1), "{writer}");
            }
            assert!(contents() == before);
            for ((writer, own), content) in KINDS.iter().zip(&files).zip(&before) {
                let again = run_in(folder, &format!("{writer} {own}"));
                assert_eq!(again.0 == Some(0), !writer.starts_with("book merge"), "{writer}: {}", again.1);
                fs::write(folder.join("notes"), "To do").unwrap();
                assert_eq!(run_in(folder, &format!("{writer} notes --overwrite")).0, Some(0), "{writer}");
                assert_eq!(fs::read(folder.join("notes")).unwrap()[..5], content[..5], "{writer}");
            }
        },
    );
}

#[test]
fn neither_one_game_nor_none_nor_a_part_replaces_a_collection() {
    for slip in [
        r#""$0" convert f5d6 --to sgf --out all.sgf"#,
        r#""$0" convert f5d6 f5f6 f5f4 missing.pgn --to sgf --out all.sgf"#,
        r#""$0" convert game --player Nobody --to sgf --out all.sgf"#,
        r#"printf 'loadsgf all.sgf\nprintsgf all.sgf\n' | "$0" gtp"#,
        r#"echo 'save all.sgf' | "$0" play --level 1 --load all.sgf"#,
    ] {
        for (flag, is_kept) in [("", true), ("--overwrite", false)] {
            let script = format!(r#""$0" convert f5d6 f5f6 --to sgf --out all.sgf; {slip} {flag} >&2"#);
            shell(&script, |_, errors, folder| {
                assert_eq!(read(folder, "all.sgf").lines().count() == 2, is_kept, "{script}");
                assert_eq!(errors.contains("--overwrite"), is_kept, "{script}: {errors}");
            });
        }
    }
}

#[test]
fn a_kill_during_a_conversion_leaves_no_file_behind() {
    // The pipe holds far less than is written to it, so flank is at work when the writing ends.
    let script = r#"mkfifo in; "$0" convert in --to sgf --out out & exec 3> in
        yes f5d6c3 | head -n 60000 >&3; kill -9 $!; wait; rm in game"#;
    shell(script, |_, _, folder| assert_eq!(folder.read_dir().unwrap().count(), 0));
}
