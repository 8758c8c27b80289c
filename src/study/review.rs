//! `review`: a game's review, which fills in from its last move to its first.

use serde::Deserialize;

use super::game::labelled;
use super::{Error, Study};
use crate::analysis::StudyOptions;
use crate::analysis::page::view::ReviewView;
use crate::engine::Engine;
use crate::search::{Cancel, Limits};

/// How far a deep review looks, and from how many empties it solves.
const DEEP_DEPTH: u32 = 20;
const DEEP_SOLVED_EMPTIES: u32 = 22;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Request {
    position: String,
    record: Option<String>,
    #[serde(default)]
    deep: bool,
}

pub(super) fn review(
    study: &Study,
    request: Request,
    engine: &mut Engine,
    cancel: &Cancel,
    progress: &dyn Fn(&ReviewView),
) -> Result<ReviewView, Error> {
    let record = labelled(&request.position, request.record.as_deref())?;
    let mut options = StudyOptions::default().book(Some(study.book.clone()));
    if request.deep {
        options = options.limits(Limits::default().depth(DEEP_DEPTH)).exact(DEEP_SOLVED_EMPTIES);
    }
    let mut so_far = ReviewView::pending(&record.game);
    progress(&so_far);
    engine.clear();
    let review = engine.review_with(&record, &options, cancel, |index, ply| {
        so_far.set(index, ply, false);
        progress(&so_far);
    });
    review.map(|review| ReviewView::of(&review)).map_err(|_| Error::stopped())
}
