//! A review in words, as a table and as an annotated game.

use std::fmt;

use itertools::Itertools;

use super::columns::Column::{Left, Right};
use super::columns::{Columns, signed, yes_or_no};
use crate::analysis::{Discs, Ply, Review, SideSummary, Verdict, counted};
use crate::board::{Color, Game, Move};
use crate::formats::{GameRecord, GameResult, Note, write_sgf_with_variations};
use crate::sys::text::printable;

const PLIES: Columns<9> = Columns([
    Right("#", 3),
    Left("side", 5),
    Left("move", 4),
    Right("score", 6),
    Left("best", 4),
    Right("score", 6),
    Right("loss", 6),
    Left("exact", 5),
    Left("", 0),
]);

/// A player's name, or the colour if the record has none.
pub(crate) fn player(record: &GameRecord, side: Color) -> String {
    printable(if record.name(side).is_empty() { side.title() } else { record.name(side) })
}

/// The result, event, site and date, as far as the record has them.
pub(crate) fn circumstances(record: &GameRecord) -> Vec<String> {
    let result = match (record.result(), record.ending) {
        (None, _) => "unfinished".into(),
        (Some(result), ending) => match (result.winner().map(Color::title), result, ending) {
            (None, ..) => "drawn".into(),
            (Some(winner), _, Some(ending)) => format!("{winner} won ({})", ending.name()),
            (Some(winner), GameResult::Margin(margin), None) => format!("{winner} won by {}", margin.abs()),
            (Some(winner), GameResult::Winner(_), None) => format!("{winner} won"),
        },
    };
    [&result, &record.event, &record.site, &record.date]
        .into_iter()
        .filter(|text| !text.is_empty())
        .map(|text| printable(text))
        .collect()
}

impl Ply {
    /// The judgement in a sentence or two.
    pub fn comment(&self) -> String {
        let (best, loss) = (self.best(), counted(self.loss(), "disc"));
        let judgement = match self.verdict {
            Verdict::Imposed => return "Part of the imposed opening.".into(),
            Verdict::Forced => return "The only legal move.".into(),
            Verdict::Best => return "The best move.".into(),
            Verdict::Good => "Close to the best",
            Verdict::Inaccuracy => "An inaccuracy",
            Verdict::Mistake => "A mistake",
            Verdict::Blunder => "A blunder",
        };
        let reason = self.reason.as_ref().map(|reason| format!(" {reason}.")).unwrap_or_default();
        let meaning = self.meaning().filter(|_| self.verdict.is_error() || self.changed_result());
        let meaning = meaning.map(|meaning| format!(" {meaning}")).unwrap_or_default();
        format!("{judgement}: it loses {loss}, and {} scores {:+}.{meaning}{reason}", best.played, best.score)
    }

    /// What the loss did to the result and to the winning chances, in a sentence.
    fn meaning(&self) -> Option<String> {
        let (side, [before, after]) =
            (self.side().title(), [self.best_chances(), self.chances()].map(f64::round));
        let chances = format!("{side}'s winning chances fall from {before}% to {after}%");
        match self.change_of_result() {
            Some(change) if before > after => Some(format!("It turns {change}, and {chances}.")),
            Some(change) => Some(format!("It turns {change}.")),
            None => (before > after).then(|| format!("{chances}.")),
        }
    }

    /// The punishing line and the better one, each in a sentence. A game's last move has no punishment.
    fn lines_in_words(&self) -> Vec<String> {
        [("It is punished by", &self.punishment), ("The better line is", &self.best_line)]
            .into_iter()
            .filter(|(_, line)| !line.is_empty())
            .map(|(words, line)| format!("{words} {}.", line.iter().join(" ")))
            .collect()
    }
}

impl Review {
    /// How one side played, in words.
    pub(crate) fn describe(&self, side: Color) -> String {
        let SideSummary { loss, accuracy, mistakes, blunders } = self.summary(side);
        let Some(accuracy) = accuracy else { return "had no choice to make".into() };
        let [loss, blunders, mistakes] =
            [counted(loss, "disc"), counted(blunders, "blunder"), counted(mistakes, "mistake")];
        format!("lost {loss}, accuracy {accuracy:.0}%, {blunders}, {mistakes}")
    }

    /// Where the game was decided, in a sentence.
    pub fn conclusion(&self) -> String {
        let Some(loser) = self.loser().map(Color::title) else {
            return match (self.last.is_over(), self.last_score) {
                (true, _) => "The game was drawn.",
                (_, Discs::ZERO) => "The last position is even.",
                _ => "The last position is about even.",
            }
            .into();
        };
        let fate = if self.last.is_over() { "lost the game" } else { "fell behind" };
        match self.losing_ply.map(|index| &self.plies[index]) {
            None if self.last_fall().is_some() => format!("{loser} {fate} little by little."),
            None => format!("{loser} was behind at every choice."),
            Some(ply) => format!(
                "{loser} {fate} at move {}: {} scores {:+} where {} scores {:+}.",
                ply.number.unwrap_or_default(),
                ply.played.played,
                ply.played.score,
                ply.best().played,
                ply.best().score,
            ),
        }
    }

    /// Where the game left the book, in a sentence.
    pub(crate) fn book_exit(&self) -> Option<String> {
        let ply = &self.plies[self.left_book?];
        let how = match self.book_move {
            Some(best) => format!("with {}'s {} instead of {best}", ply.side().title(), ply.played.played),
            None => "where the book ends".into(),
        };
        Some(format!("The game left the book at move {}, {how}.", ply.number?))
    }

    fn findings(&self) -> Vec<String> {
        let sides = [Color::Black, Color::White].map(|side| match self.record.name(side) {
            "" => format!("{} {}.", side.title(), self.describe(side)),
            name => format!("{} ({}) {}.", side.title(), printable(name), self.describe(side)),
        });
        let opening = self.opening.map(|name| format!("Opening: {name}."));
        opening.into_iter().chain(self.book_exit()).chain(sides).chain([self.conclusion()]).collect()
    }

    fn listed_plies(&self) -> impl Iterator<Item = (usize, &Ply)> {
        self.listed().into_iter().map(|index| (index, &self.plies[index]))
    }

    /// The game with a score and a comment on each move, to be written in any format. The record's own
    /// comments and variations stay.
    pub fn annotated(&self) -> GameRecord {
        let note = |(index, ply): (usize, &Ply)| {
            let lines = if self.is_listed(index) { ply.lines_in_words() } else { Vec::new() };
            let sentences = [format!("{:+}.", ply.played.score), ply.comment()];
            let note = self.record.notes.get(index).cloned().unwrap_or_default();
            let comment = added_to(&note.comment, sentences.into_iter().chain(lines).join(" "));
            Note { eval: Some(ply.played.score.to_f64()), comment, ..note }
        };
        GameRecord {
            notes: self.plies.iter().enumerate().map(note).collect(),
            comment: added_to(&self.record.comment, self.findings().join(" ")),
            ..self.record.clone()
        }
    }

    /// The [annotated](Self::annotated) game as SGF, in which each listed move has its better line and
    /// its punishment as variations.
    pub fn sgf(&self) -> String {
        let game = &self.record.game;
        let branch = |length: usize, line: &[Move]| {
            let mut branch = Game::from_position(game.start());
            game.moves()[..length].iter().chain(line).try_for_each(|&played| branch.play(played)).ok()?;
            // A line that goes on from the game's last move would be read as more of the game.
            (!branch.moves().starts_with(game.moves())).then(|| GameRecord::from(branch))
        };
        let lines = self
            .listed_plies()
            .flat_map(|(at, ply)| [branch(at, &ply.best_line), branch(at + 1, &ply.punishment)]);
        write_sgf_with_variations(&self.annotated(), &lines.flatten().collect::<Vec<_>>())
    }
}

/// A record's own `comment`, and below it the review's, unless an earlier review left that there.
fn added_to(comment: &str, review: String) -> String {
    match comment {
        "" => review,
        _ if comment.contains(&review) => comment.into(),
        _ => format!("{comment}\n{review}"),
    }
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [black, white] = [Color::Black, Color::White].map(|side| player(&self.record, side));
        writeln!(f, "{black} vs {white}, {}", circumstances(&self.record).join(", "))?;
        f.write_str(&PLIES.header())?;
        self.plies.iter().try_for_each(|ply| f.write_str(&row(ply)))?;
        for (_, ply) in self.listed_plies() {
            let (number, side) = (ply.number.unwrap_or_default(), ply.side().title());
            writeln!(
                f,
                "Move {number}: {side}'s {} loses {}.",
                ply.played.played,
                counted(ply.loss(), "disc")
            )?;
            for sentence in ply.meaning().into_iter().chain(ply.lines_in_words()) {
                writeln!(f, "  {sentence}")?;
            }
        }
        self.findings().iter().try_for_each(|finding| writeln!(f, "{finding}"))
    }
}

fn row(ply: &Ply) -> String {
    let note = match (&ply.reason, ply.verdict) {
        (Some(reason), verdict) => format!("{}: {reason}", verdict.name()),
        (None, Verdict::Best | Verdict::Good | Verdict::Inaccuracy) => String::new(),
        (None, verdict) => verdict.name().into(),
    };
    PLIES.row([
        &ply.number.iter().join(""),
        &ply.side(),
        &ply.played.played,
        &signed(ply.played.score),
        &ply.best().played,
        &signed(ply.best().score),
        &ply.loss(),
        &yes_or_no(ply.is_exact()),
        &note,
    ])
}
