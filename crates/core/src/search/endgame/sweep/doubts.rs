//! Which nodes of a sweep are not proved.
//!
//! A node is *refuted* if its move has a reply that wins at once, and *suspect* if it or any node below it is refuted.
//! Each node lists its suspect children, so that mending visits only those.

use bytemuck::Zeroable;

use super::queue::Queue;
use super::transpositions::Transpositions;
use super::{MOST_NODES, WIDTH};

pub(super) type Node = u16;

/// The hopeless position itself. It is nobody's child, so in a list its number stands for the end.
pub(super) const ROOT: Node = 0;
const REFUTED: Node = Node::MAX;

pub(super) enum Suspects {
    Refuted,
    /// The first suspect child.
    From(Option<Node>),
}

#[derive(Zeroable)]
pub(super) struct Doubts {
    /// By node: its first suspect child, or [`REFUTED`].
    first: [Node; MOST_NODES + WIDTH],
    /// By suspect node: the next suspect child of its parent.
    next: [Node; MOST_NODES + WIDTH],
    /// Each node that was not followed, with the node whose move led to the same position.
    twins: [[Node; 2]; MOST_NODES + WIDTH],
    twin_count: usize,
}

impl Doubts {
    #[inline(always)]
    pub fn begin(&mut self) {
        (self.first[usize::from(ROOT)], self.twin_count) = (ROOT, 0);
    }

    /// Trusts the nodes of one step.
    #[inline(always)]
    pub fn add_nodes(&mut self, first: usize) {
        self.first[first..first + WIDTH].fill(ROOT);
    }

    #[inline(always)]
    pub fn add_twin(&mut self, twin: Node, original: Node) {
        self.twins[self.twin_count] = [twin, original];
        self.twin_count += 1;
    }

    fn is_suspect(&self, node: Node) -> bool {
        self.first[usize::from(node)] != ROOT
    }

    /// Marks `node`, makes its ancestors suspect, and takes their moves out of the `transpositions`.
    pub fn refute<const ROOM: usize>(
        &mut self,
        mut node: Node,
        nodes: &Queue<ROOM>,
        transpositions: &mut Transpositions,
    ) {
        let mut before = std::mem::replace(&mut self.first[usize::from(node)], REFUTED);
        while before == ROOT && node != ROOT {
            transpositions.forget(node);
            let parent = nodes.parent(node.into());
            before = self.first[usize::from(parent)];
            if before != REFUTED {
                (self.next[usize::from(node)], self.first[usize::from(parent)]) = (before, node);
            }
            node = parent;
        }
    }

    /// A twin has no subtree to mend, so that of a suspect counts as refuted. Its ancestors may have twins too.
    pub fn spread_to_twins<const ROOM: usize>(
        &mut self,
        nodes: &Queue<ROOM>,
        transpositions: &mut Transpositions,
    ) {
        let mut changed = self.is_suspect(ROOT);
        while std::mem::take(&mut changed) {
            for index in (0..self.twin_count).rev() {
                let [twin, original] = self.twins[index];
                if self.is_suspect(original) && !self.is_suspect(twin) {
                    self.refute(twin, nodes, transpositions);
                    changed = true;
                }
            }
        }
    }

    #[inline(always)]
    pub fn below(&self, node: Node) -> Suspects {
        match self.first[usize::from(node)] {
            REFUTED => Suspects::Refuted,
            first => Suspects::From(Some(first).filter(|&first| first != ROOT)),
        }
    }

    /// The next suspect among the siblings of `node`.
    #[inline(always)]
    pub fn after(&self, node: Node) -> Option<Node> {
        Some(self.next[usize::from(node)]).filter(|&next| next != ROOT)
    }
}
