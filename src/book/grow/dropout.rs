//! Drop-out expansion: the book grows where a game is most likely to leave it.
//!
//! A line costs its length plus a price for each disc conceded along it, and the cheapest leaves
//! become positions.

use std::collections::{BinaryHeap, HashMap};

use super::{Draft, Growth, Job};
use crate::board::{Board, Score};
use crate::book::Positions;

/// What a conceded disc adds to the cost of a line, counted in moves. The book's side need not know
/// its own bad moves, but has to expect the opponent's, so those are cheaper.
const PRICES: Costs = Costs { own: 3, opposing: 1 };

/// A pair of figures: for a mover who is on the book's side, and for one who is against it.
#[derive(Clone, Copy)]
struct Costs {
    own: i32,
    opposing: i32,
}

impl Costs {
    const FREE: Self = Self { own: 0, opposing: 0 };

    /// In [`Score`] units, after one more move that concedes `loss` of them.
    fn after(self, loss: i32) -> Self {
        Self {
            own: self.own + Score::DISC + PRICES.own * loss,
            opposing: self.opposing + Score::DISC + PRICES.opposing * loss,
        }
    }

    fn for_the_other_side(self) -> Self {
        Self { own: self.opposing, opposing: self.own }
    }

    fn min(self, other: Self) -> Self {
        Self { own: self.own.min(other.own), opposing: self.opposing.min(other.opposing) }
    }

    /// The cost for whichever colour needs the line more.
    fn least(self) -> i32 {
        self.own.min(self.opposing)
    }
}

/// Up to `most` positions to add, the cheapest first. The pass holds only two layers of the book at a
/// time, and follows no line that is already dearer than the leaves that it has.
pub(super) fn plan(draft: &Draft, growth: &Growth, root: Board, most: usize) -> Vec<Job> {
    let count = batch_size(draft.len()).min(most);
    let (mut layer, mut cheapest) = (HashMap::from([(root, Costs::FREE)]), BinaryHeap::new());
    while !layer.is_empty() && count > 0 {
        for (board, so_far) in std::mem::take(&mut layer) {
            if growth.is_overdue() {
                return Vec::new();
            }
            let is_dear = cheapest.len() == count
                && cheapest.peek().is_some_and(|&(most, _)| so_far.after(0).least() > most);
            let Some(record) = (!is_dear && growth.may_extend(board)).then(|| draft.find(board)).flatten()
            else {
                continue;
            };
            for edge in draft.edges(record) {
                let cost = so_far.after(edge.loss);
                if edge.is_leaf {
                    cheapest.push((cost.least(), edge.child));
                    if cheapest.len() > count {
                        cheapest.pop();
                    }
                } else {
                    let cost = if edge.passed { cost } else { cost.for_the_other_side() };
                    layer.entry(edge.child).and_modify(|known| *known = known.min(cost)).or_insert(cost);
                }
            }
        }
    }
    cheapest.into_sorted_vec().into_iter().map(|(_, board)| Job::Add(board)).collect()
}

/// Positions added in a round: few enough that their scores would hardly have changed the choice,
/// and enough to share among threads. Each round makes a pass over the whole book, so the batch has
/// to be a fixed share of it for the time to stay in proportion to the size.
fn batch_size(positions: usize) -> usize {
    (positions / 16).clamp(1, 64).max(positions / 32)
}
