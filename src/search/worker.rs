//! One thread's state during a search.

use std::sync::Arc;

use super::endgame::Cache;
use super::lookahead::History;
use super::probcut::{Margins, Selectivity};
use super::split::Split;
use super::table::{Entry, Table};
use super::team::{Team, Work};
use super::{Aborted, Searched};
use crate::board::Board;
use crate::eval::{EvalKernels, Evaluator, evaluate, evaluate_with};

/// Some tens of microseconds: prompt, and rare enough that reading the clock costs nothing.
const NODES_BETWEEN_POLLS: u64 = 512;

/// What all threads of a search read.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub team: &'a Team,
    pub table: &'a Table,
    pub evaluator: Evaluator<'a>,
    pub margins: &'a Margins,
}

pub(super) struct Worker<'a> {
    pub shared: Shared<'a>,
    /// The worker's place in the team; 0 runs the root.
    pub seat: usize,
    pub cache: &'a mut Cache,
    pub history: History,
    pub selectivity: Selectivity,
    /// The nearest split point above the node being searched.
    pub split: Option<Arc<Split>>,
    /// What the team has not been told of yet.
    pub work: Work,
}

impl<'a> Worker<'a> {
    pub fn new(shared: Shared<'a>, seat: usize, cache: &'a mut Cache) -> Self {
        let (history, selectivity) = (History::new(), Selectivity::None);
        Self { shared, seat, cache, history, selectivity, split: None, work: Work::default() }
    }

    #[inline(always)]
    pub fn store(&mut self, board: Board, entry: Entry) {
        self.work.stores += 1;
        self.shared.table.store(board, entry);
    }

    #[inline(always)]
    pub fn evaluate<K: EvalKernels>(&mut self, k: K, board: Board) -> i32 {
        self.work.evaluations += 1;
        evaluate(k, self.shared.evaluator, board)
    }

    /// For a caller that has the moves of both sides already.
    #[inline(always)]
    pub fn evaluate_with<K: EvalKernels>(&mut self, k: K, board: Board, moves: [u64; 2]) -> i32 {
        self.work.evaluations += 1;
        evaluate_with(k, self.shared.evaluator, board, moves)
    }

    /// Now and then, checks whether the work in hand is still wanted.
    #[inline(always)]
    pub fn poll(&mut self) -> Searched<()> {
        if self.work.nodes < NODES_BETWEEN_POLLS { Ok(()) } else { self.check() }
    }

    #[inline(never)]
    pub fn check(&mut self) -> Searched<()> {
        self.report_work();
        let refuted = self.split.as_deref().is_some_and(Split::is_moot);
        if refuted || self.shared.team.must_stop() { Err(Aborted) } else { Ok(()) }
    }

    pub fn report_work(&mut self) {
        self.shared.team.add_work(std::mem::take(&mut self.work));
    }
}
