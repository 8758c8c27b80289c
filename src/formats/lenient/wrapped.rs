//! Telling one game written over several lines from a list with one game on each.
//!
//! The rules settle nearly every case, since a line is seldom legal both as more moves and as a game of
//! its own. When it is, the lines after it decide; if they do not, the text is refused as ambiguous,
//! unless it is a list of transcripts as flank writes one.

use super::line::Kind;
use super::queue::Queue;
use crate::board::Game;
use crate::formats::error::{Fault, Parsed};
use crate::formats::moves::MoveText;
use crate::formats::options::InputFormat;
use crate::formats::record::GameRecord;

/// This many legal moves from the standard start are a new game, and no slip of the pen in the old one.
const MOVES_OF_NEW_GAME: usize = 4;

/// What is known of how a text lays out its games.
#[derive(Default)]
pub(super) struct Layout {
    /// The last game was on one line, and the line right under it is the next.
    is_list: bool,
    /// Some game so far has run over several lines.
    has_joined: bool,
}

/// A line of moves in the queue.
#[derive(Clone, Copy)]
struct Next {
    index: usize,
    after_blank: bool,
}

impl Next {
    /// The first from `index` on, past rules and move numbers on lines of their own.
    fn find(queue: &mut Queue, mut index: usize) -> Option<Self> {
        let mut after_blank = false;
        loop {
            let line = queue.peek(index)?;
            after_blank |= line.after_blank;
            match line.kind {
                Kind::Moves(_) => return Some(Self { index, after_blank }),
                Kind::Rule => after_blank |= line.text.len() > 2,
                Kind::Aside => {}
                _ => return None,
            }
            index += 1;
        }
    }

    fn moves(self, queue: &Queue) -> &MoveText {
        queue.lines[self.index].moves().expect("it was found as a line of moves")
    }

    fn after(self, queue: &mut Queue) -> Option<Self> {
        Self::find(queue, self.index + 1).filter(|next| may_lead_to(self.moves(queue), next.moves(queue)))
    }

    /// Whether this line and those under it are the start of a game.
    fn starts_game(self, queue: &mut Queue) -> bool {
        let (mut game, mut line) = (Game::new(), Some(self));
        while let Some(next) = line.filter(|next| next.moves(queue).play_on(&mut game).is_ok())
            && game.moves().len() < MOVES_OF_NEW_GAME
        {
            line = next.after(queue);
        }
        game.moves().len() >= MOVES_OF_NEW_GAME
    }
}

/// Whether a line written like `next` could continue `above`.
fn may_lead_to(above: &MoveText, next: &MoveText) -> bool {
    let numbers = above.number.zip(next.number);
    let is_renumbered = numbers.is_some_and(|(above, next)| next < above && next <= 1);
    // A score sheet may name the player beside each move.
    let is_named_move = above.has_label && numbers.is_some() && (above.count, next.count) == (1, 1);
    !is_renumbered && (!next.has_label || is_named_move)
}

/// Whether the number of `next` is the one that its first move would have, or its first pair.
fn counts_on(above: &MoveText, next: &MoveText) -> bool {
    let step = above.number.zip(next.number).and_then(|(above, next)| next.checked_sub(above));
    step.is_some_and(|step| [above.count, above.count / 2].contains(&(step as usize)) && step > 0)
}

impl Layout {
    /// Plays `first`, which is empty after a board, and the lines that continue it.
    pub fn join(&mut self, queue: &mut Queue, record: &mut GameRecord, first: &MoveText) -> Parsed<()> {
        let always_joins = queue.input.options.format == Some(InputFormat::Moves);
        let (mut outcome, mut above, mut joined) = (first.add_to(record), first, None);
        // Once lines have been joined: whether there was a blank line between the last two.
        let mut spacing: Option<bool> = None;
        while let Some(next) = Next::find(queue, 0).filter(|next| may_lead_to(above, next.moves(queue))) {
            let (moves, is_wrapped) = (next.moves(queue), spacing.is_some());
            if record.game.position().is_over()
                && moves.first().is_none_or(|played| played.square().is_some())
            {
                break;
            }
            let mut longer = record.game.clone();
            let fits = outcome.is_ok() && moves.play_on(&mut longer).is_ok();
            let is_set_off = next.after_blank && spacing != Some(true);
            // In `f4 was better`, the square is not played.
            let is_numbered = above.number.and(moves.number).is_some();
            let is_remark =
                moves.has_suffix && !above.has_suffix && !is_numbered && !longer.position().is_over();
            // A line that does not fit is a slip if the game is plainly wrapped. Two moves may fit by chance.
            let is_pair = (1..=2).contains(&above.count) && !above.has_run && !self.is_list;
            let is_more =
                is_pair || counts_on(above, moves) || longer.moves().len() > record.game.moves().len() + 2;
            let joins = match fits {
                _ if always_joins => !next.after_blank,
                _ if is_remark => false,
                true if !moves.is_game() => true,
                true if is_wrapped => !is_set_off,
                true => self.settle(queue, next, longer, above, record)?,
                false if is_set_off || (moves.has_run && moves.count > above.count && moves.is_game()) => {
                    false
                }
                false => (is_wrapped || (is_more && !moves.opens())) && !next.starts_game(queue),
            };
            if !joins {
                break;
            }
            for line in queue.lines.drain(..=next.index) {
                match line.kind {
                    Kind::Moves(moves) => above = joined.insert(moves),
                    // A comment or a variation may have a line to itself.
                    _ => MoveText::scan(&line.text).iter().for_each(|aside| _ = aside.add_to(record)),
                }
            }
            outcome = outcome.and_then(|()| above.add_to(record));
            (spacing, self.has_joined) = (Some(next.after_blank), true);
        }
        self.is_list = spacing.is_none() && queue.touching(0).is_some_and(|line| line.moves().is_some());
        outcome
    }

    /// Whether `second`, which is legal both ways, continues `first`. `game` is the game with it.
    fn settle(
        &self,
        queue: &mut Queue,
        second: Next,
        mut game: Game,
        first: &MoveText,
        record: &mut GameRecord,
    ) -> Parsed<bool> {
        let (mut last, mut is_refuted) = (second, false);
        while !is_refuted
            && let Some(next) = last.after(queue).filter(|next| next.after_blank == second.after_blank)
        {
            is_refuted = next.moves(queue).play_on(&mut game).is_err();
            if !is_refuted && !next.moves(queue).is_game() {
                return Ok(true);
            }
            last = next;
        }
        // What `convert --to transcript` writes has to read back, however short its games are.
        let is_transcript = |moves: &MoveText| (moves.has_run || moves.count == 1) && moves.number.is_none();
        let are_transcripts = is_transcript(first) && is_transcript(second.moves(queue)) && !self.has_joined;
        if first.count == 0 || second.after_blank {
            return Ok(false);
        } else if counts_on(first, second.moves(queue)) && !first.has_run && !is_refuted {
            return Ok(true);
        } else if is_refuted || self.is_list || (are_transcripts && queue.peek(last.index + 1).is_none()) {
            let remark = "the next line is read as a new game, though it could continue this one: \
                to join them use --from moves";
            record.remarks.push(remark.into());
            return Ok(false);
        }
        let number = queue.lines.drain(..=last.index).next_back().map_or(0, |line| line.number);
        Err(Fault::ambiguous(format!(
            "the lines up to {number} are legal both as one game and as a game each: \
             use --from moves for one game, or --from transcript for a game a line"
        )))
    }
}
