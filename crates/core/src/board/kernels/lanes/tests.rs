//! Every lane kernel that this CPU runs, against the portable kernel for one position.

use std::array::from_fn;

use super::*;
use crate::board::kernels::{Isa, Portable, with_kernels};
use crate::board::naive::random_board;
use crate::board::{Bitboard, Board, Square};

fn sides<K: LaneKernels>(k: K, boards: [Board; WIDTH]) -> (Lanes<K>, Lanes<K>) {
    (Lanes::new(k, boards.map(|board| board.mover)), Lanes::new(k, boards.map(|board| board.opponent)))
}

#[test]
fn each_lane_has_the_moves_and_flips_of_its_own_board() {
    fn check<K: LaneKernels>(k: K, boards: [Board; WIDTH]) {
        let (mover, opponent) = sides(k, boards);
        let mut empty = !(mover | opponent);
        let wanted = (mover & 1).is_empty();
        let expected = boards.map(|board| if board.mover & 1 == 0 { Portable.moves(board).0 } else { 0 });
        assert_eq!(mover.moves(opponent, wanted).values(), expected);
        assert_eq!(mover.count().values(), boards.map(|board| board.mover.count_ones().into()));
        assert_eq!(mover.adjacent().values(), boards.map(|board| Bitboard(board.mover).adjacent().0));
        while empty.is_empty().bits() != u8::MAX {
            let square = empty.first();
            empty = empty ^ square;
            let expected = from_fn(|lane| match Bitboard(square.values()[lane]) {
                Bitboard::EMPTY => 0,
                square => Portable.flips(boards[lane], square.first()).0,
            });
            assert_eq!(mover.flips(opponent, square).values(), expected, "{boards:?}");
        }
    }
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let boards = from_fn(|lane| random_board(&mut rng, lane * lane));
        Isa::available().for_each(|isa| with_kernels!(isa, k => check(k, boards)));
    }
}

#[test]
fn no_order_of_moves_flips_a_stable_disc() {
    /// The discs that can flip if either side may play any empty square at any time.
    fn flippable(board: Board) -> u64 {
        let after = |board: Board, square: Square| {
            let flips = Portable.flips(board, square);
            flips.0 | flippable(board.after(square, flips))
        };
        let squares = board.empty_squares().into_iter();
        squares.fold(0, |all, square| all | after(board, square) | after(board.passed(), square))
    }
    let (mut rng, mut found) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..60 {
        let boards: [Board; WIDTH] = from_fn(|lane| {
            let (board, turned) = (random_board(&mut rng, lane % 5), rng.u64(..) | rng.u64(..));
            Board { mover: board.mover | board.opponent & turned, opponent: board.opponent & !turned }
        });
        let stable = |isa| {
            with_kernels!(isa, k => {
                let (mover, opponent) = sides(k, boards);
                mover.stable(!(mover | opponent)).values()
            })
        };
        let expected = stable(Isa::Portable(Portable));
        assert!(Isa::available().all(|isa| stable(isa) == expected));
        for (board, stable) in boards.into_iter().zip(expected) {
            assert_eq!(stable & (flippable(board) | !board.mover), 0, "{board:?}");
            found += stable.count_ones();
        }
    }
    assert!(found > 60 * 8 * 20, "{found}");
}

#[test]
fn packing_keeps_the_chosen_lanes_in_order() {
    let values = from_fn(|lane| u64::MAX / (lane as u64 + 2));
    for (isa, bits) in itertools::iproduct!(Isa::available().collect::<Vec<_>>(), 0..=u8::MAX) {
        let mut packed = [0; WIDTH];
        with_kernels!(isa, k => Lanes::new(k, values).pack(bits, &mut packed));
        let expected: Vec<_> =
            (0..WIDTH).filter(|lane| bits >> lane & 1 == 1).map(|lane| values[lane]).collect();
        assert_eq!(packed[..expected.len()], expected, "{isa:?}");
    }
}
