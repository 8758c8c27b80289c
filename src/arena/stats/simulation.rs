//! Seeded events between players of known strength: do the error rates hold?

use super::pairs::{Pentanomial, score_of_elo};
use super::{Decision, Sprt};

/// Adds a pair whose opening favours one colour, so that its games are not independent.
fn play_pair(rng: &mut fastrand::Rng, elo: f64, results: &mut Pentanomial) {
    const DRAWS: f64 = 0.06;
    let bias = 0.35 * rng.f64();
    let half_points = [bias, -bias].map(|bias| match rng.f64() - (score_of_elo(elo) + bias) {
        luck if luck < -DRAWS / 2.0 => 2,
        luck if luck < DRAWS / 2.0 => 1,
        _ => 0,
    });
    results.0[half_points[0] + half_points[1]] += 1;
}

/// The share of 2,000 trials that succeed. Near 5 %, its standard error is 0.5 %.
fn rate(seed: u64, mut trial: impl FnMut(&mut fastrand::Rng) -> bool) -> f64 {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..2000).filter(|_| trial(&mut rng)).count() as f64 / 2000.0
}

fn fixed_match(rng: &mut fastrand::Rng, elo: f64) -> super::pairs::Estimate {
    let mut results = Pentanomial::default();
    (0..200).for_each(|_| play_pair(rng, elo, &mut results));
    results.estimate().unwrap()
}

#[test]
fn the_interval_misses_one_time_in_twenty() {
    let misses = rate(1, |rng| {
        let [low, high] = fixed_match(rng, 40.0).interval;
        !(low..high).contains(&40.0)
    });
    assert!((0.035..0.065).contains(&misses), "{misses}");
}

#[test]
fn equals_seem_superior_at_95_per_cent_one_time_in_twenty() {
    let false_claims = rate(2, |rng| fixed_match(rng, 0.0).los > 0.95);
    assert!((0.035..0.065).contains(&false_claims), "{false_claims}");
}

#[test]
fn the_sprt_errs_one_time_in_twenty_at_either_hypothesis() {
    for (seed, elo, wrong) in [(3, 0.0, Decision::H1), (4, 50.0, Decision::H0)] {
        let errors = rate(seed, |rng| {
            let (mut sprt, mut results) = ("0,50".parse::<Sprt>().unwrap(), Pentanomial::default());
            while sprt.decision.is_none() {
                play_pair(rng, elo, &mut results);
                sprt.update(&results);
            }
            sprt.decision == Some(wrong)
        });
        assert!((0.03..0.065).contains(&errors), "{errors} at {elo} Elo");
    }
}
