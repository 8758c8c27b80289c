//! Every kernel that this CPU runs, against the definition and the portable kernel.

use fastrand::Rng;

use super::*;
use crate::board::kernels::{Bitboard, Isa, Kernels, Mobility, Portable, with_kernels};
use crate::board::naive::random_board;
use crate::eval::network::Network;
use crate::eval::patterns::{ACCESS, DISCS, FIRST_ROW, SHAPES};
use crate::eval::shapes::{Shapes, TURNS};

fn number_by_definition(shapes: Shapes, pattern: usize, [own, other]: [u64; 2]) -> usize {
    let squares = (0..9).rev().filter_map(|digit| shapes.square_of(pattern, digit));
    squares.fold(0, |number, square| {
        shapes.radix * number + ((own >> square & 1) + 2 * (other >> square & 1)) as usize
    })
}

#[test]
fn a_patterns_number_has_a_digit_for_each_square() {
    let mut rng = Rng::with_seed(1);
    let greatest =
        (Board { mover: 0, opponent: u64::MAX }, Mobility { mover: Bitboard::ALL, opponent: Bitboard::ALL });
    let boards = (0..650).map(|index| random_board(&mut rng, index % 65));
    for (board, moves) in boards.map(|board| (board, Portable.mobility(board))).chain([greatest]) {
        for isa in Isa::available() {
            let features = with_kernels!(isa, k => Features::new(k, board, moves));
            for (pattern, (shape, turn)) in itertools::iproduct!(0..SHAPES, 0..TURNS).enumerate() {
                let expected = match pattern.checked_sub(DISCS.len() * TURNS) {
                    None => number_by_definition(DISCS, pattern, [board.mover, board.opponent]),
                    Some(pattern) => number_by_definition(ACCESS, pattern, [moves.mover.0, moves.opponent.0]),
                };
                assert_eq!(features.number(shape, turn), expected, "{isa:?} {board:?}");
                assert!(features.row(shape, turn) < FIRST_ROW[shape + 1]);
            }
        }
    }
}

#[test]
fn any_network_gives_the_portable_integers() {
    let mut rng = Rng::with_seed(2);
    let mut network: Box<Network> = bytemuck::zeroed_box();
    rng.fill(bytemuck::bytes_of_mut(&mut *network));
    for index in 0..2000 {
        let board = random_board(&mut rng, index % 65);
        let features = Features::new(Portable, board, Portable.mobility(board));
        let head = &network.heads.by_empties[features.empties()];
        let pooled = Portable.pool(&network.rows, &features);
        for isa in Isa::available() {
            assert_eq!(with_kernels!(isa, k => k.pool(&network.rows, &features)), pooled, "{isa:?}");
            assert_eq!(
                with_kernels!(isa, k => k.head(head, &pooled)),
                Portable.head(head, &pooled),
                "{isa:?}"
            );
        }
    }
}

#[test]
fn the_trainers_fixed_point_is_the_portable_one() {
    fn results<K: FittingKernels>(k: K, a: Fine, b: Fine) -> ([Fine; 4], Floats) {
        let steps = from_fn(|pair| f32::from(b[pair]) * 0.99);
        ([k.add_fine(a, b), k.mul_fine(a, b), k.unclipped(a), k.to_pairs(steps)], k.pair_squares(a))
    }
    let mut rng = Rng::with_seed(3);
    for _ in 0..200 {
        let [a, b] = [(); 2].map(|()| from_fn(|_| rng.i32(-40_000..40_000).clamp(-32_768, 32_767) as i16));
        for isa in Isa::available() {
            assert_eq!(with_kernels!(isa, k => results(k, a, b)), results(Portable, a, b), "{isa:?}");
        }
    }
}
