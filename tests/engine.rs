//! `perft`, `bench`, `train` and the engine flags, through the real binary.

mod common;

use common::{Run, flank};

const GAMES_V1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/selfplay-v1.games");

/// Runs a command whose words hold no spaces, with `@` standing for a scratch folder.
fn run_in(folder: &tempfile::TempDir, command: &str) -> Run {
    let folder = folder.path().to_str().unwrap();
    let words: Vec<_> = command.split(' ').map(|word| word.replace('@', folder)).collect();
    flank(&words.iter().map(String::as_str).collect::<Vec<_>>(), "")
}

/// The error that `train fit` or `train check` printed for a band of empties.
fn band_error(run: &Run, band: &str) -> f64 {
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    let line = run.stdout.lines().find(|line| line.trim_start().starts_with(band)).unwrap();
    line.split_whitespace().last().unwrap().parse().unwrap()
}

#[test]
fn perft_prints_the_count() {
    assert_eq!(flank(&["perft", "9"], "").stdout, "3005288\n");
    assert_eq!(flank(&["perft", "7", "--cpu", "portable"], "").stdout, "55092\n");
}

/// The search's signature. A change that is meant to alter the search or the weights updates it.
#[test]
fn bench_searches_the_pinned_number_of_nodes() {
    let output = flank(&["bench", "--threads", "1"], "").stdout;
    assert!(output.contains("\nnodes: 18627732\n"), "{output}");
}

#[test]
fn a_solve_that_is_cancelled_on_its_way_down_the_first_line_stops_there() {
    use std::sync::Arc;
    use std::sync::atomic::AtomicU32;
    use std::sync::atomic::Ordering::Relaxed;

    let position = flank::parse_game("f5d6c3f3c5c6d7g6c7c4d3e6b5d8f6e7g5d2f8e8c8f7h6f4e2d1e3c2g4b6")
        .unwrap()
        .game
        .position();
    let mut engine = flank::Engine::new(&flank::Options::default().threads(1)).unwrap();
    // Depth 13 is the last estimate for 30 empties. The first look after it lets the solve begin.
    let (looks, mut nodes_before) = (Arc::new(AtomicU32::new(0)), 0);
    let counter = looks.clone();
    let cancel = flank::Cancel::when(move || counter.load(Relaxed) > 0 && counter.fetch_add(1, Relaxed) > 1);
    let report = engine.search_with(&position, &flank::Limits::default(), &cancel, |so_far| {
        if so_far.best().depth == 13 {
            nodes_before = so_far.nodes;
            looks.store(1, Relaxed);
        }
    });
    assert_eq!(report.best().depth, 13);
    assert!(report.nodes - nodes_before < 100, "{}", report.nodes - nodes_before);
}

#[test]
fn bad_engine_flags_are_bad_usage() {
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    for (flag, value, cause) in
        [("--cpu", foreign, "cannot run"), ("--threads", "0", "1..=1024"), ("--hash", "0", "--hash")]
    {
        let run = flank(&["bench", flag, value], "");
        assert_eq!((run.code, run.stdout.as_str()), (Some(2), ""));
        assert!(run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn unusable_weights_are_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let built_in = flank_weights::FILE;
    let mut flipped = built_in.to_vec();
    flipped[5000] ^= 1;
    for (bytes, cause) in
        [(&b"hello"[..], "not a flank weights"), (&built_in[..9999], "truncated"), (&flipped, "corrupt")]
    {
        std::fs::write(folder.path().join("bad.weights"), bytes).unwrap();
        let run = run_in(&folder, "analyze f5 --depth 1 --weights @/bad.weights");
        assert_eq!(run.code, Some(1));
        assert!(run.stderr.contains("bad.weights") && run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn training_from_nothing_learns_the_endgame() {
    let folder = tempfile::tempdir().unwrap();
    let run = |command: &str| run_in(&folder, command);
    assert_eq!(
        run("train play --blank --games 6000 --depth 1 --exact 7 --seed 1 --out @/a").stdout,
        "6000 games\n"
    );
    let blank = band_error(&run("train check @/a --blank"), "1-6");
    for (model, epochs) in [("tables", 2), ("network", 1)] {
        let fitted = run(&format!("train fit @/a --blank --model {model} --epochs {epochs} --out @/{model}"));
        assert!(band_error(&fitted, "1-6") < 0.7 * blank, "{model}: {} against {blank}", fitted.stdout);
        assert_eq!(run(&format!("train check @/a --weights @/{model}")).stdout, fitted.stdout);
    }
    let positions = run("train positions @/a --empties 12 --count 3").stdout;
    let solved = flank(&["solve", "--json", "-"], positions).json_lines();
    assert_eq!(solved.iter().map(|line| line["empties"].as_u64().unwrap()).collect::<Vec<_>>(), [12; 3]);
}

#[test]
fn a_seed_repeats_the_games_and_no_file_is_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let play = |seed, name: &str| {
        let run = run_in(&folder, &format!("train play --games 20 --depth 2 --seed {seed} --out @/{name}"));
        (run.code, std::fs::read(folder.path().join(name)).unwrap())
    };
    let (_, first) = play(1, "a");
    assert_eq!(play(1, "b").1, first);
    assert_ne!(play(2, "c").1, first);
    assert_eq!(play(2, "a"), (Some(1), first));
}

#[test]
fn version_1_games_open_even_after_a_kill_but_not_when_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let check = |bytes: &[u8]| {
        std::fs::write(folder.path().join("a.games"), bytes).unwrap();
        run_in(&folder, "train check @/a.games")
    };
    let mut bytes = std::fs::read(GAMES_V1).unwrap();
    let torn = [&bytes[..], &bytes[12..100]].concat();
    for whole in [&bytes, &torn] {
        assert_eq!(check(whole).stdout.lines().next(), Some("11 training games, 412 positions"));
    }
    let joined = check(&bytes.repeat(2));
    bytes[200] ^= 1;
    for (run, cause) in [
        (joined, "give the files separately"),
        (check(&bytes), "block at byte 12 is corrupt"),
        (check(b"f5d6"), "not a flank games file"),
    ] {
        assert_eq!(run.code, Some(1));
        assert!(run.stderr.contains("a.games") && run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[test]
fn version_2_games_open_with_their_best_moves() {
    let run = flank(
        &["train", "check", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/selfplay-v2.games")],
        "",
    );
    assert_eq!(run.stdout.lines().next(), Some("11 training games, 472 positions"));
    assert!(run.stderr.contains("of 45 positions"), "{}", run.stderr);
}

#[test]
fn a_fit_gives_the_same_weights_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "train play --games 300 --depth 1 --exact 4 --seed 1 --out @/a");
    let [one, three] = [1, 3].map(|threads| {
        run_in(&folder, &format!("train fit @/a --threads {threads} --out @/w"));
        std::fs::read(folder.path().join("w")).unwrap()
    });
    assert!(one == three && one != flank_weights::FILE);
}

#[test]
fn constants_stored_with_weights_hold_until_they_are_set_again() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run_in(&folder, "train store --set aspiration=77 --out @/w").code, Some(0));
    let listed = |flags| run_in(&folder, &format!("bench --constants {flags}")).stdout;
    assert!(listed("--weights @/w").starts_with("aspiration, int, 77,"));
    assert_eq!(listed("--weights @/w --set aspiration=99"), listed("--set aspiration=99"));
}

#[test]
fn a_trained_network_is_not_lost_to_a_forgotten_flag() {
    let folder = tempfile::tempdir().unwrap();
    let run = |command: &str| run_in(&folder, command);
    run("train play --games 20 --depth 1 --exact 4 --seed 1 --out @/a");
    run("train fit @/a --out @/w");
    let trained = std::fs::read(folder.path().join("w")).unwrap();
    for command in ["store --set aspiration=77", "calibrate @/a"] {
        let refused = run(&format!("train {command} --out @/w"));
        assert!(refused.code == Some(1) && refused.stderr.contains("add --weights"), "{}", refused.stderr);
    }
    assert_eq!(run("train play --games 1 --weights @/w --out @/w").code, Some(2));
    assert!(std::fs::read(folder.path().join("w")).unwrap() == trained);
    for flags in ["--weights @/w", "--overwrite", "--set aspiration=77", ""] {
        assert_eq!(run(format!("train store --out @/w {flags}").trim()).code, Some(0), "{flags}");
    }
    assert!(run("train fit @/a --model tables --weights @/w --out @/t").stderr.contains("a new model"));
}

#[test]
fn too_few_games_give_no_error_of_zero_and_no_silent_shortfall() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "train play --games 1 --depth 1 --exact 4 --seed 1 --out @/a");
    assert!(run_in(&folder, "train check @/a").stdout.lines().skip(2).all(|row| row.ends_with("0      -")));
    assert!(run_in(&folder, "train positions @/a --empties 20").stderr.contains("only 0"));
}

#[test]
fn calibration_measures_a_spread_that_falls_with_the_depth_of_the_probe() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "train play --games 1500 --depth 1 --exact 4 --seed 1 --out @/a");
    let run = run_in(&folder, "train calibrate @/a --positions 2 --out @/w");
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    let spread = |row: usize| -> f64 { run.stdout.lines().nth(row).unwrap()[22..].trim().parse().unwrap() };
    // At 30 empties: the evaluation against depth 8, and depth 3 against it.
    assert!(0.3 < spread(5) && spread(5) < spread(4) && spread(4) < 8.0, "{}", run.stdout);
    assert_eq!(run_in(&folder, "analyze f5 --depth 12 --weights @/w").code, Some(0));
}

#[test]
fn a_constant_that_is_set_changes_the_search() {
    let search = |constant| {
        flank(&["analyze", "f5d6c3", "--depth=12", "--threads=1", "--json", "--set", constant], "")
    };
    let nodes = |constant| search(constant).json_lines()[0]["nodes"].as_u64().unwrap();
    assert!(nodes("margin_scale=2000") > nodes("margin_scale=900"));
    assert_eq!(search("margin_scale=-1").code, Some(2));
}

#[test]
fn in_virtual_time_a_timed_search_repeats_exactly_and_more_threads_search_more() {
    let talk = |threads| {
        let flags = ["--virtual-time", "--no-book", "--move-time", "0.003", "--threads", threads];
        flank(&flags, "play black f5\nanalyze time 0.003\ngenmove white\ngenmove black\n").stdout
    };
    let nodes = |talk: &str| -> u64 {
        talk.rsplit(" nodes ").next().unwrap().split(' ').next().unwrap().parse().unwrap()
    };
    let (one, eight) = (talk("1"), talk("8"));
    assert_eq!(eight, talk("8"));
    assert!(nodes(&eight) > 2 * nodes(&one), "{one}{eight}");
    assert_eq!(flank(&["--virtual-time", "--ponder"], "").code, Some(2));
}
