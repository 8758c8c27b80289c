//! What matches and tuning runs share: boards that are played on at once, their rules and their logs.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::Context;

use super::entrant::Entrant;
use super::process::Log;
use super::seat::Seat;
use crate::sys::shard::Shard;

pub(crate) struct Venue {
    /// The number of games at a time.
    pub boards: usize,
    /// How far below zero a clock may run, unless the engine has a margin of its own.
    pub margin: Duration,
    /// The wait for any answer that no clock covers.
    pub hang_limit: Duration,
    pub log_dir: Option<PathBuf>,
    /// Keeps the logs of shards that share a folder apart.
    pub shard: Shard,
    /// Once set, games in progress are dropped and no more begin.
    pub interrupted: &'static AtomicBool,
}

impl Venue {
    /// Calls `work` with the number of each board, on a thread each. The first error stops them all.
    pub(super) fn on_every_board(
        &self,
        work: impl Fn(usize) -> anyhow::Result<()> + Sync,
    ) -> anyhow::Result<()> {
        let first_error = OnceLock::new();
        let fail = |error: anyhow::Error| {
            first_error.get_or_init(|| error);
            self.interrupted.store(true, Ordering::Relaxed);
        };
        thread::scope(|scope| {
            for board in 0..self.boards {
                let work = &work;
                let started =
                    thread::Builder::new().spawn_scoped(scope, move || work(board).unwrap_or_else(fail));
                if let Err(error) = started {
                    fail(anyhow::Error::new(error).context("cannot start a thread for another game"));
                }
            }
        });
        first_error.into_inner().map_or(Ok(()), Err)
    }

    /// `index` is the entrant's place in the list of engines.
    pub(super) fn seat<'a>(
        &'a self,
        entrant: &'a Entrant,
        index: usize,
        board: usize,
    ) -> anyhow::Result<Seat<'a>> {
        let Some(dir) = &self.log_dir else { return Ok(Seat::new(entrant, self, Log::default())) };
        let shard =
            if self.shard == Shard::WHOLE { String::new() } else { format!("shard{}-", self.shard.number) };
        let path = dir.join(format!("{shard}engine{}-board{}.log", index + 1, board + 1));
        std::fs::create_dir_all(dir).with_context(|| format!("cannot make the folder {}", dir.display()))?;
        Ok(Seat::new(entrant, self, Log::append_to(&path)?))
    }
}
