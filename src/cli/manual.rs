//! The list of commands in `--help`, `flank completions` and `flank man`, all made from the definitions of the flags.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::CommandFactory;
use clap_mangen::Man;

use super::{Cli, Exit, Outcome};
use crate::kinds;
use crate::sys::output::Output;

/// The commands by who uses them.
pub(super) const GROUPS: [(&str, &[&str]); 6] = [
    ("For players", &["board", "play", "review", "explain", "games", "book"]),
    ("For analysis and scripts", &["analyze", "solve", "convert", "split", "merge"]),
    ("For GUIs and match runners", &["gtp", "nboard", "xboard", "cassio", "edax"]),
    ("For engine authors", &["match", "tune", "openings"]),
    ("For those who work on flank", &["bench", "perft", "train"]),
    ("For your shell", &["completions", "man"]),
];

/// `flank` with its commands listed under [`GROUPS`]. clap has no headings for commands, so its own list is hidden.
pub(super) fn with_groups(flank: clap::Command) -> clap::Command {
    let (heading, literal) = (flank.get_styles().get_header(), flank.get_styles().get_literal());
    let group = |&(title, names): &(&str, &[&str])| {
        let rows = names.iter().filter_map(|name| {
            let about = flank.find_subcommand(name)?.get_about()?;
            Some(format!("  {literal}{name:11}{literal:#}  {about}\n"))
        });
        format!("{heading}{title}:{heading:#}\n{}\n", rows.collect::<String>())
    };
    let groups: String = GROUPS.iter().map(group).collect();
    let template =
        format!("{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{groups}{{all-args}}{{after-help}}");
    flank
        .mut_subcommands(|command| command.hide(true))
        .override_usage("flank [COMMAND] [OPTIONS]")
        .help_template(template)
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(flank completions bash)")]
pub(super) struct CompletionsArgs {
    /// The shell that will read it
    shell: clap_complete::Shell,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  flank man | man -l -\n  flank man --out ~/.local/share/man/man1")]
pub(super) struct ManArgs {
    /// Write flank.1 and a page for each command into DIR
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(super) fn completions(args: &CompletionsArgs) -> Outcome {
    // Through memory, because the generator panics if its output is closed.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "flank", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Exit::Success)
}

pub(super) fn man(args: &ManArgs) -> Outcome {
    // Pages are installed on other machines, so they do not name this one's kernels.
    let mut flank = Cli::command().version(env!("CARGO_PKG_VERSION")).disable_help_subcommand(true);
    flank.build();
    match &args.out {
        None => Man::new(flank).render(&mut io::stdout())?,
        Some(folder) => std::fs::create_dir_all(folder)
            .and_then(|()| write_pages(&flank, folder))
            .with_context(|| format!("cannot write man pages to {}", folder.display()))?,
    }
    Ok(Exit::Success)
}

fn write_pages(command: &clap::Command, folder: &Path) -> io::Result<()> {
    let page = Man::new(command.clone());
    Output::replacing(&folder.join(page.get_filename()), kinds::MAN_PAGE, &[])?
        .replace(|file| page.render(file))?;
    command.get_subcommands().try_for_each(|command| write_pages(command, folder))
}
