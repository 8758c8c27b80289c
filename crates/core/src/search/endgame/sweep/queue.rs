//! Positions with the prover to move, stored by column so that eight load as one.

use bytemuck::Zeroable;

use super::doubts::Node;
use crate::board::Board;
use crate::board::kernels::{LaneKernels, Lanes, WIDTH};

#[derive(Clone, Copy)]
pub(super) struct Positions<K: LaneKernels> {
    pub prover: Lanes<K>,
    pub opponent: Lanes<K>,
    /// The node at which the prover last chose a move.
    pub parent: Lanes<K>,
}

impl<K: LaneKernels> Positions<K> {
    #[inline(always)]
    pub fn empty(self) -> Lanes<K> {
        !(self.prover | self.opponent)
    }
}

#[derive(Zeroable)]
pub(super) struct Queue<const ROOM: usize> {
    provers: [u64; ROOM],
    opponents: [u64; ROOM],
    parents: [u64; ROOM],
    len: usize,
}

impl<const ROOM: usize> Queue<ROOM> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn start_with(&mut self, board: Board) {
        self.clear();
        self.push_one(board, 0);
    }

    #[inline(always)]
    pub fn push_one(&mut self, board: Board, parent: Node) {
        let at = self.len;
        (self.provers[at], self.opponents[at], self.parents[at]) =
            (board.mover, board.opponent, parent.into());
        self.len += 1;
    }

    /// Adds the lanes in `bits`.
    #[inline(always)]
    pub fn push<K: LaneKernels>(&mut self, positions: Positions<K>, bits: u8) {
        let at = self.len;
        if bits != 0 {
            positions.prover.pack(bits, room(&mut self.provers, at));
            positions.opponent.pack(bits, room(&mut self.opponents, at));
            positions.parent.pack(bits, room(&mut self.parents, at));
            self.len = at + bits.count_ones() as usize;
        }
    }

    /// The positions from `first` on, and a mask of the lanes that have one.
    #[inline(always)]
    pub fn lanes_from<K: LaneKernels>(&mut self, k: K, first: usize) -> (Positions<K>, Lanes<K>) {
        let prover = Lanes::new(k, *room(&mut self.provers, first));
        let opponent = Lanes::new(k, *room(&mut self.opponents, first));
        let parent = Lanes::new(k, *room(&mut self.parents, first));
        (
            Positions { prover, opponent, parent },
            prover.counting_from(first as u64).less(prover.all(self.len as u64)),
        )
    }

    #[inline(always)]
    pub fn board(&self, node: Node) -> Board {
        Board { mover: self.provers[usize::from(node)], opponent: self.opponents[usize::from(node)] }
    }

    #[inline(always)]
    pub fn parent(&self, index: usize) -> Node {
        self.parents[index] as Node
    }
}

#[inline(always)]
fn room(column: &mut [u64], first: usize) -> &mut [u64; WIDTH] {
    (&mut column[first..first + WIDTH]).try_into().expect("the slice has that length")
}
