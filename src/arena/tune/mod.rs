//! Tuning an engine's options by games against itself. docs/tuning.md explains the method.

mod journal;
mod parameter;
mod spsa;
mod state;
mod template;

use std::path::Path;
use std::sync::Mutex;

use anyhow::Context;
use itertools::Itertools;

pub(crate) use self::parameter::Parameter;
use self::spsa::Spsa;
pub(crate) use self::state::Estimate;
use self::state::{Outcome, State};
pub(crate) use self::template::add_placeholders;
use self::template::with_values;
use super::entrant::Entrant;
use super::fault::Reason;
use super::json_lines::{Existing, JsonLines};
use super::referee;
use super::rotation::Rotation;
use super::setup::{EngineFiles, Setup};
use super::venue::Venue;
use crate::sys::threads::lock;

#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub trials: u64,
    pub pairs_per_trial: u64,
    /// Whether a game counts by its margin, rather than as a win, a draw or a loss.
    pub by_discs: bool,
}

pub(crate) struct Tuner {
    /// With a placeholder for each parameter.
    engine: Entrant,
    /// The same, with the flag for a fixed depth or number of nodes that it may need.
    limited_engine: Entrant,
    engine_files: EngineFiles,
    plan: Plan,
    openings: Rotation,
    venue: Venue,
    state: Mutex<State>,
}

impl Tuner {
    /// Starts the engine with the first values, at both ends of the ranges and between them, to see that it takes them.
    pub fn new(
        engine: Entrant,
        parameters: Vec<Parameter>,
        plan: Plan,
        openings: Rotation,
        venue: Venue,
        warn: impl Fn(String),
    ) -> anyhow::Result<Self> {
        let engine_files = EngineFiles::of(&engine);
        let engine_at = |value: fn(&Parameter) -> f64| {
            let values = parameters.iter().map(|parameter| parameter.settle(value(parameter), 0.5));
            with_values(&engine, &parameters, &values.collect_vec())
        };
        let mut first = engine_at(|parameter| parameter.start);
        let introduction = venue.introduce(&mut first, 0, openings.set_up_position())?;
        introduction.warning(&introduction.own_name).into_iter().for_each(warn);
        // All those may be whole, which hides a `float` that the engine takes for an integer.
        let between = engine_at(|p| p.min + (p.max - p.min) / std::f64::consts::PI);
        let others = [
            ("the least", engine_at(|p| p.min)),
            ("the greatest", engine_at(|p| p.max)),
            ("fractional", between),
        ];
        for (which, mut engine) in others {
            venue.introduce(&mut engine, 0, None).with_context(|| format!("with {which} values"))?;
        }
        let mut limited_engine = engine.clone();
        limited_engine.words.extend_from_slice(&first.words[engine.words.len()..]);

        let spsa = Spsa::new(parameters, plan.trials, plan.pairs_per_trial, openings.seed);
        Ok(Self {
            engine,
            limited_engine,
            engine_files,
            plan,
            openings,
            venue,
            state: Mutex::new(State::new(spsa)),
        })
    }

    /// Takes up the trials that the file at `path` holds, and adds later ones to it.
    pub fn keep_journal(&mut self, path: &Path, inputs: &[&Path], existing: Existing) -> anyhow::Result<()> {
        let inputs = inputs.iter().copied().chain(self.engine_files.paths()).collect_vec();
        let journal = JsonLines::open(path, &inputs, existing)?;
        let setup = self.setup();
        let resumed = lock(&self.state).resume(journal, setup, existing);
        resumed.with_context(|| format!("cannot resume from {}", path.display()))
    }

    /// The number of trials is left out, so that a run can be made longer.
    fn setup(&self) -> Setup {
        let mut setup = Setup::default();
        setup.note_engine("the engine's", &self.engine, self.venue.margin, &self.engine_files);
        for parameter in &lock(&self.state).spsa.parameters {
            setup.note(format!("parameter {}", parameter.name), parameter);
        }
        setup.note("--pairs", self.plan.pairs_per_trial);
        setup.note("--by-discs", self.plan.by_discs);
        self.openings.describe(&mut setup);
        setup
    }

    pub fn estimate(&self) -> Estimate {
        lock(&self.state).estimate(&self.engine)
    }

    /// Plays the trials that are left. After each, `observe` gets the estimate and any faults.
    /// A board does not wait for the others: it begins each trial from the values of that moment.
    pub fn run(&self, observe: impl Fn(&Estimate, &[String]) + Sync) -> anyhow::Result<()> {
        let next_trial = || {
            let mut state = lock(&self.state);
            let trial = state.begin_trial(self.plan.trials)?;
            let sides = trial
                .sides
                .each_ref()
                .map(|values| with_values(&self.limited_engine, &state.spsa.parameters, values));
            Some((trial, sides))
        };
        self.venue.on_every_board(|board| {
            while let Some((trial, sides)) = next_trial()
                && let Some(outcome) = self.play(trial.number, sides, board)?
            {
                let mut state = lock(&self.state);
                state.finish_trial(&trial, &outcome, self.plan.by_discs)?;
                observe(&state.estimate(&self.engine), &outcome.faults);
            }
            Ok(())
        })
    }

    /// `None` if the run was interrupted.
    fn play(&self, trial: u64, mut sides: [Entrant; 2], board: usize) -> anyhow::Result<Option<Outcome>> {
        for side in &mut sides {
            side.fill_in_limit()?;
            side.name = format!("`{side}`");
        }
        let mut seats = [self.venue.seat(&sides[0], 0, board)?, self.venue.seat(&sides[1], 1, board)?];
        let mut outcome = Outcome::default();
        for pair in 0..self.plan.pairs_per_trial {
            let opening = self.openings.game(trial * self.plan.pairs_per_trial + pair);
            for sign in [1, -1] {
                let Some(game) = referee::play(&mut seats, &opening, &format!("trial {trial}"))? else {
                    return Ok(None);
                };
                outcome.scores.push(sign * game.score());
                outcome.forfeits += u64::from(game.forfeit.is_some());
                if let Some((loser, fault)) = game.forfeit.filter(|(_, fault)| fault.reason != Reason::Resign)
                {
                    let (name, reason) = (&seats[loser as usize].entrant.name, fault.reason.word());
                    outcome.faults.push(format!("{name} loses a game of trial {trial} ({reason}): {fault}"));
                }
                seats.swap(0, 1);
            }
        }
        Ok(Some(outcome))
    }
}
