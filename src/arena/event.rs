//! A match or a tournament: the schedule, played on several boards at once.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, bail, ensure};

use super::entrant::Entrant;
use super::json_lines::{Existing, JsonLines};
use super::naming::{descriptive_names, numbered_names};
use super::record::MatchRecord;
use super::referee;
use super::rotation::Rotation;
use super::schedule::{Fixture, GameSet, Schedule};
use super::seat::Seat;
use super::setup::{EngineFiles, Setup};
use super::stats::{Sprt, Tally};
use super::venue::Venue;
use crate::sys::output::OutputError;
use crate::sys::threads::lock;

pub(crate) struct Event {
    pub schedule: Schedule,
    entrants: Vec<Entrant>,
    /// The names with repeats numbered, as in `flank-2`. The event's id is made from these.
    plain_names: Vec<String>,
    engine_files: Vec<EngineFiles>,
    openings: Rotation,
    venue: Venue,
}

/// The games of an event so far, and the file that they go to.
pub(crate) struct Results {
    pub tally: Tally,
    played: GameSet,
    file: Option<JsonLines>,
    /// Goes into the first record that this run writes.
    setup: Option<Setup>,
}

/// What the boards share.
struct SharedSchedule<'a, Fixtures, Observer> {
    fixtures: Fixtures,
    last_begun: Option<u64>,
    results: &'a mut Results,
    observe: Observer,
}

impl Event {
    /// Starts each engine once, and names those without a name. What the user should know goes to `warn`.
    pub fn new(
        mut entrants: Vec<Entrant>,
        openings: Rotation,
        schedule: Schedule,
        venue: Venue,
        warn: impl Fn(String),
    ) -> anyhow::Result<Self> {
        let mut given = HashSet::new();
        for entrant in entrants.iter().filter(|entrant| !entrant.name.is_empty()) {
            ensure!(given.insert(&entrant.name), "two engines are named {:?}", entrant.name);
        }
        let (as_typed, set_up) = (entrants.clone(), openings.set_up_position());
        let engine_files = entrants.iter().map(EngineFiles::of).collect();
        let introductions = (entrants.iter_mut().enumerate())
            .map(|(index, entrant)| venue.introduce(entrant, index, set_up))
            .collect::<anyhow::Result<Vec<_>>>()?;
        let own_names: Vec<_> = introductions.iter().map(|engine| engine.own_name.clone()).collect();
        let names = descriptive_names(&as_typed, &own_names);
        introductions.iter().zip(&names).filter_map(|(engine, name)| engine.warning(name)).for_each(warn);
        entrants.iter_mut().zip(names).for_each(|(entrant, name)| entrant.name = name);
        let plain_names = numbered_names(&as_typed, &own_names);
        Ok(Self { schedule, entrants, plain_names, engine_files, openings, venue })
    }

    /// No games yet, and none to be recorded.
    pub fn fresh_results(&self, sprt: Option<Sprt>) -> Results {
        let tally = Tally::new(self.entrants.iter().map(|entrant| entrant.name.as_str()), sprt);
        Results { tally, played: GameSet::default(), file: None, setup: None }
    }

    /// The games that the file at `path` holds, with more to be added to it.
    pub fn recorded_results(
        &mut self,
        path: &Path,
        inputs: &[&Path],
        existing: Existing,
        sprt: Option<Sprt>,
    ) -> anyhow::Result<Results> {
        let engine_files = self.engine_files.iter().flat_map(EngineFiles::paths);
        let inputs: Vec<_> = inputs.iter().copied().chain(engine_files).collect();
        let file = match JsonLines::open(path, &inputs, existing) {
            Err(error) if error.downcast_ref().is_some_and(OutputError::is_busy) => {
                bail!("cannot write to {}: another match is writing to it", path.display())
            }
            file => file?,
        };
        self.resume(file, existing, sprt).with_context(|| format!("cannot resume from {}", path.display()))
    }

    fn resume(
        &mut self,
        mut file: JsonLines,
        existing: Existing,
        sprt: Option<Sprt>,
    ) -> anyhow::Result<Results> {
        let (id, setup) = (self.id(), self.setup());
        let (mut results, mut earlier) = (self.fresh_results(sprt), None);
        let tail = file.read(|mut record: MatchRecord| {
            earlier = record.setup.take().or(earlier.take());
            let Some(game) = record.game.filter(|_| record.event == id) else {
                let changes = earlier.iter().map(|earlier| setup.changes_since(earlier));
                let changes: String =
                    changes.filter(|text| !text.is_empty()).map(|text| format!(": {text}")).collect();
                bail!("it is from an event with other engines, limits, openings or seed{changes}");
            };
            // Files that begin with no setup have plain names, and an engine must keep its name.
            if earlier.is_none() && results.tally.games() == 0 {
                self.entrants
                    .iter_mut()
                    .zip(&self.plain_names)
                    .for_each(|(entrant, name)| entrant.name.clone_from(name));
                results = self.fresh_results(sprt);
            }
            if results.played.insert(game) {
                results.tally.add(&record);
            }
            Ok(())
        })?;
        earlier.map_or(Ok(()), |earlier| setup.check_against(&earlier, existing))?;
        file.mend(&tail)?;
        Ok(Results { file: Some(file), setup: Some(setup), ..results })
    }

    /// Tells this event's records from others. It is stored, so how it is made must never change.
    /// The number of games, the shard and the concurrency are left out, and may change on resuming.
    fn id(&self) -> String {
        let mut hash = crc32fast::Hasher::new();
        for (entrant, name) in self.entrants.iter().zip(&self.plain_names) {
            let limit = entrant.limit.map(|limit| limit.to_string()).unwrap_or_default();
            let (command, dir) = (entrant.command_line(), entrant.working_dir().display());
            hash.update(
                format!("{name}\n{command}\n{dir}\n{limit}\n{}\n", entrant.init.join("\n")).as_bytes(),
            );
        }
        hash.update(&(self.schedule.pairings().len() as u64).to_le_bytes());
        hash.update(&self.openings.checksum().to_le_bytes());
        format!("{:08x}", hash.finalize())
    }

    fn setup(&self) -> Setup {
        let mut setup = Setup::default();
        for (index, entrant) in self.entrants.iter().enumerate() {
            let label = Setup::label(index);
            setup.note(format!("{label} name"), &self.plain_names[index]);
            setup.note_engine(&label, entrant, self.venue.margin, &self.engine_files[index]);
        }
        setup.note("the number of pairings", self.schedule.pairings().len());
        self.openings.describe(&mut setup);
        setup
    }

    /// Plays the games that `results` lacks, and shows each to `observe`. Once an SPRT has decided, only
    /// the pairs that have begun are completed.
    pub fn run(
        &self,
        results: &mut Results,
        observe: impl FnMut(&MatchRecord, &Tally) + Send,
    ) -> anyhow::Result<()> {
        let (id, played) = (self.id(), std::mem::take(&mut results.played));
        let fixtures = self.schedule.fixtures().filter(|fixture| !played.contains(fixture.game));
        let shared = Mutex::new(SharedSchedule { fixtures, last_begun: played.last(), results, observe });
        // A closure, so that the lock is not held while the game is played.
        let next_fixture = || lock(&shared).next_fixture();
        self.venue.on_every_board(|board| {
            let mut seated = Vec::new();
            while let Some(fixture) = next_fixture() {
                let mut seats = self.take_seats(fixture, board, &mut seated)?;
                let (opening, label) = (self.openings.game(fixture.round), format!("game {}", fixture.game));
                let Some(game) = referee::play(&mut seats, &opening, &label)? else { break };
                let names = fixture.seats.map(|entrant| self.entrants[entrant].name.as_str());
                lock(&shared).finish(MatchRecord::new(&id, fixture, names, game))?;
                seated.extend(fixture.seats.into_iter().zip(seats));
            }
            Ok(())
        })
    }

    /// Engines of the last game that play again keep their seats. The others are ended, so that memory
    /// does not grow with the field.
    fn take_seats<'a>(
        &'a self,
        fixture: Fixture,
        board: usize,
        seated: &mut Vec<(usize, Seat<'a>)>,
    ) -> anyhow::Result<[Seat<'a>; 2]> {
        seated.retain(|(entrant, _)| fixture.seats.contains(entrant));
        let [black, white] =
            fixture.seats.map(|entrant| match seated.iter().position(|(sitting, _)| *sitting == entrant) {
                Some(place) => Ok(seated.swap_remove(place).1),
                None => self.venue.seat(&self.entrants[entrant], entrant, board),
            });
        Ok([black?, white?])
    }
}

impl<Fixtures: Iterator<Item = Fixture>, Observer: FnMut(&MatchRecord, &Tally)>
    SharedSchedule<'_, Fixtures, Observer>
{
    fn next_fixture(&mut self) -> Option<Fixture> {
        let has_begun = |fixture: &Fixture| self.last_begun.is_some_and(|last| fixture.game / 2 <= last / 2);
        let fixture =
            self.fixtures.next().filter(|fixture| !self.results.tally.is_decided() || has_begun(fixture))?;
        self.last_begun = self.last_begun.max(Some(fixture.game));
        Some(fixture)
    }

    fn finish(&mut self, mut record: MatchRecord) -> anyhow::Result<()> {
        if let Some(file) = &mut self.results.file {
            record.setup.clone_from(&self.results.setup);
            file.append(&record)?;
            self.results.setup = None;
        }
        self.results.tally.add(&record);
        (self.observe)(&record, &self.results.tally);
        Ok(())
    }
}
