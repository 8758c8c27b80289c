//! The solver of the last empties, for each instruction set that this CPU runs: `cargo bench -p flank-core --bench solver`.

use std::time::Instant;

use flank_core::board::Board;
use flank_core::board::kernels::{Isa, Kernels, per_isa, with_kernels};
use flank_core::board::naive::random_game;
use flank_core::search::Tuning;
use flank_core::search::endgame::{MAX_EMPTIES, Solver};
use flank_core::search::units::{Units, WholeDiscs};

const BOARDS: usize = 4000;

type Question = (Board, WholeDiscs);

per_isa!(fn ask<K: Kernels>(solver: &mut Solver, question: Question, nodes: &mut u64) -> WholeDiscs = test);

#[inline(always)]
fn test<K: Kernels>(k: K, solver: &mut Solver, (board, alpha): Question, nodes: &mut u64) -> WholeDiscs {
    solver.test(k, board, alpha, nodes)
}

/// Null windows within eight discs of each board's score, since a real solve spends its time on close questions.
fn questions(isa: Isa, solver: &mut Solver, empties: u32) -> Vec<Question> {
    let mut rng = fastrand::Rng::with_seed(empties.into());
    let alphas: Vec<i32> = (-64..64).step_by(2).collect();
    let question = |_| {
        let board = random_game(&mut rng, empties).position().board();
        let is_exceeded =
            |&alpha: &i32| with_kernels!(isa, k => ask(k, solver, (board, Units(alpha)), &mut 0)).0 > alpha;
        let score = 2 * alphas.partition_point(is_exceeded) as i32 - 64;
        (board, Units((score + rng.i32(-8..8)).clamp(-64, 63)))
    };
    (0..BOARDS).map(question).collect()
}

fn main() -> std::io::Result<()> {
    let (mut solver, isas) = (Solver::new(&Tuning::default())?, Isa::available().collect::<Vec<_>>());
    println!("empties  kernels   nodes a question  ns a question  ns a node");
    for empties in (6..=MAX_EMPTIES).step_by(2) {
        let questions = questions(isas[0], &mut solver, empties);
        for &isa in &isas {
            solver.clear();
            let (start, mut nodes) = (Instant::now(), 0);
            for &question in &questions {
                with_kernels!(isa, k => ask(k, &mut solver, question, &mut nodes));
            }
            let [time, nodes] =
                [start.elapsed().as_nanos() as f64, nodes as f64].map(|all| all / BOARDS as f64);
            println!("{empties:7}  {:8}  {nodes:16.1}  {time:13.0}  {:9.2}", isa.cpu(), time / nodes);
        }
    }
    Ok(())
}
