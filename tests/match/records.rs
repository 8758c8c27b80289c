//! The file of games: never lost, never doubled.

use serde_json::json;

use crate::harness::{Venue, assert_has, finish, script, wait_until};

const VERSION_1: &str = include_str!("../fixtures/match/records-1.jsonl");

fn engines() -> [String; 2] {
    [script("pick=corners"), script("")]
}

#[test]
fn resuming_after_an_interruption_or_a_kill_gives_the_games_of_an_unbroken_run() {
    let engines = [script("fault=hang once=hung"), script("pick=last")];
    let flags = "--games 8 --concurrency 2 --out games --resume";
    let unbroken = Venue::new();
    unbroken.write("hung", "");
    let expected = unbroken.summary(&engines, flags);
    // Windows has no way to send Ctrl-C to one process.
    for is_killed in [false, true].into_iter().filter(|&is_killed| is_killed || cfg!(unix)) {
        // One board hangs while the other goes on, which leaves a gap in the file.
        let venue = Venue::new();
        let mut runner = venue.start(&engines, flags);
        wait_until("an engine hangs", || venue.has("hung"));
        wait_until("three games are recorded", || venue.read("games").lines().count() >= 3);
        assert_has(&venue.run(&engines, flags).stderr, "another match is writing to it");
        match is_killed {
            #[cfg(unix)]
            false => crate::harness::signal(&runner, nix::sys::signal::Signal::SIGINT),
            _ => runner.kill().unwrap(),
        }
        let start = std::time::Instant::now();
        let stopped = finish(runner);
        // On Windows an engine inherits the runner's pipes, so the hung one would keep them open.
        assert!(start.elapsed().as_secs() < 60, "an engine has outlived the runner");
        let before = venue.read("games");
        assert!(before.lines().count() < 8);
        if !is_killed {
            assert_has(&stopped.stdout, &format!("{} games", before.lines().count()));
        }
        assert_eq!(venue.summary(&engines, flags)["pentanomial"], expected["pentanomial"]);
        assert!(venue.read("games").starts_with(&before));
        assert_eq!(venue.games("games"), unbroken.games("games"));
    }
}

#[test]
fn a_torn_last_line_is_played_again_and_a_missing_newline_is_mended() {
    let venue = Venue::new();
    venue.summary(&engines(), "--games 4 --out whole");
    let whole = venue.read("whole");
    let two_lines = whole.match_indices('\n').nth(1).unwrap().0;
    for cut in [
        &whole[..10],
        &whole[..two_lines],
        &whole[..two_lines + 90],
        &format!("{}\0\0", &whole[..=two_lines]),
    ] {
        venue.write("cut", cut);
        assert_eq!(venue.summary(&engines(), "--games 4 --out cut --resume")["games"], 4);
        assert_eq!(venue.games("cut"), venue.games("whole"));
    }
}

#[test]
fn a_file_is_changed_only_when_asked_and_only_by_its_own_event() {
    let venue = Venue::new();
    venue.summary(&engines(), "--games 2 --out games");
    let games = venue.read("games");
    for (text, flags, complaint) in [
        (games.as_str(), "", "--resume"),
        (&games, "--resume --seed 2", "other engines, limits, openings or seed"),
        (&games, "--resume --tc 100", "other engines, limits, openings or seed"),
        (&format!("{{\"bla\n{games}"), "--resume", "line 1 is not a match record"),
        ("my notes", "--resume", "line 1 is not a match record"),
    ] {
        venue.write("kept", text);
        let run = venue.run(&engines(), &format!("--games 4 --out kept {flags}"));
        assert_has(&run.stderr, complaint);
        assert_eq!((run.code, venue.read("kept").as_str()), (Some(1), text));
    }
    venue.summary(&engines(), "--games 2 --out kept --overwrite");
    assert_eq!(venue.games("kept"), venue.games("games"));
    assert_eq!(venue.summary(&engines(), "--games 4 --out kept --resume")["games"], 4);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_ends_the_event_with_an_error() {
    let run = Venue::new().run(&engines(), "--games 1000 --out /dev/full");
    assert_has(&run.stderr, "cannot write to /dev/full");
    assert_eq!(run.code, Some(1));
}

#[test]
fn version_1_is_read_and_a_later_version_is_refused() {
    let venue = Venue::new();
    venue.write("old", &format!("{VERSION_1}{{\"format\":\"fla"));
    let run = venue.run(&[], "report old");
    assert_has(&run.stdout, "new against old, 4 games\nScore     +2 =0 -2, 50.0 %, +1.00 discs a game\n");
    assert_has(&run.stderr, "incomplete");
    venue.write("new", &VERSION_1.replace("match/1", "match/2"));
    let run = venue.run(&[], "report new");
    assert_has(&run.stderr, "flank-match/2");
    assert_eq!(run.code, Some(1));
}

#[test]
fn records_from_another_tool_are_paired_in_order() {
    let venue = Venue::new();
    let games = [("a", "b", 2), ("b", "a", 0), ("a", "b", 4), ("b", "a", -6), ("a", "b", -2)];
    let line =
        |(black, white, score)| json!({"black": black, "white": white, "score": score, "reason": "finished"});
    venue.write("games", &games.map(|game| format!("{}\n", line(game))).concat());
    let summary = venue.summary(&[], "report games");
    assert_eq!([&summary["wins"], &summary["draws"], &summary["losses"]], [3, 1, 1]);
    assert_eq!(summary["pentanomial"], json!([0, 0, 0, 1, 1]));
}

#[test]
fn a_file_that_powershell_has_joined_is_reported_on() {
    let venue = Venue::new();
    let text = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    std::fs::write(venue.path("games"), text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
        .unwrap();
    assert_eq!(venue.summary(&[], "report games")["games"], 4);
}

#[test]
fn a_review_of_a_record_judges_only_the_moves_after_the_imposed_opening() {
    let review = crate::common::flank(
        &["review", "-", "--json", "--threads", "1", "--depth", "1", "--exact", "10"],
        VERSION_1,
    );
    let games = review.json_lines();
    assert_eq!(games.len(), 4, "{}", review.stderr);
    for game in games {
        let moves = game["moves"].as_array().unwrap();
        let mut blamed = moves.iter().filter(|played| played["loss"].as_f64().is_some_and(|loss| loss > 0.0));
        assert!(!moves.is_empty() && blamed.all(|played| played["number"].as_u64().unwrap() > 50), "{game}");
    }
}

#[test]
fn a_report_on_too_many_engines_is_refused() {
    let venue = Venue::new();
    let line = |n| json!({"black": "a", "white": format!("b{n}"), "score": 2, "reason": "finished"});
    venue.write("games", &(0..2000).map(|n| format!("{}\n", line(n))).collect::<String>());
    let run = venue.run(&[], "report games");
    assert_has(&run.stderr, "line 1000: the records name over 1000 engines");
    assert_eq!(run.code, Some(1));
}

#[test]
fn resuming_names_what_has_changed_and_leaves_the_file_whole() {
    let venue = Venue::new();
    let engines = |habit| [script("weights=net"), script(habit)];
    let flags = "--tc 600 --openings list --out games --resume";
    venue.write("net", "first");
    venue.write("list", "f5d6\nf5f6\n");
    venue.summary(&engines(""), &format!("--games 2 {flags}"));
    let games = venue.read("games") + "{\"format\":\"flank-match/1\",\"ev";
    venue.write("games", &games);
    let refuses = |habit, flags: &str, complaint| {
        let run = venue.run(&engines(habit), &format!("--games 4 {flags}"));
        assert_has(&run.stderr, complaint);
        assert_eq!((run.code, venue.read("games")), (Some(1), games.clone()));
    };
    refuses("pick=last", flags, "engine 2's command was");
    refuses("", &flags.replace("600", "60"), "engine 1's limit was `tc=600+0`, and is now `tc=60+0`");
    refuses("", &format!("{flags} --margin 5"), "engine 1's margin was `0.1`, and is now `5`");
    refuses("", &format!("{flags} --seed 9"), "the seed was `1`, and is now `9`");
    refuses("", &flags.replace("list", "f5f4"), "the list of openings was `2 with");
    venue.write("net", "second");
    refuses("", flags, "engine 1's file net");
    assert_eq!(venue.summary(&engines(""), &format!("--games 4 {flags} --allow-changed-files"))["games"], 4);
    assert_eq!(venue.summary(&engines(""), &format!("--games 4 {flags}"))["games"], 4);
}

#[test]
fn an_input_or_a_cut_file_of_another_kind_is_never_written_to() {
    let venue = Venue::new();
    for (text, flags, complaint) in [
        ("f5d6\n", "--openings kept --overwrite", "both an input and the output"),
        ("games = 2\n", "--config kept --overwrite", "both an input and the output"),
        ("{\"notes\": \"mine", "--resume", "not a match record"),
    ] {
        venue.write("kept", text);
        let run = venue.run(&engines(), &format!("--games 2 --out kept {flags}"));
        assert_has(&run.stderr, complaint);
        assert_eq!(venue.read("kept"), text);
    }
}

#[test]
fn a_file_from_before_setups_were_recorded_resumes_under_its_own_names() {
    let venue = Venue::new();
    let old = include_str!("../fixtures/match/unnamed-1.jsonl");
    venue.write("games", old);
    venue.add_flank();
    let engines =
        ["depth=1 ./flank --threads 1 --hash 1", "tc=60+0.1 ./flank --threads 1 --hash 1 --depth 1"];
    for games in [4, 6] {
        let summary =
            venue.summary(&engines.map(String::from), &format!("--games {games} --out games --resume"));
        assert_eq!([&summary["engines"][0]["name"], &summary["engines"][1]["name"]], ["flank", "flank-2"]);
        assert_eq!((&summary["games"], summary["engines"].as_array().unwrap().len()), (&json!(games), 2));
    }
    assert!(venue.read("games").starts_with(old));
}

/// `content` and then its CRC-32, as weights and books end. All such files have the same CRC-32.
fn sealed(content: &str) -> Vec<u8> {
    [content.as_bytes(), &crc32fast::hash(content.as_bytes()).to_le_bytes()].concat()
}

#[test]
fn other_weights_are_noticed_and_records_with_only_a_crc_still_resume() {
    for engine in [script("weights=net"), format!("init='set weights net' {}", script(""))] {
        let (venue, engines) = (Venue::new(), [engine, script("pick=last")]);
        std::fs::write(venue.path("net"), sealed("first")).unwrap();
        venue.summary(&engines, "--games 2 --out games");
        let games = venue.read("games");
        assert_has(&games, "engine 1's file net\":\"2144df1c");
        std::fs::write(venue.path("net"), sealed("second")).unwrap();
        let run = venue.run(&engines, "--games 4 --out games --resume");
        assert_has(&run.stderr, "(engine 1's file net)");
        assert_eq!((run.code, venue.read("games")), (Some(1), games));

        let mut records = venue.records("games");
        records[0]["setup"].as_object_mut().unwrap().remove("sha256").unwrap();
        venue.write("games", &records.iter().map(|record| format!("{record}\n")).collect::<String>());
        assert_eq!(venue.summary(&engines, "--games 4 --out games --resume")["games"], 4);
    }
}

#[test]
fn a_report_pools_different_builds_only_when_it_was_allowed() {
    let (venue, engines) = (Venue::new(), [format!("name=new {}", script("weights=net")), script("")]);
    for (weights, shard) in [("first", 1), ("first", 2), ("second", 3)] {
        std::fs::write(venue.path("net"), sealed(weights)).unwrap();
        venue.summary(&engines, &format!("--games 6 --shard {shard}/3 --out {shard}"));
    }
    assert_eq!(venue.run(&[], "report 1 2").stderr, "");
    let refused = venue.run(&[], "report 1 2 3");
    assert_has(&refused.stderr, "new is not the same build in 2 and in 3");
    assert_eq!((refused.code, refused.stdout.as_str()), (Some(1), ""));
    venue.summary(&engines, "--games 6 --out 1 --resume --allow-changed-files");
    for report in ["report 1 2 3 --allow-changed-files", "report 1"] {
        let run = venue.run(&[], report);
        assert_has(&run.stdout, "6 games");
        assert_has(&run.stderr, "different builds of new count as one");
    }
}

#[test]
fn progress_is_printed_where_no_bar_can_be_drawn() {
    assert_has(&Venue::new().run(&engines(), "--games 12").stderr, "10 of 12 games: +");
}
