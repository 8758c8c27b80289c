//! Nanoseconds a call for each board kernel that this CPU runs: `cargo bench`.

use std::hint::black_box;
use std::time::Instant;

use flank_core::board::kernels::{Isa, Kernels, per_isa, with_kernels};
use flank_core::board::naive::random_game;
use flank_core::board::{Board, Square};

const ROUNDS: u32 = 2000;

#[derive(Clone, Copy, Debug)]
enum Kernel {
    Moves,
    Flips,
    LastFlipCount,
    Stable,
}

per_isa!(fn run<K: Kernels>(kernel: Kernel, cases: &[(Board, Square)]) = call_on_each);

#[inline(always)]
fn call_on_each<K: Kernels>(k: K, kernel: Kernel, cases: &[(Board, Square)]) {
    for &(board, square) in cases {
        black_box(match kernel {
            Kernel::Moves => k.moves(board).0,
            Kernel::Flips => k.flips(board, square).0,
            Kernel::LastFlipCount => k.last_flip_count(k.hold(board.mover_discs()), square) as u64,
            Kernel::Stable => k.stable(board).0,
        });
    }
}

fn main() {
    let mut rng = fastrand::Rng::with_seed(1);
    let boards = (0..4000).map(|index| random_game(&mut rng, 1 + index % 20).position().board());
    let cases: Vec<_> = boards.map(|board| (board, board.empty_squares().first())).collect();
    for kernel in [Kernel::Moves, Kernel::Flips, Kernel::LastFlipCount, Kernel::Stable] {
        for isa in Isa::available() {
            let start = Instant::now();
            for _ in 0..ROUNDS {
                with_kernels!(isa, k => run(k, kernel, &cases));
            }
            let nanoseconds = start.elapsed().as_nanos() as f64 / f64::from(ROUNDS) / cases.len() as f64;
            println!("{:14} {:9} {nanoseconds:6.2} ns", format!("{kernel:?}"), isa.cpu());
        }
    }
}
