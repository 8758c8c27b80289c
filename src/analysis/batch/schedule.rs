//! Work on a stream of items on all cores, with the results in input order and memory bounded.
//!
//! ```text
//! reader thread --items--> crew --turns--> calling thread, which delivers
//! ```
//!
//! The crew is either a pool of single-threaded engines, for small items, or one engine with every
//! thread, for large ones. Only one crew exists at a time, so each can have the whole table. Whoever
//! takes items also queues a *turn*: a channel on which their results will come. The turns are in
//! input order, however the work finishes.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, bounded, select};

use super::{BatchError, Workload};
use crate::engine::{Cancelled, Engine, EnginePool, Options};
use crate::search::Cancel;
use crate::sys::threads::lock;

/// Items read ahead.
const QUEUE_LENGTH: usize = 1024;
/// How far the crew may run ahead of a turn that is slow to finish.
const MOST_TURNS: usize = 512;
/// Tiny items in one turn, which share the cost of the lock and of a write.
const TINY_ITEMS_A_TURN: usize = 64;
/// When tiny items are done faster than they are read, taking each as it comes would cost three threads
/// a wake-up for every item.
const WAIT_FOR_FULL_TURN: Duration = Duration::from_micros(300);
/// How long the first item waits for a second, to see whether it is one of a batch.
const WAIT_ON_PIPE: Duration = Duration::from_millis(20);
const WAIT_ON_FILE: Duration = Duration::from_secs(60);

/// What is done with each item.
pub(super) trait Work: Sync {
    type Item: Send + 'static;
    type Output: Send;

    fn workload(&self, item: &Self::Item) -> Workload;

    /// The engine has forgotten earlier items, so their order cannot matter.
    fn run(&self, engine: &mut Engine, item: Self::Item, cancel: &Cancel) -> Result<Self::Output, Cancelled>;
}

/// Runs `work` on every item and hands the outputs to `deliver` as soon as their turn comes.
/// `live` says that the items may be slow to arrive. The first error abandons the batch.
pub(super) fn run<W: Work>(
    work: &W,
    mut items: impl Iterator<Item = W::Item> + Send + 'static,
    live: bool,
    options: &Options,
    deliver: impl FnMut(Vec<W::Output>) -> Result<(), BatchError>,
) -> Result<(), BatchError> {
    let (feed, arrivals) = bounded(QUEUE_LENGTH);
    // Never joined: when the batch is abandoned it may be waiting for input that does not come.
    let read = move || drop(items.try_for_each(|item| feed.send(item)));
    thread::Builder::new().name("reader".into()).spawn(read).map_err(BatchError::Thread)?;

    let ((queue, turns), (alive, abandoned)) = (bounded(MOST_TURNS), bounded(0));
    let intake =
        Intake { work, arrivals, abandoned, ahead: VecDeque::new(), is_streaming: false, turns: queue };
    let cancel = &Cancel::new();
    thread::scope(|scope| {
        let wait = if live { WAIT_ON_PIPE } else { WAIT_ON_FILE };
        let crews =
            thread::Builder::new().spawn_scoped(scope, move || run_crews(intake, wait, options, cancel));
        let crews = crews.map_err(BatchError::Thread)?;
        // However delivery ends, the crew must not be left searching or waiting.
        let dismissal = scopeguard::guard(alive, |_alive| cancel.cancel());
        let delivered = turns.into_iter().map_while(|turn| turn.recv().ok()).try_for_each(deliver);
        drop(dismissal);
        delivered.and(crews.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Crew {
    Pool,
    OneEngine,
}

fn run_crews<W: Work>(
    mut intake: Intake<'_, W>,
    wait_for_second: Duration,
    options: &Options,
    cancel: &Cancel,
) -> Result<(), BatchError> {
    // Each engine of a pool needs a megabyte of the table.
    let pool_options = options.clone().threads(options.threads.min(options.hash_mb));
    let has_pool = pool_options.threads > 1;
    if has_pool && intake.fill() && intake.ahead.len() == 1 {
        let second = intake.arrivals.recv_timeout(wait_for_second);
        second.into_iter().for_each(|item| intake.push(item));
    }
    let (work, intake) = (intake.work, Mutex::new(intake));
    let work_as = |crew: Crew, engine: &mut Engine| loop {
        let Some((items, turn)) = lock(&intake).take(crew, has_pool) else { break };
        let outputs = items.into_iter().map(|item| {
            engine.clear();
            work.run(engine, item, cancel)
        });
        // Either fails only once the batch has been abandoned.
        if !outputs.collect::<Result<_, _>>().is_ok_and(|outputs| turn.send(outputs).is_ok()) {
            break;
        }
    };
    while !cancel.is_cancelled() && lock(&intake).fill() {
        let crew = lock(&intake).crew_wanted(has_pool);
        match crew {
            Crew::Pool => drop(EnginePool::new(&pool_options)?.broadcast(|engine| work_as(crew, engine))),
            Crew::OneEngine => work_as(crew, &mut Engine::new(options)?),
        }
    }
    Ok(())
}

/// Where the crew takes its items from.
struct Intake<'a, W: Work> {
    work: &'a W,
    arrivals: Receiver<W::Item>,
    /// Nothing is sent on it; it closes when the batch is abandoned.
    abandoned: Receiver<()>,
    /// The next few items, which decide what crew is wanted.
    ahead: VecDeque<(Workload, W::Item)>,
    /// Whether the last turn had several items. A program that asks one question at a time never waits.
    is_streaming: bool,
    turns: Sender<Receiver<Vec<W::Output>>>,
}

/// Items to work on, and where their outputs go.
type Turn<W> = (Vec<<W as Work>::Item>, Sender<Vec<<W as Work>::Output>>);

impl<W: Work> Intake<'_, W> {
    fn push(&mut self, item: W::Item) {
        self.ahead.push_back((self.work.workload(&item), item));
    }

    /// Waits until there is an item ahead. False if there never will be.
    fn fill(&mut self) -> bool {
        if self.is_streaming && self.ahead.is_empty() && self.arrivals.len() < TINY_ITEMS_A_TURN {
            thread::sleep(WAIT_FOR_FULL_TURN);
        }
        if self.ahead.is_empty() {
            let first = select! {
                recv(self.arrivals) -> item => item.ok(),
                recv(self.abandoned) -> _ => None,
            };
            first.into_iter().for_each(|item| self.push(item));
        }
        while self.ahead.len() < TINY_ITEMS_A_TURN
            && let Ok(item) = self.arrivals.try_recv()
        {
            self.push(item);
        }
        !self.ahead.is_empty()
    }

    /// A pool pays only if there are at least two small items in a row.
    fn crew_wanted(&self, has_pool: bool) -> Crew {
        let small = self.ahead.iter().take(2).filter(|(workload, _)| *workload < Workload::Large);
        if has_pool && small.count() == 2 { Crew::Pool } else { Crew::OneEngine }
    }

    /// The next turn, unless it is for the other kind of crew.
    fn take(&mut self, crew: Crew, has_pool: bool) -> Option<Turn<W>> {
        let suits = self.fill()
            && match crew {
                Crew::Pool => self.ahead[0].0 < Workload::Large,
                Crew::OneEngine => self.crew_wanted(has_pool) == Crew::OneEngine,
            };
        if !suits {
            return None;
        }
        let (outputs, turn) = bounded(1);
        self.turns.send(turn).ok()?;
        let tiny = self.ahead.iter().take_while(|(workload, _)| *workload == Workload::Tiny).count();
        self.is_streaming = tiny > 1;
        Some((self.ahead.drain(..tiny.max(1)).map(|(_, item)| item).collect(), outputs))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns each item with the threads and table of the engine that it was given.
    struct Echo;

    impl Work for Echo {
        type Item = (usize, Workload);
        type Output = (usize, Workload, usize, usize);

        fn workload(&self, item: &Self::Item) -> Workload {
            item.1
        }

        fn run(
            &self,
            engine: &mut Engine,
            (number, workload): Self::Item,
            _: &Cancel,
        ) -> Result<Self::Output, Cancelled> {
            let options = engine.options();
            Ok((number, workload, options.threads, options.hash_mb))
        }
    }

    fn echo(workloads: Vec<Workload>) -> Vec<(usize, Workload, usize, usize)> {
        let mut all = Vec::new();
        let collect = |outputs| {
            all.extend(outputs);
            Ok(())
        };
        run(
            &Echo,
            workloads.into_iter().enumerate(),
            false,
            &Options::default().threads(3).hash_mb(12),
            collect,
        )
        .unwrap();
        all
    }

    #[test]
    fn mixed_items_keep_their_order_and_large_ones_get_every_thread() {
        let mut rng = fastrand::Rng::with_seed(1);
        let workload = |_| match rng.u32(..500) {
            0 => Workload::Large,
            1..50 => Workload::Small,
            _ => Workload::Tiny,
        };
        let outputs = echo((0..10_000).map(workload).collect());
        assert!(outputs.iter().map(|output| output.0).eq(0..10_000));
        assert!(outputs.iter().all(|&(_, workload, threads, _)| workload < Workload::Large || threads == 3));
        assert!(outputs.iter().all(|&(.., threads, hash_mb)| hash_mb == 4 * threads));
    }

    #[test]
    fn small_items_are_spread_unless_alone() {
        assert!(echo(vec![Workload::Small; 5]).iter().all(|output| output.2 == 1));
        assert_eq!(echo(vec![Workload::Small])[0].2, 3);
    }

    #[test]
    fn a_failed_delivery_ends_an_endless_batch() {
        let items = std::iter::repeat((0, Workload::Tiny));
        let refuse = |_| Err(std::io::Error::other("disk full").into());
        let error = run(&Echo, items, false, &Options::default().threads(2), refuse).unwrap_err();
        assert_eq!(error.to_string(), "disk full");
    }
}
