//! `flank._native`: the part of the Python package that is written in Rust.
//!
//! `Position`, `Game`, `Note`, `Book` and `read` are public as they stand, so their doc comments are docstrings.
//! The Python files in `flank/` wrap the rest: they check shapes, allocate the arrays and type the results.

mod arrays;
mod book;
mod engines;
mod fork;
mod game;
mod interrupt;
mod limits;
mod note;
mod position;
mod reader;
mod searcher;
mod self_play;

use std::ffi::OsString;
use std::fmt::Display;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// Runs the `flank` command and ends the process.
#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<OsString>) {
    // Unlike Python's exit, Rust's flushes the buffer that the command has written to.
    py.detach(|| std::process::exit(flank::run_with_arguments(arguments).into()))
}

/// The measured rating of each level, weakest first.
#[pyfunction]
fn level_ratings() -> Vec<f64> {
    flank::Level::all().map(flank::Level::elo).collect()
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::arrays::{
        check_boards, final_scores, is_over, legal_bitboards, random_moves, step, transform,
    };
    #[pymodule_export]
    use super::{
        book::Book,
        fork::prepare_for_fork,
        game::Game,
        level_ratings,
        limits::Limits,
        note::Note,
        position::{Position, balanced_openings},
        reader::{Reader, read},
        run_command,
        searcher::Searcher,
        self_play::self_play_columns,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const PASS: u8 = super::arrays::PASS;
    #[pymodule_export]
    const RATED_NODES: u64 = flank::Level::RATED_NODES;
}
