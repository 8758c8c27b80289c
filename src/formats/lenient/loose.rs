//! Putting the lines of loose text together into records.

use super::caption::Caption;
use super::grid;
use super::line::{Kind, Line};
use super::queue::Queue;
use super::row::Row;
use super::wrapped::Layout;
use crate::board::{Color, Game, Position};
use crate::formats::board::{self, Cells};
use crate::formats::error::{Fault, Found, Parsed};
use crate::formats::fields::Field;
use crate::formats::input::Input;
use crate::formats::moves::{MoveText, resembles_moves};
use crate::formats::numbers::{self, Numbering};
use crate::formats::record::GameRecord;
use crate::formats::spelling::side_to_move;
use crate::sys::text::excerpt;

/// Up to this many moves after some words may be a remark on the game above.
const MAX_MOVES_IN_REMARK: usize = 8;

/// The state of reading loose text.
pub(super) struct Loose {
    pub queue: Queue,
    layout: Layout,
    /// Captions that are waiting for their game.
    captions: Caption,
    /// Whether the last letters over the columns ran from h to a.
    is_reversed: bool,
    /// The line of the last record and its last position, if no blank line has come since.
    above: Option<(Line, Option<Position>)>,
    has_record: bool,
    has_only_names: bool,
    /// The first line that was passed over, which is the fault if no record ever comes.
    skipped: Option<Found>,
}

impl Loose {
    pub fn new(input: Input) -> Self {
        let (layout, captions, is_reversed, above, has_record, has_only_names, skipped) = Default::default();
        let queue = Queue::new(input);
        Self { queue, layout, captions, is_reversed, above, has_record, has_only_names, skipped }
    }

    /// Notes a record in another format.
    pub fn pass_on(&mut self, found: Found) -> Found {
        (self.captions, self.above, self.has_record) = (Caption::default(), None, true);
        found
    }

    /// The fault of a text that has ended with nothing but captions.
    pub fn finish(&mut self) -> Option<Found> {
        self.skipped.take().filter(|_| !self.has_record)
    }

    /// Uses up one line or more. `None` if they hold no record.
    pub fn read(&mut self) -> Option<Found> {
        let asks = self.queue.input.options.asks;
        self.above.take_if(|_| self.queue.lines[0].after_blank);
        let number = self.queue.lines[0].number;
        let is_row = matches!(self.queue.lines[0].kind, Kind::Row(_));
        let rows = is_row.then(|| grid::take(&mut self.queue, std::mem::take(&mut self.is_reversed)));
        let (mut record, line) = match rows.flatten() {
            Some(Ok(rows)) if rows.iter().any(Row::has_numbers) => (grid::read_score_sheet(&rows), None),
            Some(Ok(rows)) => (self.read_diagram(&rows)?, None),
            Some(Err(fault)) => (Err(fault), None),
            None => {
                let line = self.queue.lines.pop_front()?;
                let record = match &line.kind {
                    Kind::Moves(moves) => self.read_moves(&line, moves),
                    &Kind::Board(at) => self.read_board(&line.text, at),
                    Kind::Name if asks || self.is_position(&line) => Ok(board::named(&line.text)?),
                    Kind::Row(row) if !row.has_numbers() => return None,
                    Kind::Numbers | Kind::Row(_) => {
                        numbers::parse_either(&numbers::scan(&line.text).unwrap_or_default())
                    }
                    Kind::Broken(fault) => Err(fault.clone()),
                    _ => return self.read_other(line),
                };
                (record, Some(line))
            }
        };
        let position = record.as_ref().ok().map(|record| record.game.position());
        (self.above, self.has_record) = (line.map(|line| (line, position)), true);
        let mut captions = std::mem::take(&mut self.captions);
        let had_above = !captions.values.is_empty();
        while !asks && self.take_captions(&mut captions, had_above) {}
        record.iter_mut().for_each(|record| std::mem::take(&mut captions).store_in(record));
        Some(Found::new(number, record))
    }

    /// Whether a name is a position. In a text that holds anything else, it may be a title or a player.
    fn is_position(&mut self, name: &Line) -> bool {
        let is_last_or_listed = match self.queue.peek(0) {
            Some(next) => matches!(next.kind, Kind::Name),
            None => self.queue.input.seek_text().is_none(),
        };
        self.has_only_names = is_last_or_listed && (self.has_only_names || !self.has_record);
        self.has_only_names || name.text.eq_ignore_ascii_case("start")
    }

    fn moves_above(&self) -> Option<&MoveText> {
        self.above.as_ref()?.0.moves()
    }

    /// A line that is no record is a caption, a title or a fault.
    fn read_other(&mut self, line: Line) -> Option<Found> {
        let asks = self.queue.input.options.asks;
        let next = if asks { None } else { self.queue.touching(0).filter(|next| next.is_record()) };
        let is_heading = self.has_record && line.after_blank && next.is_some();
        let is_row = next.is_some_and(|next| columns(next) == columns(&line) && columns(next).0 > 1)
            || self.is_row(&line);
        let mut found = Found::new(line.number, Err(Fault::unknown(&line.text)));
        found.may_be_title = !resembles_moves(&line.text) && !is_row;
        // A question gets an answer, and what is said under one comes too late to change that answer.
        let is_late = |caption: &Caption| {
            let matters = caption.side.is_some() || caption.first_field() == Some(Field::Id);
            asks && if matters { self.above.is_some() } else { caption.values.is_empty() }
        };
        match line.kind {
            Kind::Columns { is_reversed } => self.is_reversed = is_reversed,
            Kind::Caption(caption) if !is_row && !is_late(&caption) => {
                if self.captions.is_repeated_by(&caption) {
                    self.captions = Caption::default();
                }
                self.captions.add(caption);
                self.skipped.get_or_insert(found);
            }
            Kind::Rule => {}
            _ => {
                if line.text.parse().ok().and_then(Numbering::opened_by) == Some(Numbering::Indices) {
                    let advice = "a lone number is no game: for one square a line, use --from openspiel";
                    found.record = Err(Fault::unrecognised(advice));
                }
                // A heading between games, such as the name of the opening below it.
                (found.is_title, self.skipped) = (is_heading && found.may_be_title, None);
                return Some(found);
            }
        }
        None
    }

    /// Whether a line with no moves is laid out like the game above it, and so is a row that lost them.
    fn is_row(&self, line: &Line) -> bool {
        let is_alike = self.above.as_ref().is_some_and(|(above, _)| columns(above) == columns(line));
        is_alike
            && !line.after_blank
            && columns(line) != (0, false)
            && self.moves_above().is_some_and(|above| above.has_label)
    }

    fn read_moves(&mut self, line: &Line, moves: &MoveText) -> Parsed<GameRecord> {
        let mut record = GameRecord::default();
        if self.may_be_remark(line, moves) {
            let (text, advice) = (excerpt(&line.text), "put a blank line or a # before it");
            return Err(Fault::ambiguous(format!(
                "{text} may be a game or a remark on the one above: {advice}"
            )));
        } else if !self.queue.input.options.asks {
            self.layout.join(&mut self.queue, &mut record, moves)?;
        } else if let Err(mut fault) = moves.add_to(&mut record) {
            let above = self.above.as_ref().and_then(|&(_, position)| position);
            if above.is_some_and(|position| moves.play_on(&mut Game::from_position(position)).is_ok()) {
                fault.message +=
                    "; each line of a pipe is a question: to continue the one above, use --from moves";
            }
            return Err(fault);
        }
        Ok(record)
    }

    /// Whether a few moves among words are written unlike the record above them.
    fn may_be_remark(&self, line: &Line, moves: &MoveText) -> bool {
        let plain = MoveText::default();
        let above = self.moves_above().unwrap_or(&plain);
        let label = line.text.split_once(':').map(|(label, _)| (label, Field::named(label).0));
        let is_unlike = match label {
            // `Opening: f5d6` describes a game, while `Game 2: f5d6` is one.
            Some((label, Field::Label)) => !above.has_label && !label.contains(|c: char| c.is_ascii_digit()),
            _ if moves.has_run || label.is_some_and(|(_, field)| field != Field::Other) => false,
            _ if moves.has_label => !above.has_label || above.has_run,
            _ => moves.has_suffix && !above.has_suffix && (above.has_run || moves.count <= 2),
        };
        is_unlike && self.above.is_some() && moves.count <= MAX_MOVES_IN_REMARK
    }

    fn read_board(&mut self, text: &str, at: usize) -> Parsed<GameRecord> {
        let ((label, text), options) = (text.split_at(at), self.queue.input.options);
        // An OBF line is complete at its semicolon.
        let may_go_on = !options.asks && !text.contains(';');
        let mut side = side_to_move(label).or(self.captions.side);
        let is_bare = |cells: Cells| cells.count == 64 && cells.length == text.len();
        if may_go_on && side.is_none() && is_bare(Cells::scan(text)) {
            side = self.take_side();
        }
        let mut record = board::parse(text, side.or(options.side))?;
        if may_go_on {
            self.layout.join(&mut self.queue, &mut record, &MoveText::default())?;
        }
        Ok(record)
    }

    /// Uses up the line that says who is to move, if the paragraph under a board has one.
    fn take_side(&mut self) -> Option<Color> {
        let is_set_off = self.queue.peek(0)?.after_blank;
        let (mut count, mut found) = (0, None);
        while let Some(line) = self.queue.peek(count).filter(|line| count == 0 || !line.after_blank) {
            match &line.kind {
                Kind::Caption(caption) => found = found.or(caption.side.map(|side| (count, side))),
                Kind::Words | Kind::Name => {}
                // The paragraph heads the next board.
                _ if is_set_off && line.is_record() && line.moves().is_none() => return None,
                _ => break,
            }
            count += 1;
        }
        found.and_then(|(index, side)| self.queue.lines.remove(index).and(Some(side)))
    }

    /// `None` if the rows are a picture of the board above.
    fn read_diagram(&mut self, rows: &[Row]) -> Option<Parsed<GameRecord>> {
        let side = grid::side_beside(rows).or(self.captions.side).or_else(|| self.take_side());
        let record = grid::read_diagram(rows, side, self.queue.input.options.side).and_then(|mut record| {
            self.layout.join(&mut self.queue, &mut record, &MoveText::default()).map(|()| record)
        });
        // Programs print counts, clocks, and tables under a heading right under a diagram.
        let (mut index, mut is_under_heading) = (0, false);
        while let Some(line) = self.queue.touching(index) {
            let is_words =
                matches!(line.kind, Kind::Words | Kind::Aside | Kind::Name) && !resembles_moves(&line.text);
            let is_listed = is_under_heading && line.is_indented;
            is_under_heading = is_listed || line.text.ends_with(':');
            if is_words || is_listed {
                self.queue.lines.drain(..=std::mem::take(&mut index));
            } else if matches!(&line.kind, Kind::Caption(caption) if caption.side.is_none()) {
                // It stays for the game that it describes, unless more commentary follows.
                index += 1;
            } else {
                break;
            }
        }
        let above = self.above.take().filter(|(line, _)| matches!(line.kind, Kind::Board(_)));
        let drawn = record.as_ref().ok().map(|record| record.game.position());
        if drawn.is_some() && above.is_some_and(|(_, board)| board == drawn) {
            self.captions = Caption::default();
            return None;
        }
        Some(record)
    }

    /// Adds the next paragraph of captions to those of the record just read. It goes with the game that
    /// it touches, or else as that record's did. False once there is none, or one of the next game's.
    fn take_captions(&mut self, captions: &mut Caption, had_above: bool) -> bool {
        let mut count = 0;
        while self.queue.peek(count).is_some_and(|line| matches!(line.kind, Kind::Caption(_)))
            && (count == 0 || !self.queue.lines[count].after_blank)
            && !self.is_row(&self.queue.lines[count])
        {
            count += 1;
        }
        let touches_above = self.queue.lines.front().is_some_and(|line| !line.after_blank);
        let below = self.queue.lines.get(count);
        let touches_below = below.filter(|line| line.is_record()).map(|record| !record.after_blank);
        let is_for_next =
            touches_below.is_some_and(|below| if below == touches_above { had_above } else { below });
        let is_last = below.is_none();
        let is_ours = |captions: &Caption, caption: &Caption| {
            let is_outcome =
                matches!(caption.first_field(), Some(Field::Result | Field::Winner | Field::Reason));
            !captions.is_repeated_by(caption)
                && (!is_for_next || (is_outcome && touches_above))
                && (caption.side.is_none() || is_last)
        };
        for _ in 0..count {
            let is_taken =
                |line: &mut Line| matches!(&line.kind, Kind::Caption(one) if is_ours(captions, one));
            match self.queue.lines.pop_front_if(is_taken) {
                Some(Line { kind: Kind::Caption(caption), .. }) => captions.add(caption),
                _ => return false,
            }
        }
        count > 0
    }
}

/// How many delimiters a line has and whether it begins with a digit. The rows of a list agree in both.
fn columns(line: &Line) -> (usize, bool) {
    (line.text.matches([',', ';', '\t', '|']).count(), line.text.starts_with(|c: char| c.is_ascii_digit()))
}
