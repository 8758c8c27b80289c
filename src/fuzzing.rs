//! What the targets in `fuzz/` call. Only cargo-fuzz compiles it, so it is no part of the API.

use std::io;
use std::sync::LazyLock;

use crate::analysis::subtrees::files::Plan;
use crate::arena::stats::Sprt;
use crate::arena::tune::Parameter;
use crate::arena::{Entrant, Merger};
use crate::board::Position;
use crate::book::{Book, BookFormat};
use crate::engine::{Engine, Options};
use crate::eval::Weights;
use crate::eval::general::{Design, Kind};
pub use crate::formats::fuzzing::games;
use crate::player::{Player, PlayerOptions, Start};
use crate::protocol::{self, Connection};
use crate::search::Limits;
use crate::sys::framing::Damage;
use crate::sys::framing::seal;
use crate::train::games::{self as games_file, frame_block};
use crate::train::{Games, held_out_error};

/// Commands name files to read and write, so they run in a scratch folder that they cannot leave.
static SCRATCH: LazyLock<tempfile::TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    folder
});

fn small_engine() -> Options {
    Options::default().threads(1).hash_mb(1)
}

fn converse(input: &[u8], speak: impl FnOnce(Player, Connection) -> io::Result<()>) {
    LazyLock::force(&SCRATCH);
    let options =
        PlayerOptions::default().engine(small_engine()).limits(Limits::default().nodes(100).depth(3));
    speak(Player::new(&options.seed(1)).unwrap(), Connection::abandoned(input)).unwrap();
}

fn names_a_folder(input: &[u8]) -> bool {
    input.iter().any(|byte| b"/\\".contains(byte))
}

pub fn gtp(input: &[u8]) {
    if !names_a_folder(input) {
        converse(input, protocol::gtp::run);
    }
}

pub fn nboard(input: &[u8]) {
    converse(input, protocol::nboard::run);
}

pub fn xboard(input: &[u8]) {
    converse(input, protocol::xboard::run);
}

pub fn cassio(input: &[u8]) {
    converse(input, protocol::cassio::run);
}

pub fn edax(input: &[u8]) {
    use protocol::edax::{MANUAL_MODE, Settings, run};
    // Options may name a file to read, or ask for any amount of memory and threads.
    let asks_for_resources = input
        .split(|byte| !byte.is_ascii_alphanumeric())
        .any(|word| [&b"n"[..], b"h", b"hash"].iter().any(|name| word.eq_ignore_ascii_case(name)));
    if !names_a_folder(input) && !asks_for_resources {
        let settings = Settings { level: Some(2), mode: MANUAL_MODE, is_quiet: false, warn: |_| {} };
        converse(input, |player, connection| run(player, connection, settings));
    }
}

pub fn terminal(input: &[u8]) {
    use protocol::terminal::{Screen, Setup, run};
    let start = if input.len().is_multiple_of(4) { Start::Reversi } else { Start::Position(Position::START) };
    if !names_a_folder(input) {
        converse(input, |player, connection| {
            run(player, connection, Screen::default(), Setup { start, person: None, clock: None }, None)
        });
    }
}

/// A right checksum takes the fuzzer past that test, to the ones behind it.
pub fn book(input: &[u8]) {
    for book in [input.to_vec(), seal(input.to_vec())].map(Book::from_bytes).into_iter().flatten() {
        let Ok(()) = book.walk(|game| {
            book.best_move(&game.position(), 1);
            book.depth(&game.position());
            Ok::<_, std::convert::Infallible>(())
        });
        Book::merge(&[book.clone(), book.clone()]).verify().unwrap();
        for format in [BookFormat::Flank, BookFormat::Packed, BookFormat::Edax, BookFormat::Egaroucid] {
            let mut written = Vec::new();
            book.write(format, &mut written).unwrap();
            assert_eq!(Book::from_bytes(written).unwrap().len(), book.len());
        }
    }
}

/// Weights, and the self-play games that they are fitted to.
pub fn weights(input: &[u8]) {
    static BLANK: LazyLock<Weights> = LazyLock::new(|| Weights::blank().unwrap());
    drop(Weights::parse(input));
    drop(Weights::parse(&seal(input.to_vec())));
    model(input);
    for file in [input, &[&games_file::FRAMING.header()[..], &frame_block(input)].concat()] {
        let mut games = Games::default();
        if games.index(file, None).is_ok() {
            games.training_size();
            held_out_error(&BLANK, &games, 0.7);
        }
    }
}

/// The input is repeated to fill a model, since a whole one is too large to mutate.
fn model(input: &[u8]) {
    let Some((header, filler)) = input.split_at_checked(Weights::V1_HEADER_BYTES) else { return };
    if filler.is_empty() || !matches!(Weights::parse(header), Err(Damage::Truncated)) {
        return;
    }
    let options = [Kind::Tables, Kind::Staged].into_iter().find_map(|kind| {
        let size = kind.bytes(&Design::format_1())?;
        let content = [header, &filler.repeat(size / filler.len() + 1)[..size]].concat();
        small_engine().weights_bytes(&seal(content)).ok()
    });
    if let Some(options) = options {
        let mut engine = Engine::new(&options).unwrap();
        let ending = "--O-OX--X-XO-O--XXXXXXOX-OXOOOOOOOXOOOOOOOXXOOO-O-XXXO----X-OOO- X".parse().unwrap();
        for position in [Position::START, ending] {
            assert!(engine.search(&position, &Limits::default().nodes(20_000)).best_move().is_some());
        }
    }
}

/// Match records, and the other text that sets up a match.
pub fn match_records(input: &[u8]) {
    if let Ok(text) = str::from_utf8(input) {
        drop((text.parse::<Entrant>(), text.parse::<Sprt>()));
    }
    drop(Parameter::read_list(input));
    let mut merger = Merger::new("0,10".parse().ok());
    for path in ["first", "second"] {
        drop(merger.add_file(path.as_ref(), input));
    }
    serde_json::to_string(&merger.tally.summary()).unwrap();
}

/// A plan, then a form feed, and then a shard's results.
pub fn plans(input: &[u8]) {
    let (plan, results) = input.split_at(input.iter().position(|&byte| byte == 0x0c).unwrap_or(input.len()));
    let Ok(plan) = Plan::read(plan) else { return };
    assert_eq!(Plan::read(plan.to_text().as_bytes()).unwrap().subtrees, plan.subtrees);
    let mut proved = plan.nothing_proved();
    if plan.read_proofs(results, &mut proved).is_ok() {
        assert!(proved.seconds.is_finite());
        // Each further ply multiplies the walk through the tree, which would take most of the time.
        if plan.plies <= 3 {
            let [lower, upper] = proved.facts.root_bounds();
            assert!(lower <= upper);
            assert_eq!(proved.facts.solution().is_some(), lower == upper);
        }
    }
}
