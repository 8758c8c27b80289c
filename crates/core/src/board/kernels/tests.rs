//! Every kernel that this CPU runs, against the naive board and the portable kernel.

use fastrand::Rng;

use super::*;
use crate::board::naive::{self, random_board, random_game};

fn boards() -> Vec<Board> {
    let mut rng = Rng::with_seed(7);
    let mut boards: Vec<_> = (0..1950).map(|index| random_board(&mut rng, index % 65)).collect();
    for _ in 0..20 {
        boards.extend(random_game(&mut rng, 0).positions().iter().map(|position| position.board()));
    }
    boards
}

#[test]
fn moves_and_flips_match_the_naive_board() {
    for board in boards() {
        let moves = Mobility {
            mover: Bitboard(naive::moves(board)),
            opponent: Bitboard(naive::moves(board.passed())),
        };
        for isa in Isa::available() {
            assert_eq!(with_kernels!(isa, k => k.moves(board)), moves.mover, "{isa:?} {board:?}");
            assert_eq!(with_kernels!(isa, k => k.mobility(board)), moves, "{isa:?} {board:?}");
            for square in board.empty_squares() {
                let flips = with_kernels!(isa, k => k.flips(board, square));
                assert_eq!(flips.0, naive::flips(board, square), "{isa:?} {board:?} {square}");
                let (child, beyond) = with_kernels!(isa, k => {
                    let child = HeldBoard::new(k, board).play(k, square);
                    (child.release(k), k.beyond_runs(child))
                });
                assert_eq!(child, board.after(square, flips), "{isa:?} {board:?} {square}");
                assert_eq!(beyond & child.empty_squares(), child.legal_squares(), "{isa:?} {child:?}");
            }
        }
    }
}

#[test]
fn last_flip_counts_match_the_naive_board() {
    let mut rng = Rng::with_seed(8);
    for _ in 0..20_000 {
        let board = random_board(&mut rng, 1);
        let square = board.empty_squares().first();
        for isa in Isa::available() {
            let count = with_kernels!(isa, k => k.last_flip_count(k.hold(board.mover_discs()), square));
            assert_eq!(count as u32, naive::flips(board, square).count_ones(), "{isa:?} {board:?}");
        }
    }
}

#[test]
fn stable_discs_agree_and_never_flip() {
    let mut rng = Rng::with_seed(9);
    for start in boards() {
        let stable = Portable.stable(start);
        assert_eq!(stable & !start.mover_discs(), Bitboard::EMPTY);
        for isa in Isa::available() {
            assert_eq!(with_kernels!(isa, k => k.stable(start)), stable, "{isa:?} {start:?}");
        }
        // Either side drops discs anywhere, which is more than the rules allow.
        let mut board = start;
        while let Some(square) = rng.choice(board.empty_squares()) {
            board = if rng.bool() { board.passed() } else { board };
            let flips = Bitboard(naive::flips(board, square));
            assert_eq!(flips & stable, Bitboard::EMPTY, "{start:?}");
            board = board.after(square, flips);
        }
    }
}

#[test]
fn stability_finds_full_boards_and_corner_triangles() {
    let full = random_board(&mut Rng::with_seed(10), 0);
    assert_eq!(Portable.stable(full), full.mover_discs());
    let triangle = 0x0103_070f;
    assert_eq!(Portable.stable(Board { mover: triangle | 1 << 36, opponent: 1 << 35 }).0, triangle);
}

#[test]
fn a_missing_instruction_set_is_refused_by_name() {
    let foreign = if cfg!(target_arch = "aarch64") { Cpu::Avx2 } else { Cpu::Neon };
    let message = Isa::select(foreign).unwrap_err().to_string();
    assert!(message.contains(&foreign.to_string()) && message.contains("portable"), "{message}");
}
