//! Reviews as one web page that needs no other file.
//!
//! The page is its [`head`], a [`section`] for each game, then its [`tail`]. The templates escape all
//! text from records, and the script never treats any as markup. The board, the graph and their
//! styles are the files that `flank board` serves.

use askama::Template;
use serde_json::json;

use super::view::{ReviewView, Step};
use crate::analysis::Review;
use crate::analysis::render::review::{circumstances, player};
use crate::board::Color;

const STYLE_SHEETS: [&str; 4] = [
    include_str!("../../../web/shared/theme.css"),
    include_str!("../../../web/shared/board.css"),
    include_str!("../../../web/shared/report.css"),
    include_str!("../../../web/review/review.css"),
];

/// They are joined into one module, so each comes after those that it imports, its imports take one
/// line each, and no two declare the same name.
const MODULES: [&str; 7] = [
    include_str!("../../../web/shared/arrows.js"),
    include_str!("../../../web/shared/dom.js"),
    include_str!("../../../web/shared/board.js"),
    include_str!("../../../web/shared/graph.js"),
    include_str!("../../../web/shared/report.js"),
    include_str!("../../../web/review/viewer.js"),
    include_str!("../../../web/review/main.js"),
];

#[derive(Template)]
#[template(path = "review-head.html")]
struct Head {
    sheets: &'static [&'static str],
}

#[derive(Template)]
#[template(path = "review-game.html")]
struct Section {
    index: u64,
    black: String,
    white: String,
    about: String,
    conclusion: String,
    book: Option<String>,
    /// What the script shows, as JSON.
    data: String,
}

#[derive(Template)]
#[template(path = "review-tail.html")]
struct Tail {
    script: Vec<&'static str>,
}

pub(crate) fn head() -> String {
    Head { sheets: &STYLE_SHEETS }.to_string()
}

pub(crate) fn section(index: u64, review: &Review) -> String {
    let record = &review.record;
    let [black, white] = [Color::Black, Color::White].map(|side| player(record, side));
    let mut about = circumstances(record);
    about.extend(review.opening.map(String::from));
    let steps = Step::all(&record.game).into_iter();
    let steps: Vec<_> = steps.map(|step| json!({"position": step.position, "status": step.status})).collect();
    let data = json!({"review": ReviewView::of(review), "steps": steps}).to_string();
    Section {
        index,
        black,
        white,
        about: about.join(" · "),
        conclusion: review.conclusion(),
        book: review.book_exit(),
        data,
    }
    .to_string()
}

pub(crate) fn tail() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines());
    Tail { script: lines.filter(|line| !line.starts_with("import ")).collect() }.to_string()
}
