//! The flags that say what a command reads: files, standard input, and games typed as arguments.

use std::ffi::OsString;

use clap::builder::{OsStringValueParser, TypedValueParser};

use crate::analysis::batch::{Empties, Selection};
use crate::cli::BadUsage;
use crate::cli::study::ReadArgs;
use crate::formats::Source;
use crate::sys::shard::Shard;
use crate::sys::streams;

#[derive(clap::Args)]
pub(super) struct InputArgs {
    /// A file in any format, `-` for standard input (the default), moves, a board or an opening's name
    // A board may begin with a hyphen. In a list, allowing that would swallow the flags after it.
    #[arg(value_name = "INPUT", allow_hyphen_values = true, value_parser = OsStringValueParser::new().try_map(no_flag))]
    first: Option<OsString>,

    /// More of the same
    #[arg(value_name = "INPUT")]
    more: Vec<OsString>,

    #[command(flatten)]
    reading: ReadArgs,

    /// Take every Nth record, starting with record I (from 1 to N)
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl InputArgs {
    fn sources(&self) -> Vec<Source> {
        let sources = Source::from_arguments(self.first.iter().chain(&self.more));
        if sources.is_empty() { vec![Source::Stdin] } else { sources }
    }

    /// Every game of this shard, whole.
    pub fn selection(&self) -> Selection {
        Selection {
            sources: self.sources(),
            reading: self.reading.options(),
            shard: self.shard,
            ..Selection::default()
        }
    }

    /// The games or positions for `command` to search. A review is of a whole game, with its captions.
    pub fn requests(&self, command: &str, is_json: bool) -> Selection {
        let selection = self.selection();
        // A script that reads both streams from one pipe gets the message as its line.
        let answers_faults =
            is_json && !streams::are_merged() && selection.is_live() && selection.sources.len() == 1;
        Selection { is_searched: true, asks: command != "review", answers_faults, ..selection }
    }
}

fn no_flag(argument: OsString) -> Result<OsString, BadUsage> {
    let is_board = |text: &str| text.bytes().filter(|byte| b"-XO*xo".contains(byte)).count() >= 16;
    let is_flag = |text: &str| text.starts_with('-') && text != "-" && !is_board(text);
    match argument.to_str() {
        Some(text) if is_flag(text) => Err(BadUsage("there is no such flag".into())),
        _ => Ok(argument),
    }
}

/// The flags of the commands that work on positions, which they take from games.
#[derive(clap::Args)]
pub(super) struct PositionArgs {
    /// Take from each game the position with N empty squares, or those in a range such as 20-40,
    /// rather than its last
    #[arg(long, value_name = "N")]
    empties: Option<Empties>,

    /// Take every position of each game
    #[arg(long, conflicts_with = "empties")]
    all_positions: bool,
}

impl PositionArgs {
    pub fn empties(&self) -> Option<Empties> {
        self.empties.or(self.all_positions.then_some(Empties::ALL))
    }
}
