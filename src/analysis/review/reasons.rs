//! How a bad move differs from the best.
//!
//! Every reason is true of one of the two moves and false of the other. Only the search knows whether
//! it is what cost the discs. The reasons here are read off the board; `ending` has those of a solved ending.

use itertools::Itertools;

use super::{Ply, ending};
use crate::analysis::effects::Change;
use crate::analysis::{Effect, counted};
use crate::board::{Bitboard, Move, Square};

/// A smaller difference in moves, frontier or stable discs is not worth a mention.
const NOTABLE_DIFFERENCE: i32 = 2;
const MOST_REASONS: usize = 2;
/// A corner that falls later than this in a line is too far off to explain a move.
const CORNER_HORIZON: usize = 7;

/// A phrase, by its subject.
pub(super) enum Fact {
    OfPlayed(String),
    OfBest(String),
}

/// The most telling differences as a sentence without its stop, or `None` if the board shows none.
pub(super) fn reason(ply: &Ply) -> Option<String> {
    let (played, best) = (ply.played.played, ply.best().played);
    let mut facts = if ply.is_exact() { ending::facts(ply) } else { midgame_facts(ply) };
    if facts.is_empty() {
        facts.extend(reply(ply));
    }
    let (mut did, mut missed) = (Vec::new(), Vec::new());
    for fact in facts.into_iter().take(MOST_REASONS) {
        match fact {
            Fact::OfPlayed(phrase) => did.push(phrase),
            Fact::OfBest(phrase) => missed.push(phrase),
        }
    }
    let clauses = [(played, did), (best, missed)].into_iter().filter(|(_, phrases)| !phrases.is_empty());
    let sentence =
        clauses.map(|(subject, phrases)| format!("{subject} {}", phrases.join(" and "))).join("; ");
    (!sentence.is_empty()).then_some(sentence)
}

fn midgame_facts(ply: &Ply) -> Vec<Fact> {
    let [bad, good] = [ply.played, ply.best()].map(|choice| Change::of(&ply.position, choice.played));
    effects(&bad, &good).into_iter().chain(later_corner(ply, &bad)).chain(counts(ply, &bad, &good)).collect()
}

/// The harm that only the bad move does, and then the good that only the best does.
fn effects(bad: &Change, good: &Change) -> Vec<Fact> {
    let is_gain = |effect| matches!(effect, Effect::TakesCorner | Effect::ForcesPass | Effect::LastOfRegion);
    let names_corners = |effect| matches!(effect, Effect::GivesUpCorner | Effect::LeavesCorner);
    let harms = (bad.effects.iter().copied())
        .filter(|&effect| !is_gain(effect) && (names_corners(effect) || !good.effects.contains(&effect)))
        .filter_map(|effect| bad.phrase(effect, good.open_corners).map(Fact::OfPlayed));
    let gains = (good.effects.iter().copied())
        .filter(|&effect| is_gain(effect) && !bad.effects.contains(&effect))
        .filter_map(|effect| good.phrase(effect, Bitboard::EMPTY).map(Fact::OfBest));
    harms.chain(gains).collect()
}

/// A corner that the opponent soon wins in the punishing line, while in the better line it wins none.
fn later_corner(ply: &Ply, bad: &Change) -> Option<Fact> {
    let after_best = ply.best_line.get(1..)?;
    // Both lines begin with the opponent's move, and passes keep the sides in turn.
    let first_corner = |line: &[Move]| -> Option<(usize, Square)> {
        let opponents = line.iter().enumerate().step_by(2);
        opponents
            .filter_map(|(at, played)| Some((at, played.square()?)))
            .find(|&(_, square)| Bitboard::CORNERS.contains(square))
    };
    let (at, corner) = first_corner(&ply.punishment)?;
    let is_telling = at < CORNER_HORIZON.min(after_best.len())
        && !bad.open_corners.contains(corner)
        && first_corner(after_best).is_none();
    let opponent = ply.side().other().title();
    is_telling.then(|| Fact::OfPlayed(format!("lets {opponent} win corner {corner} in {} moves", at / 2 + 1)))
}

fn counts(ply: &Ply, bad: &Change, good: &Change) -> Vec<Fact> {
    let (opponent, best) = (ply.side().other().title(), ply.best().played);
    let (replies, stable, frontier) =
        (bad.replies as i32 - good.replies as i32, good.stable - bad.stable, bad.frontier - good.frontier);
    let moves = counted(bad.replies, "move");
    [
        (replies, Fact::OfPlayed(format!("leaves {opponent} {moves} rather than {}", good.replies))),
        (stable, Fact::OfBest(format!("makes {stable} more discs stable"))),
        (frontier, Fact::OfPlayed(format!("makes {frontier} more frontier discs than {best}"))),
    ]
    .into_iter()
    .filter_map(|(difference, fact)| (difference >= NOTABLE_DIFFERENCE).then_some(fact))
    .collect()
}

/// The punishing reply, if the best move would have ruled it out.
fn reply(ply: &Ply) -> Option<Fact> {
    let (reply, best) = (*ply.punishment.first()?, ply.best().played);
    let (square, opponent) = (reply.square()?, ply.side().other().title());
    if reply == best {
        return Some(Fact::OfPlayed(format!("lets {opponent} take {square} first")));
    }
    let is_ruled_out = ply.position.play(best).ok()?.play(reply).is_err();
    is_ruled_out.then(|| Fact::OfPlayed(format!("lets {opponent} play {square}, which {best} rules out")))
}
