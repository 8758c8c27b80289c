//! Ratings for a field of engines: the Bradley-Terry model, with a draw as half a win.

/// `points[a][b]` is what `a` took from `b`. Returns Elo ratings whose mean is zero.
///
/// Each pairing that was played gets one drawn game more, which keeps a clean sweep finite.
pub(super) fn ratings(points: &[Vec<f64>]) -> Vec<f64> {
    const MOST_SWEEPS: usize = 100_000;
    let mut strengths = vec![1.0; points.len()];
    for _ in 0..MOST_SWEEPS {
        let mut largest_change: f64 = 0.0;
        for (a, row) in points.iter().enumerate() {
            // Newman's form of Zermelo's iteration, which settles far sooner on lopsided results.
            let (mut gained, mut lost) = (0.0, 0.0);
            for b in (0..points.len()).filter(|&b| row[b] + points[b][a] > 0.0) {
                let together = strengths[a] + strengths[b];
                gained += (row[b] + 0.5) * strengths[b] / together;
                lost += (points[b][a] + 0.5) / together;
            }
            if lost > 0.0 {
                largest_change = largest_change.max((gained / lost / strengths[a] - 1.0_f64).abs());
                strengths[a] = gained / lost;
            }
        }
        if largest_change < 1e-10 {
            break;
        }
    }
    let elos: Vec<f64> = strengths.iter().map(|strength| 400.0 * strength.log10()).collect();
    let mean = elos.iter().sum::<f64>() / elos.len() as f64;
    elos.iter().map(|elo| elo - mean).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_close(found: &[f64], expected: &[f64]) {
        assert!(
            found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.01),
            "{found:?}"
        );
    }

    #[test]
    fn a_worked_round_robin() {
        // With the extra draw the odds are 2:1, 2:1 and 4:1, and 400 log10(2) is 120.41.
        let points = [vec![0.0, 19.5, 39.5], vec![9.5, 0.0, 19.5], vec![9.5, 9.5, 0.0]];
        assert_close(&ratings(&points), &[120.41, 0.0, -120.41]);
    }

    #[test]
    fn a_gauntlet_with_a_clean_sweep() {
        // Odds of 1:1 and 21:1, which is 528.89 Elo.
        let points = [vec![0.0, 5.0, 10.0], vec![5.0, 0.0, 0.0], vec![0.0, 0.0, 0.0]];
        assert_close(&ratings(&points), &[176.30, 176.30, -352.59]);
    }
}
