//! The README's examples, the version, the completions and the man pages.

mod common;

use common::flank;

#[test]
fn the_version_names_the_kernels_in_use() {
    let version = flank(&["--cpu", "auto", "--version"], "").stdout;
    let cpu = flank::Engine::new(&flank::Options::default().threads(1)).unwrap().cpu();
    assert_eq!(version, format!("flank {} ({cpu})\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = flank(&["completions", shell], "").stdout;
        assert!(script.contains("review") && script.contains("book-margin"), "{shell}");
    }
}

#[test]
fn every_command_gets_a_man_page() {
    let folder = tempfile::tempdir().unwrap();
    let pages = folder.path().join("man1");
    assert_eq!(flank(&["man", "--out", pages.to_str().unwrap()], "").code, Some(0));
    let page = |name| std::fs::read_to_string(pages.join(name)).unwrap();
    assert_eq!(page("flank.1"), flank(&["man"], "").stdout);
    assert!(page("flank-book-build.1").contains(r"\-\-refresh"));
}

#[cfg(unix)]
#[test]
fn the_examples_in_the_readme_work() {
    let folder = tempfile::tempdir().unwrap();
    let binaries = std::path::Path::new(common::FLANK).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let run = |command: &str| {
        let mut shell = std::process::Command::new("sh");
        let output = shell.args(["-c", command]).env("PATH", &path).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    std::os::unix::fs::symlink(
        concat!(env!("CARGO_MANIFEST_DIR"), "/examples"),
        folder.path().join("examples"),
    )
    .unwrap();

    let mut commands = 0;
    for block in include_str!("../README.md").split("```").skip(1).step_by(2) {
        if let Some((command, shown)) =
            block.strip_prefix("console\n$ ").and_then(|rest| rest.split_once('\n'))
        {
            assert_eq!(run(command), shown);
            commands += 1;
        }
        for command in block.lines().filter(|line| line.starts_with("flank ")) {
            assert!(!run(command).is_empty(), "{command}");
            commands += 1;
        }
    }
    assert!(commands >= 5);
}
