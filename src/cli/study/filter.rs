//! The flags that choose among games, which `games`, `review` and `convert` share.

use std::ops::RangeInclusive;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::board::{Color, Game};
use crate::database::{Filter, Words, parse_years};
use crate::formats::parse_game;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Filters")]
pub(in crate::cli) struct FilterArgs {
    /// Only games of this player: whole words of the name, in any order, whatever their case and accents
    #[arg(long, value_name = "NAME", value_parser = words)]
    player: Option<Words>,

    /// Only games in which the player had this side
    #[arg(long, alias = "colour", requires = "player", ignore_case = true, value_parser = parse_color())]
    color: Option<Color>,

    /// Only games that reached the position after MOVES, in any orientation or order; or an opening's name
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true, value_parser = opening)]
    after: Option<Game>,

    /// Only games of this event: whole words of its name
    #[arg(long, value_name = "NAME", value_parser = words)]
    event: Option<Words>,

    /// Only games of this year, or of years such as 2015-2020
    #[arg(long, value_name = "YEAR", value_parser = parse_years)]
    year: Option<RangeInclusive<u16>>,
}

impl FilterArgs {
    pub fn filter(&self) -> Filter {
        Filter {
            player: self.player.clone(),
            color: self.color,
            after: self.after.as_ref().map(Game::position),
            event: self.event.clone(),
            years: self.year.clone(),
        }
    }

    /// The moves of `--after`, or none.
    pub(super) fn opening(&self) -> Game {
        self.after.clone().unwrap_or_default()
    }
}

fn words(text: &str) -> Result<Words, &'static str> {
    Words::new(text).ok_or("expected a name")
}

pub(in crate::cli) fn parse_color() -> impl TypedValueParser<Value = Color> {
    let names = PossibleValuesParser::new(["black", "white"]);
    names.map(|name| if name.eq_ignore_ascii_case("black") { Color::Black } else { Color::White })
}

fn opening(text: &str) -> Result<Game, String> {
    if text.trim().is_empty() {
        return Ok(Game::new());
    }
    Ok(parse_game(text).map_err(|error| error.to_string())?.game)
}
