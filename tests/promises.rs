//! What programs have been written against. These lists may grow, but nothing may leave them.
//! `src/cli/tests.rs` pins the flags, and the tests of each stored format pin a file of it.

mod common;
#[path = "fixtures/promised/items.rs"]
mod items;

use std::collections::BTreeSet;

use common::{FLANK, flank};
use serde_json::Value;

const GAME: &str = "f5d6c3d3c4b3c6e6f6d7c7f7c5b6d8c8b4a5a3f3f4g4g6g3e8g5e7f8h5a4";
const ENDING: &str = "OOOOOOOOXXXXXXOXXOXOOOOOXOXOOOOOOOXOOOOOOOXXOOO-O-XXXO-X--X-OOO- X";

/// The path to every field below `value`.
fn collect_fields(path: &str, value: &Value, found: &mut BTreeSet<String>) {
    match value {
        Value::Object(fields) => {
            for (name, value) in fields {
                found.insert(format!("{path}{name}"));
                collect_fields(&format!("{path}{name}."), value, found);
            }
        }
        Value::Array(items) => items.iter().for_each(|item| collect_fields(path, item, found)),
        _ => {}
    }
}

/// Checks that `output`, which is JSON, has all that is promised under `name`.
#[track_caller]
fn assert_fields_kept(name: &str, output: &str) {
    let mut fields = BTreeSet::new();
    for value in serde_json::Deserializer::from_str(output).into_iter() {
        collect_fields("", &value.unwrap(), &mut fields);
    }
    for field in promised(name) {
        assert!(fields.contains(field), "{name} has lost {field}");
    }
}

fn promised(name: &str) -> impl Iterator<Item = &'static str> {
    let mut lists = include_str!("fixtures/promised/fields.txt").lines();
    lists.find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).expect(name).split(' ')
}

/// A WTHOR file of one game, which is the only source of a theoretical score.
fn wthor_file() -> Vec<u8> {
    let header = [20, 26, 1, 31, 1, 0, 0, 0, 0, 0, 0xea, 0x07, 8, 0, 40, 0];
    let moves = GAME.as_bytes().chunks(2).map(|name| 10 * (name[1] - b'0') + name[0] - b'a' + 1);
    let mut file: Vec<u8> = header.into_iter().chain([0, 0, 1, 0, 2, 0, 40, 30]).chain(moves).collect();
    file.resize(16 + 68, 0);
    file
}

/// The inputs are chosen so that the fields that are not always there appear too.
#[test]
fn the_json_of_games_and_positions_keeps_its_fields() {
    let json = |command: &str, input: &[u8]| flank(&command.split(' ').collect::<Vec<_>>(), input).stdout;
    for (name, flags, input) in [
        ("analyze", "--depth 2 --moves 2", "f5"),
        ("solve", "--all-moves", ENDING),
        ("review", "--depth 2", &format!("{ENDING}\n{{\"moves\":\"{GAME}\"}}")),
        ("explain", "-", ENDING),
    ] {
        assert_fields_kept(name, &json(&format!("{name} --json {flags}"), input.as_bytes()));
    }
    let resigned = format!(r#"{{"start":"{ENDING}","moves":"","result":"0-1","reason":"resignation"}}"#);
    let annotated = b"(;GM[2]SZ[8]RU[x];B[fe]C[hi](;W[df])(;W[fd]))".to_vec();
    let games =
        [resigned.into_bytes(), annotated, wthor_file()].map(|input| json("convert --to json", &input));
    assert_fields_kept("convert", &games.concat());
    assert_fields_kept("games", &json("games --json -", GAME.as_bytes()));
    assert_fields_kept("games scores", &json("games --json --scores --depth 2 -", GAME.as_bytes()));
    let repeated = format!("{GAME}\n{GAME}\n");
    assert_fields_kept("review totals", &json("review --json --totals --depth 2", repeated.as_bytes()));
    assert_fields_kept("book", &json("book show --json", b""));
    assert_fields_kept("book lines", &json("book lines --json --color black --plies 4", b""));
    assert_fields_kept("book export", json("book export", b"").lines().next().unwrap());
}

#[test]
fn the_json_of_matches_keeps_its_fields() {
    if std::process::Command::new(common::PYTHON).arg("--version").output().is_err() {
        return common::skip("python3 is absent");
    }
    let folder = tempfile::tempdir().unwrap();
    let records = folder.path().join("records");
    let (out, script) =
        (records.to_str().unwrap(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/match/engine.py"));
    let sound = shell_words::join(["name=a", FLANK, "--threads", "1", "--depth", "1", "--no-book"]);
    let crashing = shell_words::join(["name=b", common::PYTHON, "-S", script, "fault=crash"]);
    let flags = ["--games=2", "--sprt=0,9", "--json", "--out", out];
    let played = flank(&[&["match", "--engine", &sound, "--engine", &crashing][..], &flags].concat(), "");
    assert_fields_kept("match", &played.stdout);
    assert_fields_kept("match report", &flank(&["match", "report", out, "--sprt=0,9", "--json"], "").stdout);
    assert_fields_kept("match record", &std::fs::read_to_string(&records).unwrap());
}

#[test]
fn the_json_of_a_tuning_run_keeps_its_fields() {
    let engine = shell_words::join([FLANK, "--threads", "1", "--no-book", "--hash", "1", "--depth", "{d}"]);
    let flags = ["--param=d,int,2,1,3", "--games=4", "--move-time=60", "--json"];
    assert_fields_kept("tune", &flank(&[&["tune", "--engine", &engine][..], &flags].concat(), "").stdout);
}

#[test]
fn the_json_of_a_shared_solve_keeps_its_fields() {
    let folder = tempfile::tempdir().unwrap();
    let [plan, shard] = ["plan", "shard"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    flank(&["split", ENDING, "--out", &plan], "");
    flank(&["solve", "--plan", &plan, "--out", &shard], "");
    assert_fields_kept("merge", &flank(&["merge", &plan, &shard, "--json"], "").stdout);
}

#[test]
fn the_csv_keeps_its_columns_and_gtp_its_commands() {
    let table = flank(&["analyze", "f5", "--depth", "1", "--csv"], "").stdout;
    assert!(table.lines().next().unwrap().split(',').eq(promised("analyze csv")), "{table}");
    let commands = flank(&[], "list_commands\n").stdout;
    for command in promised("gtp") {
        assert!(commands.split_whitespace().any(|kept| kept == command), "GTP has lost {command}");
    }
}

#[test]
fn the_exit_codes_tell_bad_input_from_bad_usage() {
    let code = |words: &[&str]| flank(words, "").code;
    assert_eq!(code(&["convert", "f5", "--to", "sgf"]), Some(0));
    assert_eq!(code(&["convert", "f5a1", "--to", "sgf"]), Some(1));
    assert_eq!(code(&["convert", "f5", "--to", "doc"]), Some(2));
}

/// Uses the core of the library as a program would, which also needs the traits of its types.
#[test]
fn the_library_keeps_its_items() -> Result<(), Box<dyn std::error::Error>> {
    use std::time::Duration;

    use flank::*;

    let f5: Square = "f5".parse().map_err(|error: ParseMoveError| error)?;
    assert_eq!((Square::new(f5.file(), f5.rank()), Square::all().nth(f5.index())), (Some(f5), Some(f5)));
    let played = Move::from(f5);
    assert_eq!((played, played.square(), "pass".parse()?), (Move::Place(f5), Some(f5), Move::Pass));

    let start: Position = Position::START.to_string().parse().map_err(|error: ParsePositionError| error)?;
    let after = start.play(played).map_err(|error: IllegalMove| error)?;
    assert_eq!((after.disc(f5), after.side_to_move().other()), (Some(Color::Black), Color::Black));
    assert_eq!((after.count(Color::White), after.empties(), after.final_score(Color::Black)), (1, 59, 62));
    assert!(!after.must_pass() && !after.is_over());

    let mut game = Game::from_position(start);
    game.play(played)?;
    assert_eq!((game.moves(), game.positions()), (&[played][..], &[game.start(), game.position()][..]));
    assert_eq!((game.transcript(), game.undo()), ("f5".to_owned(), Some(played)));
    assert_eq!(game.position(), Game::new().position());

    let options = Options::default().threads(1).hash_mb(1).cpu(Cpu::Portable);
    let refusal: Option<EngineError> = Engine::new(&options.clone().weights("absent")).err();
    let mut engine = Engine::new(&options)?;
    assert!(refusal.is_some() && engine.options() == &options);
    assert!(![Cpu::Auto, Cpu::Avx512, Cpu::Avx2, Cpu::Neon].contains(&engine.cpu()));

    let hour = Duration::from_secs(3600);
    let clock = Clock::new(hour).increment(hour).overtime(hour).moves_to_go(9);
    let limits = Limits::default().nodes(9999).time(hour).clock(clock).outcome_only();
    let limits = limits.depth(1).lines(2).among(&start.legal_moves());
    let report: Report = engine.search(&start, &limits);
    let Line { moves, score, depth, certainty, .. } = report.best();
    assert_eq!((moves.first().copied(), *depth, report.lines.len()), (report.best_move(), 1, 2));
    assert!(![Certainty::Selective(73), Certainty::Outcome, Certainty::Exact].contains(certainty));
    let reply: Score = engine.evaluate(&start.play(moves[0])?);
    assert!((-reply).discs() == score.discs() && report.nodes > 0 && report.elapsed < hour);

    engine.clear();
    let cancel = Cancel::new();
    let report = engine.search_with(&start, &Limits::default(), &cancel, |_: &Report| cancel.cancel());
    assert!(cancel.is_cancelled() && report.best().certainty == Certainty::Estimate);
    Ok(())
}
