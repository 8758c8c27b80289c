//! Real files, where they lie beside the checkout.

use crate::common::{Run, flank, shared};
use crate::{lines, path_text, succeed};

fn run_on(name: &str, arguments: &[&str]) -> Option<Run> {
    let path = shared(&format!("data/{name}"))?;
    Some(flank(&[arguments, &[path_text(&path)]].concat(), ""))
}

/// SGF has no place for the time of a pass, and each format has its own order of tags.
fn keep_what_all_formats_hold(record: &mut serde_json::Value) {
    let game = flank::parse_game(&record.to_string()).unwrap().game;
    let is_disc =
        |note: &serde_json::Value| game.moves()[note["ply"].as_u64().unwrap() as usize].square().is_some();
    record["notes"].as_array_mut().into_iter().for_each(|notes| notes.retain(is_disc));
    let tags = record["tags"].as_array().into_iter().flatten();
    let tags = tags.map(|tag| (tag["name"].to_string(), tag["value"].clone()));
    record["tags"] = tags.collect::<serde_json::Map<_, _>>().into();
    record.as_object_mut().unwrap().retain(|key, _| key != "theoretical" && key != "id");
}

#[test]
fn every_sample_reads_and_survives_each_format() {
    for (name, games, unfinished) in [
        ("WTH_1977.wtb", 12, 0),
        ("WTH_2025.wtb", 2010, 0),
        ("nboard-test.WTB", 1, 0),
        ("WTHOR.JOU", 0, 0),
        ("WTHOR.TRN", 0, 0),
        ("WTH_1977.pgn", 12, 0),
        ("WTH_1985.pgn", 954, 8),
        ("WTHOR-1980.pgn", 160, 0),
        ("playok_normal.pgn", 1, 0),
        ("playok_xot.pgn", 1, 0),
        ("flyordie_2025.pgn", 1, 1),
        ("ntest-TestGames.ggf", 12, 0),
        ("nboard-test2.ggf", 2, 0),
        ("eothello-first1000.csv", 1000, 0),
        ("egaroucid-selfplay-0000000.txt", 100, 0),
        ("../openings/xot-large.txt", 10_784, 10_784),
    ] {
        let Some(run) = run_on(&format!("games/{name}"), &["convert", "--to", "json"]) else { return };
        assert_eq!(run.code, Some(i32::from(name == "nboard-test2.ggf")), "{name}: {}", run.stderr);
        assert_eq!(run.stderr.contains("game 1: a 4x4 board"), name == "nboard-test2.ggf");
        let mut records = run.json_lines();
        let open = records.iter().filter(|record| record["finished"] == false).count();
        assert_eq!((records.len(), open), (games, unfinished), "{name}");
        records.iter_mut().for_each(keep_what_all_formats_hold);
        for format in ["ggf", "sgf", "pgn"] {
            let written = succeed(&format!("convert --to {format}"), &run.stdout).stdout;
            let mut again = succeed("convert --to json", written).json_lines();
            again.iter_mut().for_each(keep_what_all_formats_hold);
            // GGF cannot say who won without a margin.
            let keys =
                if name.starts_with("flyordie") && format == "ggf" { &["black", "moves"][..] } else { &[] };
            let same = |(one, other): (&serde_json::Value, &serde_json::Value)| {
                one == other || (!keys.is_empty() && keys.iter().all(|key| one[key] == other[key]))
            };
            assert!(again.len() == games && records.iter().zip(&again).all(same), "{name} as {format}");
        }
    }
}

#[test]
fn wthor_and_its_pgn_conversion_agree() {
    let read = |name| Some(run_on(name, &["convert", "--to", "json"])?.json_lines());
    let (Some(binary), Some(text)) = (read("games/WTH_1977.wtb"), read("games/WTH_1977.pgn")) else { return };
    for key in ["black", "white", "date", "moves", "result"] {
        assert!(binary.iter().map(|game| &game[key]).eq(text.iter().map(|game| &game[key])), "{key}");
    }
}

#[test]
fn solve_reproduces_a_theoretical_score_of_wthor() {
    let arguments = ["solve", "--empties", "22", "--threads", "1"];
    let Some(run) = run_on("games/nboard-test.WTB", &arguments) else { return };
    assert!(run.code == Some(0) && run.stdout.contains("1 checked, 0 wrong"), "{}{}", run.stdout, run.stderr);
}

#[test]
fn solve_checks_the_smallest_published_problems() {
    let Some(path) = shared("data/problems/fforum-1-19.obf") else { return };
    let problems = lines(std::fs::read_to_string(path).unwrap().lines().take(7));
    assert!(succeed("solve --all-moves --threads 1", problems).stdout.contains("7 checked, 0 wrong"));
}
