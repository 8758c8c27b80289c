//! The commands that judge a position without playing.

use std::num::NonZero;
use std::time::Duration;

use itertools::Itertools;

use super::request::{Refusal, Request, is_interrupt, not_a, seconds};
use super::{Answer, Session, done};
use crate::protocol::inbox::Message;
use crate::search::{Cancel, Certainty, Limits, Line, Report};

impl Session {
    /// Streams its answer: the best lines after each depth.
    pub(super) fn analyze(&mut self, request: &Request) -> Answer {
        let (limits, lines) = parse_analysis(request)?;
        let is_open_ended = limits == Limits::default();
        // Even with a limit, the answer should keep coming and may be interrupted.
        let limits = limits.open_ended().lines(lines);
        let search = |cancel: &Cancel| {
            self.outbox.stream(format_args!("={} ", request.id), cancel);
            self.player.analyse(&self.history.position(), &limits, cancel, |report| {
                let info = |(line, rank)| format!("info rank {rank} {}", fields(line, report));
                self.outbox.stream(report.lines.iter().zip(1..).map(info).join("\n"), cancel);
            });
        };
        if is_open_ended {
            self.inbox.until(ends_open_analysis, search);
        } else {
            self.inbox.watching(is_interrupt, search);
        }
        self.answer_begun = true;
        done()
    }

    pub(super) fn solve(&mut self, request: &Request) -> Answer {
        let limits = match request.words()[..] {
            [] => Limits::default(),
            ["wld"] => Limits::default().outcome_only(),
            _ => return Err(request.usage("[wld]")),
        };
        let position = self.history.position();
        let report = self
            .inbox
            .watching(is_interrupt, |cancel| self.player.analyse(&position, &limits, cancel, |_| {}));
        if report.best().certainty < Certainty::Outcome {
            return Err("interrupted".into());
        }
        Ok(fields(report.best(), &report))
    }

    /// What lay behind the last `genmove` or `reg_genmove`.
    pub(super) fn last_search(&mut self) -> Answer {
        let (decision, time) = self.last_search.as_ref().ok_or("no move has been chosen yet")?;
        Ok(match &decision.line {
            Some(line) if decision.from_book => format!(
                "move {} score {} confidence book nodes 0 time {:.3}",
                decision.played,
                line.score,
                time.as_secs_f64()
            ),
            Some(line) => describe(line, decision.nodes, *time),
            None => format!("move {} nodes 0 time {:.3}", decision.played, time.as_secs_f64()),
        })
    }

    pub(super) fn eval(&mut self) -> Answer {
        Ok(self.player.evaluate(&self.history.position()).to_string())
    }
}

/// Any command does, and so does the end of input, but not a blank line or an ordinary comment.
fn ends_open_analysis(message: Option<&Message>) -> bool {
    is_interrupt(message) || message.is_none_or(|line| Request::parse(line).is_some())
}

/// The limits and the number of lines.
fn parse_analysis(request: &Request) -> Result<(Limits, usize), Refusal> {
    let words = request.words();
    let (count, pairs) = words.split_at(words.len() % 2);
    let lines = match count {
        [] => 1,
        ["all"] => usize::MAX,
        [count, ..] => positive(count)? as usize,
    };
    let mut limits = Limits::default();
    for pair in pairs.chunks(2) {
        limits = match *pair {
            ["depth", depth] => limits.depth(positive(depth)?.try_into().unwrap_or(u32::MAX)),
            ["nodes", nodes] => limits.nodes(positive(nodes)?),
            ["time", time] => limits.time(seconds(time)?),
            _ => return Err(request.usage("[N|all] [depth N] [nodes N] [time SECONDS]")),
        };
    }
    Ok((limits, lines))
}

fn positive(word: &str) -> Result<u64, Refusal> {
    word.parse().map(NonZero::get).map_err(|_| not_a("number from 1 up", word))
}

fn fields(line: &Line, report: &Report) -> String {
    describe(line, report.nodes, report.elapsed)
}

fn confidence(line: &Line) -> String {
    match line.certainty {
        Certainty::Selective(percent) => format!("{percent}%"),
        Certainty::Outcome => "wld".into(),
        Certainty::Exact => "exact".into(),
        _ => "estimate".into(),
    }
}

fn describe(line: &Line, nodes: u64, time: Duration) -> String {
    let text = format!(
        "move {} score {} depth {} confidence {} nodes {nodes} time {:.3} pv {}",
        line.moves.first().map_or("none".into(), ToString::to_string),
        line.score,
        line.depth,
        confidence(line),
        time.as_secs_f64(),
        line.moves.iter().join(" "),
    );
    text.trim_end().into()
}
