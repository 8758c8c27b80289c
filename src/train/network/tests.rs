//! The trainer's gradient against finite differences, and its network against the integer one.

use super::*;
use crate::board::Score;
use crate::board::kernels::{Isa, with_kernels};
use crate::board::naive::random_game;
use crate::eval::evaluate;
use crate::eval::network::Rows;

fn model_from(start: &Weights, row_rate: f32) -> NetworkFit {
    NetworkFit::new(start, vec![row_rate; ROWS], &mut Rng::with_seed(1)).unwrap()
}

fn sums(model: &NetworkFit, board: Board) -> [FineRow; TURNS] {
    let features = Features::new(Portable, board, Portable.mobility(board));
    model.rows.sums(Portable, &features, &features)
}

fn discs(model: &NetworkFit, board: Board) -> f32 {
    let head = &model.heads[board.empties().min(59) as usize].0;
    head.forward(Portable, &pool(Portable, &sums(model, board))).0 * OUTPUT_DISCS
}

fn batch(label: f32) -> Vec<Sample> {
    let mut rng = Rng::with_seed(5);
    (0..20)
        .map(|_| Sample { board: random_game(&mut rng, 30).position().board(), label, best: None })
        .collect()
}

#[test]
fn gradients_match_finite_differences() {
    const STEP: f32 = 2e-3;
    let model = model_from(&Weights::blank().unwrap(), 0.1);
    let (head, sums) = (model.heads[30].0, sums(&model, batch(0.0)[0].board));
    let (pooled, mut gradient) = (pool(Portable, &sums), FloatHead::zeroed());
    let hidden = head.forward(Portable, &pooled).1;
    let pooled_slopes = head.backward(Portable, &head.by_unit(), (&pooled, hidden), 1.0, &mut gradient);

    let check = |expected: f32, output: &dyn Fn(f32) -> f32| {
        let measured = (output(STEP) - output(-STEP)) / (2.0 * STEP);
        assert!((measured - expected).abs() < 3e-3, "{measured} for {expected}");
    };
    for (index, &slope) in gradient.values().iter().enumerate() {
        check(slope, &|by| {
            let mut head = head;
            head.values_mut()[index] += by;
            head.forward(Portable, &pooled).0
        });
    }
    for (lane, &pull) in pulls(Portable, sums, &pooled_slopes)[2].as_flattened().iter().enumerate() {
        check(-f32::from(pull) / (FINE_ONE * ROW_RATE), &|by| {
            let mut sums = sums;
            sums[2].as_flattened_mut()[lane] += (by * FINE_ONE).round() as i16;
            head.forward(Portable, &pool(Portable, &sums)).0
        });
    }
}

#[test]
fn the_integer_network_follows_the_fine_one() {
    let built_in = Weights::built_in().unwrap();
    let model = model_from(&built_in, 1.0);
    assert!(model.round(&built_in).unwrap().to_bytes() == built_in.to_bytes());
    let game = random_game(&mut Rng::with_seed(4), 1);
    let boards = game.positions().iter().map(|position| position.board());
    for board in boards.filter(|board| !board.legal_squares().is_empty()) {
        let fine = discs(&model, board).clamp(-64.0, 64.0);
        let integer = Score::from_units(evaluate(Portable, built_in.evaluator(), board)).discs() as f32;
        // The error of the integer arithmetic grows with the score.
        assert!((fine - integer).abs() < 0.3 + 0.01 * fine.abs(), "{integer} for {fine}");
    }
}

#[test]
fn every_isa_takes_the_same_step_towards_the_labels() {
    let batch = batch(40.0);
    let fit = |isa| {
        let mut model = model_from(&Weights::blank().unwrap(), 0.1);
        let (before, mut gradients) = (discs(&model, batch[0].board), [Gradient::default()]);
        with_kernels!(isa, k => model.gradient(k, &batch, &mut gradients[0]));
        with_kernels!(isa, k => model.descend(k, &gradients, 1.0));
        assert!(discs(&model, batch[0].board) > before);
        batch.iter().map(|sample| discs(&model, sample.board)).collect::<Vec<_>>()
    };
    let outputs: Vec<_> = Isa::available().map(fit).collect();
    assert!(outputs.iter().all(|output| *output == outputs[0]));
}

#[test]
fn rows_too_slow_to_move_by_a_whole_step_still_move_at_their_rate() {
    let batch = batch(40.0);
    let moved = |rate, steps| {
        let mut model = model_from(&Weights::blank().unwrap(), 1.0);
        let (before, mut gradients) = (discs(&model, batch[0].board), [Gradient::default()]);
        model.gradient(Portable, &batch, &mut gradients[0]);
        (0..steps).for_each(|_| model.rows.descend(Portable, &gradients, rate));
        discs(&model, batch[0].board) - before
    };
    let ratio = moved(0.0005, 1000) / moved(0.5, 1);
    assert!((0.8..1.2).contains(&ratio), "{ratio}");
}

#[test]
fn faint_pulls_add_up_in_both_directions() {
    let start = model_from(&Weights::blank().unwrap(), 1.0);
    let board = batch(0.0)[0].board;
    let moved = |pull, rate, steps| {
        let mut model = model_from(&Weights::blank().unwrap(), 1.0);
        let features = vec![Features::new(Portable, board, Portable.mobility(board))];
        let gradients = [Gradient { features, pulls: vec![[[[pull; 32]; 2]; TURNS]], ..Gradient::default() }];
        (0..steps).for_each(|_| model.rows.descend(Portable, &gradients, rate));
        let total = |model| sums(model, board)[0].as_flattened().iter().copied().map(f32::from).sum::<f32>();
        total(&model) - total(&start)
    };
    for pull in [-20, 20] {
        let ratio = moved(pull, 0.01, 2500) / moved(25 * pull, 1.0, 1);
        assert!((0.8..1.2).contains(&ratio), "{ratio}");
    }
}

#[test]
fn rows_decay_only_while_they_are_too_large() {
    let decayed = |size: i8| {
        let mut memory = Pages::zeroed(size_of::<Rows>()).unwrap();
        memory.bytes_mut().fill(size as u8);
        let bytes: &mut Rows = bytemuck::from_bytes_mut(memory.bytes_mut());
        let mut rows = FineRows::from_bytes(bytes, vec![1.0; ROWS]).unwrap();
        (0..2).for_each(|_| rows.decay(0.5));
        rows.round_into(bytes);
        bytes[ROWS - 1].0[0]
    };
    assert_eq!([40, -12, 4].map(decayed), [10, -6, 4]);
}
