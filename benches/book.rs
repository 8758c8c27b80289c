//! What a very large book costs to import, open, grow and learn into. Linux only.
//!
//! `cargo bench --bench book [-- POSITIONS]`. Ten million, the default, need 1.2 GB of temporary files.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use flank::{Color, Game, Position};

/// The book is this many moves deep, and as wide as it has to be.
const PLIES: usize = 40;
/// Put before a command's arguments, it makes this program run the command and report its costs.
const MEASURE: &str = "--measure";

fn main() -> io::Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if arguments.first().is_some_and(|first| first == MEASURE) {
        return measure();
    }
    let positions = arguments.iter().find_map(|word| word.parse().ok()).unwrap_or(10_000_000);
    let folder = tempfile::tempdir()?;
    write_edax_book(&folder.path().join("book.dat"), positions)?;
    let run = |job: &str, command: &str, input: &str| -> io::Result<()> {
        println!("{job}");
        let mut flank = Command::new(std::env::current_exe()?);
        flank.arg(MEASURE).args(command.split(' ')).current_dir(&folder).stdin(Stdio::piped());
        let mut child = flank.stdout(Stdio::piped()).spawn()?;
        let mut stdin = child.stdin.take();
        stdin.as_mut().expect("it is piped").write_all(input.as_bytes())?;
        // An engine that loses its input gives up what it is doing, so that stays open until it has answered.
        for line in BufReader::new(child.stdout.take().expect("it is piped")).lines() {
            if line? == "learned" {
                stdin.take();
            }
        }
        assert!(child.wait()?.success(), "{command} failed");
        Ok(())
    };
    run("import from Edax's format", "book merge book.dat --out large.book", "")?;
    run("open, and show one position", "book show f5d6 --book large.book", "")?;
    let build =
        format!("book build large.book --positions {} --depth 1 --threads 1 --hash 1", positions + 20_000);
    run("add 20,000 positions", &build, "")?;
    let (mut game, mut rng) = (Game::new(), fastrand::Rng::with_seed(2));
    while rng.choice(game.position().legal_moves()).is_some_and(|played| game.play(played).is_ok()) {}
    let moves: String =
        game.moves().iter().filter_map(|played| Some(format!("move {}\n", played.square()?))).collect();
    run(
        "learn a game",
        "nboard --book large.book --threads 1 --hash 1",
        &format!("set depth 1\n{moves}learn\n"),
    )?;
    run("open it again", "book show f5d6 --book large.book", "")?;
    run("export to Edax's format", "book export --book large.book --out again.dat", "")
}

/// Runs flank in this process, where the system's accounts of it can be read before it ends.
fn measure() -> io::Result<()> {
    let start = Instant::now();
    let code = flank::run_with_arguments(std::env::args_os().skip(1).collect());
    let elapsed = start.elapsed().as_secs_f64();
    let number = |file: &str, label: &str, index: usize| -> io::Result<f64> {
        let text = fs::read_to_string(file)?;
        let found =
            text.split_once(label).and_then(|(_, rest)| rest.split_whitespace().nth(index)?.parse().ok());
        found.ok_or_else(|| io::Error::other(format!("{file} has no {label}")))
    };
    let cpu = (number("/proc/self/stat", ")", 11)? + number("/proc/self/stat", ")", 12)?) / 100.0;
    let memory = number("/proc/self/status", "VmHWM:", 0)? / 1024.0;
    let written = number("/proc/self/io", "wchar:", 0)? / 1024.0;
    eprintln!(
        "  {elapsed:.3} s, {cpu:.2} s of CPU, {memory:.0} MB at most with mapped pages, {written:.0} KB written"
    );
    std::process::exit(code.into())
}

/// The canonical position after a move, with Black to move, since a book knows no colours.
fn after(position: &Position, played: flank::Move) -> Option<Position> {
    let (mover, opponent) = position.play(played).ok()?.canonical().0.bitboards();
    Position::from_bitboards(mover, opponent, Color::Black).ok().filter(|after| after.legal_mask() != 0)
}

/// Random lines with random leaves, linked and backed up as Edax would.
fn write_edax_book(path: &Path, positions: usize) -> io::Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut layers, mut left) = (vec![vec![Position::START.canonical().0]], positions - 1);
    while left > 0 {
        let (last, mut seen) = (&layers[layers.len() - 1], HashSet::new());
        let width = left / (PLIES + 1).saturating_sub(layers.len()).max(1);
        let draws = (0..40 * last.len()).filter_map(|_| {
            rng.choice(last).and_then(|parent| after(parent, rng.choice(parent.legal_moves())?))
        });
        let layer: Vec<_> = draws.filter(|child| seen.insert(*child)).take(width).collect();
        left -= layer.len();
        layers.push(layer);
    }
    let mut out = BufWriter::new(File::create(path)?);
    out.write_all(&[&b"XADEKOOB\x04\x05"[..], &[0; 28], &(positions as u32).to_le_bytes()].concat())?;
    let mut below: HashMap<Position, i8> = HashMap::new();
    for layer in layers.iter().rev() {
        let mut values = HashMap::new();
        for position in layer {
            let (mut moves, mut leaf) = (Vec::new(), (-127, 65));
            for played in position.legal_moves() {
                let (Some(child), Some(square)) = (after(position, played), played.square()) else {
                    continue;
                };
                match below.get(&child) {
                    Some(value) => moves.push((-value, square.index() as u8)),
                    None => leaf = (rng.i8(-8..=2), square.index() as u8),
                }
            }
            moves.push(leaf);
            let value = moves.iter().map(|&(score, _)| score).fold(-64, i8::max);
            values.insert(*position, value);
            let (mover, opponent) = position.bitboards();
            [mover, opponent, 0, 0].iter().try_for_each(|word| out.write_all(&word.to_le_bytes()))?;
            out.write_all(&[i16::from(value).to_le_bytes(); 3].concat())?;
            out.write_all(&[moves.len() as u8 - 1, 21])?;
            moves.iter().try_for_each(|&(score, square)| out.write_all(&[score as u8, square]))?;
        }
        below = values;
    }
    out.flush()
}
