//! Training a repertoire.

use serde_json::{Value, json};

use crate::client::Board;

const MINUTE: i64 = 60_000;

/// A page's share of training: it keeps the cards, and the time.
struct Learner {
    board: Board,
    repertoire: Value,
    cards: Value,
    now: i64,
    lesson: Value,
}

impl Learner {
    fn new(color: &str, lines: &[&str]) -> Self {
        let board = Board::start();
        let variations: Vec<_> = lines.iter().map(|line| json!({"position": line})).collect();
        let sgf =
            board.post("export", json!({"format": "sgf", "position": lines[0], "variations": variations}));
        let game = board.post("game", json!({"position": sgf["text"]}));
        let repertoire =
            json!({"name": "Mine", "color": color, "start": game["start"], "root": game["root"]});
        Self { board, repertoire, cards: json!({}), now: 1_800_000_000_000, lesson: Value::Null }
    }

    /// The moves on the board afterwards.
    fn ask(&mut self, attempt: Value) -> String {
        let request =
            json!({"repertoire": self.repertoire, "cards": self.cards, "now": self.now, "attempt": attempt});
        self.lesson = self.board.post("train", request);
        if let Some(name) = self.lesson["card"][0].as_str() {
            self.cards[name] = self.lesson["card"][1].clone();
        }
        self.lesson["moves"].as_array().unwrap().iter().map(|square| square.as_str().unwrap()).collect()
    }

    fn begin(&mut self) -> String {
        self.ask(Value::Null)
    }

    fn answer(&mut self, square: &str) -> String {
        let shown = self.lesson["answers"] != json!([]);
        self.ask(json!({"moves": self.lesson["moves"], "move": square, "shown": shown}))
    }

    fn counts(&self) -> [u64; 3] {
        ["unseen", "due", "known"].map(|kind| self.lesson["counts"][kind].as_u64().unwrap())
    }
}

#[test]
fn a_missed_line_returns_first_and_a_known_one_when_it_is_due() {
    let mut learner = Learner::new("black", &["f5d6c3", "f5f6e6"]);
    assert_eq!((learner.begin(), learner.counts()), ("".into(), [3, 0, 0]));
    assert_eq!(learner.answer("f5"), "f5d6");
    assert_eq!(learner.answer("c3"), "f5d6c3");
    assert_eq!(learner.lesson["asking"], false);

    learner.begin();
    assert_eq!(learner.answer("f5"), "f5f6");
    assert_eq!(learner.lesson["card"], Value::Null, "f5 was not due");
    assert_eq!((learner.answer("d3"), &learner.lesson["answers"]), ("f5f6".into(), &json!(["e6"])));
    assert_eq!((learner.answer("e6"), learner.counts()), ("f5f6e6".into(), [0, 1, 2]));

    learner.now += 20 * MINUTE;
    learner.begin();
    assert_eq!(learner.counts(), [0, 3, 0]);
    assert_eq!(learner.answer("f5"), "f5f6");
    learner.answer("e6");
    assert_eq!(learner.counts(), [0, 1, 2]);
}

#[test]
fn transpositions_and_mirror_images_are_one_position() {
    // The second line is the first by another order of moves, and the third is the first turned.
    let mut learner = Learner::new("white", &["f5d6c4d3c3f4", "f5d6c3d3c4", "c4e3f5e6f6c5"]);
    learner.begin();
    assert_eq!(learner.counts(), [4, 0, 0]);

    let mut learner = Learner::new("black", &["f5d6c3"]);
    learner.begin();
    assert_eq!(learner.answer("c4"), "c4e3");
    assert_eq!((learner.answer("f6"), learner.counts()), ("c4e3f6".into(), [0, 0, 2]));
}

#[test]
fn a_line_begins_after_a_choice_that_could_lead_away_from_it() {
    let mut learner = Learner::new("white", &["f5d6c3d3", "f5f6e6f4"]);
    assert_eq!(learner.begin(), "f5");
    assert_eq!(learner.answer("d6"), "f5d6c3");
    learner.answer("d3");
    assert_eq!(learner.begin(), "f5f6e6");
}

#[test]
fn a_game_leaves_a_repertoire_at_its_last_position_there() {
    let learner = Learner::new("black", &["f5d6c3d3c4f4c5"]);
    let message = |moves: &str| {
        let request = json!({"position": moves, "repertoires": [learner.repertoire]});
        learner.board.post("train/departures", request)["departures"][0]["message"].clone()
    };
    assert_eq!(message("f5d6c5"), "Black left “Mine” at move 3 with c5, in place of c3.");
    assert_eq!(message("c4c3"), "“Mine” has no answer to White's c3 at move 2.");
    assert_eq!(message("f5d6c4d3c3f4c5b3"), "The game followed “Mine” to its end, at move 7.");
}

#[test]
fn the_books_lines_are_those_of_the_command() {
    let request = json!({"position": "start", "color": "white", "within": 2, "plies": 8});
    let study = Board::start().post("train/lines", request);
    let command = ["book", "lines", "--color", "white", "--within", "2", "--plies", "8", "--sgf"];
    let sgf = crate::common::flank(&command, "").stdout;
    let expected = Board::start().post("game", json!({"position": sgf}));
    assert!(study["root"]["next"][0]["next"][0]["next"].as_array().unwrap().len() > 1);
    assert_eq!(study["root"], expected["root"]);
}
