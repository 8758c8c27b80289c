//! Groups of squares that are read as numbers, and the tables that read sixteen of them at a time.

use super::EvalKernels;

/// Each shape is used in this many quarter turns, and each turn is a pattern.
pub const TURNS: usize = 4;
/// The numbers of sixteen patterns, which fill a vector of 256 bits.
pub type Group = [u16; 16];

/// Pattern `shape * TURNS + turn` is shape number `shape`, rotated by `turn` quarter turns.
#[derive(Clone, Copy)]
pub(super) struct Shapes {
    /// For each shape the names of its squares, lowest digit first.
    pub squares: &'static [&'static str],
    pub radix: usize,
}

impl Shapes {
    pub const fn len(self) -> usize {
        self.squares.len()
    }

    /// How many groups the patterns fill.
    pub const fn groups(self) -> usize {
        (self.len() * TURNS).div_ceil(16)
    }

    /// How many numbers a shape can have.
    pub const fn numbers(self, shape: usize) -> usize {
        self.radix.pow(self.squares[shape].len().div_ceil(3) as u32)
    }

    /// The square behind one digit of a pattern's number, if the pattern exists and has such a digit.
    pub const fn square_of(self, pattern: usize, digit: usize) -> Option<usize> {
        if pattern / TURNS >= self.len() || 3 * digit >= self.squares[pattern / TURNS].len() {
            return None;
        }
        let names = self.squares[pattern / TURNS].as_bytes();
        let (mut file, mut rank) =
            ((names[3 * digit] - b'a') as usize, (names[3 * digit + 1] - b'1') as usize);
        let mut turn = 0;
        while turn < pattern % TURNS {
            (file, rank) = (7 - rank, file);
            turn += 1;
        }
        Some(rank * 8 + file)
    }
}

/// Where each shape's rows begin, and then where the last ends. The turns of a shape share rows.
pub(super) const fn first_rows<const N: usize>(lists: &[Shapes]) -> [usize; N] {
    let (mut first, mut list, mut shape, mut index) = ([0; N], 0, 0, 1);
    while index < N {
        if shape == lists[list].len() {
            (list, shape) = (list + 1, 0);
        }
        first[index] = first[index - 1] + lists[list].numbers(shape);
        (shape, index) = (shape + 1, index + 1);
    }
    first
}

/// The board is cut into `PARTS` runs of squares. For each part and each set of its squares, this holds the
/// amount by which each pattern's number grows if the digits of the set's squares rise by one.
#[repr(align(64))]
pub(super) struct Powers<const GROUPS: usize, const PARTS: usize, const SETS: usize>(
    [[[Group; GROUPS]; SETS]; PARTS],
);

/// Small, for sets of many squares.
pub(super) type ByNibble<const GROUPS: usize> = Powers<GROUPS, 16, 16>;
/// Larger, with half as many look-ups, for sets of a few squares, which touch few of its entries. A rank has
/// 257 entries because with 256 the entries for empty ranks would all compete for one set of the CPU's cache.
pub(super) type ByRank<const GROUPS: usize> = Powers<GROUPS, 8, 257>;

impl<const GROUPS: usize, const PARTS: usize, const SETS: usize> Powers<GROUPS, PARTS, SETS> {
    const WIDTH: usize = 64 / PARTS;

    pub const fn new(shapes: Shapes) -> Self {
        let mut gains = [[[[0; 16]; GROUPS]; SETS]; PARTS];
        let mut pattern = 0;
        while pattern < 16 * GROUPS {
            let mut digit = 0;
            while let Some(square) = shapes.square_of(pattern, digit) {
                let (bit, power) = (1 << (square % Self::WIDTH), shapes.radix.pow(digit as u32) as u16);
                let mut set = bit;
                while set < 1 << Self::WIDTH {
                    gains[square / Self::WIDTH][set][pattern / 16][pattern % 16] += power;
                    set = (set + 1) | bit;
                }
                digit += 1;
            }
            pattern += 1;
        }
        Self(gains)
    }

    /// The numbers if the digit is 1 on this square and 0 elsewhere.
    #[inline(always)]
    pub fn of_square(&self, square: usize) -> [Group; GROUPS] {
        self.0[square / Self::WIDTH][1 << (square % Self::WIDTH)]
    }

    /// The numbers if the digit is 1 on these squares and 0 elsewhere.
    #[inline(always)]
    pub fn of_set<K: EvalKernels>(&self, k: K, set: u64) -> [Group; GROUPS] {
        let mut sum = [[0; 16]; GROUPS];
        for (part, gains) in self.0.iter().enumerate() {
            sum = add(k, sum, gains[(set >> (part * Self::WIDTH)) as usize % (1 << Self::WIDTH)]);
        }
        sum
    }

    /// The numbers if `own` adds 1 to a digit and `other` adds 2.
    #[inline(always)]
    pub fn of_sides<K: EvalKernels>(&self, k: K, own: u64, other: u64) -> [Group; GROUPS] {
        let other = self.of_set(k, other);
        add(k, self.of_set(k, own), add(k, other, other))
    }
}

#[inline(always)]
pub(super) fn add<K: EvalKernels, const N: usize>(k: K, mut a: [Group; N], b: [Group; N]) -> [Group; N] {
    for group in 0..N {
        a[group] = k.add_numbers(a[group], b[group]);
    }
    a
}
