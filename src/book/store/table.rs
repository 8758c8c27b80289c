//! All of a book's records in memory, for work that looks up every move of every position.

use crate::board::Board;
use crate::book::{Positions, Record};

const VACANT: u32 = u32::MAX;

/// Records with a hash index, which takes two reads from memory where a binary search takes a dozen.
pub(in crate::book) struct Table {
    /// Their boards must not change.
    pub records: Vec<Record>,
    /// Places in `records`, by linear probing. At least half are vacant.
    slots: Vec<u32>,
}

impl Table {
    /// The boards must be distinct.
    pub fn new(records: Vec<Record>) -> Self {
        let mut table = Self { slots: vec![VACANT; 2 * records.len() + 1], records };
        for place in 0..table.records.len() {
            let vacant = table.probe(table.records[place].board()).find(|&slot| table.slots[slot] == VACANT);
            table.slots[vacant.unwrap_or_default()] = place as u32;
        }
        table
    }

    pub fn place(&self, board: Board) -> Option<usize> {
        let places = self.probe(board).map(|slot| self.slots[slot]).take_while(|&place| place != VACANT);
        places.map(|place| place as usize).find(|&place| self.records[place].board() == board)
    }

    /// Every place, each after those of the positions that it can lead to.
    pub fn bottom_up(&self) -> Vec<usize> {
        let mut layers = vec![Vec::new(); 65];
        for (place, record) in self.records.iter().enumerate() {
            layers[record.board().empties() as usize].push(place);
        }
        layers.concat()
    }

    fn probe(&self, board: Board) -> impl Iterator<Item = usize> + use<> {
        let first = ((u128::from(board.key()) * self.slots.len() as u128) >> 64) as usize;
        (first..self.slots.len()).chain(0..first)
    }
}

impl Positions for Table {
    fn find(&self, canonical: Board) -> Option<Record> {
        self.place(canonical).map(|place| self.records[place])
    }
}
