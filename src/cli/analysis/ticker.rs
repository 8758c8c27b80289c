//! Showing how a long solve is getting on.

use std::time::{Duration, Instant};

use itertools::Itertools;

use super::console::Terminal;
use crate::board::Score;
use crate::cli::options::parse_seconds;
use crate::engine::Engine;
use crate::search::{Certainty, Stage, Watch};

const BAR_PERIOD: Duration = Duration::from_millis(500);
const LINE_PERIOD: Duration = Duration::from_secs(60);
const SHORTEST_PERIOD: Duration = Duration::from_millis(1);

#[derive(clap::Args)]
pub(super) struct TickerArgs {
    /// Print how a long solve stands this often, or never if 0 [default: beside the progress bar, or
    /// every minute if there is none]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    progress: Option<Duration>,
}

impl TickerArgs {
    /// Runs `solve`, and meanwhile tells `terminal` how the work called `name` stands.
    pub fn watch<T>(
        &self,
        terminal: &Terminal,
        name: &str,
        engine: &mut Engine,
        solve: impl FnOnce(&mut Engine) -> T,
    ) -> T {
        if self.progress == Some(Duration::ZERO) {
            return solve(engine);
        }
        let in_bar = self.progress.is_none() && terminal.has_bar();
        let period =
            self.progress.unwrap_or(if in_bar { BAR_PERIOD } else { LINE_PERIOD }).max(SHORTEST_PERIOD);
        let (watch, start) = (Watch::default(), Instant::now());
        engine.set_watch(Some(watch.clone()));
        let result = std::thread::scope(|scope| {
            // Dropping the sender wakes the ticker, so that it ends with the solve.
            let (_solving, ended) = crossbeam_channel::bounded::<()>(0);
            let tick = move || {
                while ended.recv_timeout(period).is_err_and(|error| error.is_timeout()) {
                    terminal
                        .show_state(format!("{name}: {}", describe(&watch.stage(), start.elapsed())), in_bar);
                }
                terminal.show_state(String::new(), true);
            };
            // Without this thread the solve is only silent.
            std::thread::Builder::new().spawn_scoped(scope, tick).ok();
            solve(engine)
        });
        engine.set_watch(None);
        result
    }
}

fn describe(stage: &Stage, elapsed: Duration) -> String {
    let iteration = match stage.iteration {
        None => "starting".into(),
        Some((_, Certainty::Selective(percent))) => format!("{percent} % iteration"),
        Some((_, Certainty::Outcome)) => "win/draw/loss iteration".into(),
        Some((_, Certainty::Exact)) => "exact iteration".into(),
        Some((depth, _)) => format!("depth {depth}"),
    };
    let score = |words, score: Option<Score>| score.map(|score| format!("{words} {:+.0}", score.discs()));
    let (nodes, seconds) = (stage.nodes as f64 / 1e6, elapsed.as_secs_f64());
    let parts = [
        Some(iteration),
        score("expecting", stage.guess.filter(|_| stage.at_least.or(stage.at_most).is_none())),
        score("at least", stage.at_least),
        score("at most", stage.at_most),
        stage
            .in_hand
            .map(|square| format!("move {square} ({} of {})", stage.begun.len().max(1), stage.moves)),
        Some(format!("{:.1} M nodes/s for {seconds:.0} s", nodes / seconds)),
    ];
    parts.into_iter().flatten().join(", ")
}
