//! The flags of every command that plays moves.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::cli::options::{EngineArgs, LimitArgs};
use crate::player::{BookSource, Flag, NAMED_OPTIONS, Player, PlayerOptions};

const HEADING: &str = "Play";

#[derive(clap::Args)]
pub(in crate::cli) struct PlayerArgs {
    #[command(flatten)]
    named: NamedFlags,

    /// Open with FILE, a book of flank, Edax or Egaroucid, instead of the built-in book
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    book: Option<PathBuf>,

    /// Search every move instead of opening from a book
    #[arg(long, conflicts_with = "book", help_heading = HEADING)]
    no_book: bool,

    /// Play as if every thread had a core of its own, and count that machine's time instead of the real time
    #[arg(long, conflicts_with = "ponder", help_heading = HEADING)]
    virtual_time: bool,

    #[command(flatten)]
    pub(super) limits: LimitArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

impl PlayerArgs {
    pub(super) fn player(&self) -> anyhow::Result<Player> {
        let book = match &self.book {
            Some(path) => BookSource::File(path.clone()),
            None if self.no_book => BookSource::None,
            None => BookSource::BuiltIn,
        };
        let limits = self.limits.limits().unwrap_or_default();
        let mut options = PlayerOptions::default()
            .engine(self.engine.options_in(self.virtual_time))
            .limits(limits)
            .book(book);
        for (name, value) in &self.named.0 {
            options.set(name, value)?;
        }
        Ok(Player::new(&options)?)
    }
}

/// The names and values given through the flags that [`NAMED_OPTIONS`] describes.
struct NamedFlags(Vec<(String, String)>);

impl clap::Args for NamedFlags {
    fn augment_args(command: Command) -> Command {
        command.args(NAMED_OPTIONS.iter().filter_map(|option| {
            let name = option.name;
            let flag = Arg::new(name).long(name).help_heading(HEADING);
            let checked =
                move |text: &str| PlayerOptions::default().set(name, text).map(|()| text.to_owned());
            match option.flag {
                Flag::Value { placeholder, help } => {
                    Some(flag.value_name(placeholder).help(help).value_parser(checked))
                }
                Flag::Switch { help } => Some(flag.action(ArgAction::SetTrue).help(help)),
                Flag::Elsewhere => None,
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for NamedFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = NAMED_OPTIONS.iter().filter_map(|option| {
            let value = match option.flag {
                Flag::Value { .. } => matches.get_one::<String>(option.name)?.clone(),
                Flag::Switch { .. } => matches.get_flag(option.name).to_string(),
                Flag::Elsewhere => return None,
            };
            Some((option.name.into(), value))
        });
        Ok(Self(given.collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}
