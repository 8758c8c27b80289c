//! `flank tune`, mostly on a scripted engine that is strongest at x = 70 and y = 0.2.

use serde_json::Value;

use crate::harness::{Venue, assert_has, finish, flank_engine, script, wait_until};

const PARAMETERS: &str = "--param x,int,30,0,100,15,0.1 --param y,float,0.6,0,1,0.15,0.1";

fn values(summary: &Value) -> Vec<f64> {
    summary["parameters"].as_array().unwrap().iter().map(|tuned| tuned["value"].as_f64().unwrap()).collect()
}

#[test]
fn the_optimum_is_found() {
    let venue = Venue::for_tuning();
    let flags = format!("{PARAMETERS} --games 240 --json");
    let run = venue.run(&[script("x={x} y={y}")], &flags);
    let summary: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    let [x, y] = values(&summary)[..] else { panic!("{summary}") };
    assert!((x - 70.0).abs() < 15.0 && x.fract() == 0.0 && (y - 0.2).abs() < 0.15, "{summary}");
    assert_has(summary["engine"].as_str().unwrap(), &format!("x={x}"));
    assert_has(&run.stderr, "120 of 240 games: x=");
}

#[test]
fn values_go_into_flags_and_commands_and_the_two_sides_are_nudged_apart() {
    let venue = Venue::for_tuning();
    venue.write("list.csv", "name,type,start,min,max,step\nx,int,30,0,100,10\ny,float,0.5,0,1,0.25\n");
    let flags = "--params list.csv --each-flag '{name}={value}' --each-init 'set {name} {value}' --games 2 --log-dir .";
    let run = venue.run(&[script("")], flags);
    assert_has(&run.stdout, "Parameter  Start  Tuned");
    let logs = venue.read("engine1-board1.log") + &venue.read("engine2-board1.log");
    for sent in ["x=20", "x=40", "y=0.25", "y=0.75", "> set x 20\n", "> set x 40\n", "> set y 0.75\n"] {
        assert_has(&logs, sent);
    }
}

#[test]
fn a_killed_run_resumes_to_the_values_of_an_unbroken_one() {
    let (engine, venue) = ([script("x={x} y={y}")], Venue::for_tuning());
    let flags = format!("{PARAMETERS} --games 24");
    let unbroken = venue.summary(&engine, &format!("{flags} --out whole"));
    let mut runner = venue.start(&engine, &format!("{flags} --out cut"));
    wait_until("two trials are recorded", || venue.read("cut").lines().count() >= 2);
    runner.kill().unwrap();
    finish(runner);
    let cut = venue.read("cut");
    venue.write("cut", &cut[..cut.len() - 20]);
    let resumed = venue.summary(&engine, &format!("{flags} --out cut --resume"));
    assert_eq!((values(&resumed), &resumed["games"]), (values(&unbroken), &unbroken["games"]));
    assert_ne!(values(&unbroken), [30.0, 0.6]);

    let whole = venue.read("whole");
    for (flags, complaint) in [
        (format!("{flags} --out whole"), "--resume"),
        (format!("{} --out whole --resume", flags.replace("30", "35")), "parameter x was `x,int,30,"),
        (format!("{flags} --out whole --resume --tc 100"), "the engine's limit was not set"),
    ] {
        let run = venue.run(&engine, &flags);
        assert_has(&run.stderr, complaint);
        assert_eq!((run.code, venue.read("whole")), (Some(1), whole.clone()));
    }
}

#[test]
fn version_1_of_the_journal_resumes_and_a_later_version_is_refused() {
    let (venue, journal) = (Venue::for_tuning(), include_str!("../fixtures/match/tune-1.jsonl"));
    venue.add_flank();
    let engine = ["./flank --threads 1 --hash 1 --depth {plies}".to_owned()];
    let flags = "--param plies,int,2,1,4,1 --games 4 --out journal --resume --allow-changed-files";
    venue.write("journal", journal);
    let last: Value = serde_json::from_str(journal.lines().last().unwrap()).unwrap();
    assert_eq!(venue.summary(&engine, flags)["parameters"][0]["estimate"], last["values"]["plies"]);
    venue.write("journal", &journal.replace("tune/1", "tune/2"));
    assert_has(&venue.run(&engine, flags).stderr, "flank-tune/2");
}

#[test]
fn mistakes_are_reported_before_any_game() {
    for (engine, flags, code, complaint) in [
        (script(""), "--param x,int,1,0,5", 2, "the engine is not told x"),
        (script("x={x}"), "--param x,int,9,0,5", 2, "outside 0 to 5"),
        (script("x={x}"), "--param x,int,1,0,5 --param x,int,2,0,5", 2, "two parameters"),
        (script(""), "--param x,int,1,0,5 --each-init level", 2, "no {value}"),
        (script("x={x}"), "--params absent.csv", 1, "absent.csv"),
        (flank_engine("") + " --level {level}", "--param level,int,5,1,99", 1, "with the greatest values"),
        (flank_engine("") + " --level {level}", "--param level,float,5,1,9", 1, "with fractional values"),
    ] {
        let venue = Venue::for_tuning();
        let run = venue.run(&[engine], &format!("{flags} --out journal"));
        assert_has(&run.stderr, complaint);
        assert_eq!((run.code, venue.has("journal")), (Some(code), false), "{flags}");
    }
}
