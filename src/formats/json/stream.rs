//! Finding the games in a stream of JSON, one at a time, however long the lists that hold them.

use serde_json::{Deserializer, Value};

use super::game::{holds_games, is_game, is_one_move, parse};
use crate::formats::error::{Fault, Found, MAX_NESTING, MAX_RECORD_BYTES, Parsed};
use crate::formats::input::Input;

/// Keys under which files keep a list of games.
const LIST_KEYS: [&str; 6] = ["games", "data", "records", "results", "positions", "openings"];
const CUT_SHORT: &str = "bad JSON: it is cut short";

/// The place reached in a JSON value whose games are being read.
#[derive(Default)]
pub(in crate::formats) struct Walker {
    /// The opening brackets of the arrays and objects that it is inside.
    open: Vec<u8>,
    /// Whether the input stands at the start of a value that is in no other.
    is_at_top: bool,
    /// The line on which the last such value began.
    last_line: u64,
}

/// Whether JSON begins at `indent`. Braces may also be a comment, and brackets a tag or a board.
pub(in crate::formats) fn starts_at(input: &mut Input, indent: usize) -> bool {
    let followers: &[u8] = match input.byte_at(indent) {
        // A dictionary as Python prints it is bad JSON, and no comment.
        Some(b'{') => b"\"'}\r\n",
        Some(b'[') => b"\"{[]\r\n",
        _ => return false,
    };
    input.byte_after_spaces(indent + 1).is_some_and(|next| followers.contains(&next))
}

impl Walker {
    /// Starts on the value that the input stands at.
    pub fn begin(&mut self) {
        self.is_at_top = true;
    }

    /// The next record of the value that was begun, or `None` at its end.
    pub fn resume(&mut self, input: &mut Input) -> Option<Found> {
        while std::mem::take(&mut self.is_at_top) || !self.open.is_empty() {
            let indent = input.seek_text();
            let line = input.line;
            let Some(indent) = indent else {
                self.open.clear();
                return Some(Found::new(line, Err(CUT_SHORT.into())));
            };
            input.consume(indent);
            match self.step(input) {
                Ok(None) => {}
                Ok(Some(value)) => {
                    // Objects that were cut out of an array keep their commas.
                    let comma = usize::from(input.byte_at(0) == Some(b','));
                    input.discard(comma);
                    return Some(Found::new(line, parse(&value, input.options.side)));
                }
                Err(fault) => {
                    self.skip_broken_value(input, indent);
                    return Some(Found::new(line, Err(fault)));
                }
            }
        }
        None
    }

    /// Moves past a bracket, a comma or a value, and returns the value if it should be a game.
    fn step(&mut self, input: &mut Input) -> Parsed<Option<Value>> {
        let mut is_wanted = true;
        match (input.peek(1)[0], self.open.last()) {
            (b',', Some(_)) => return Ok(skip_byte(input)),
            (b']', Some(b'[')) | (b'}', Some(b'{')) => {
                self.open.pop();
                return Ok(skip_byte(input));
            }
            (_, Some(b'{')) => is_wanted = LIST_KEYS.contains(&read_key(input)?.as_str()),
            _ => {}
        }
        let first = input.skip_blanks().ok_or(CUT_SHORT)?;
        if first == b'[' && is_wanted && !is_move_list(input) {
            return self.enter(input);
        }
        let is_question = input.options.asks && self.open.is_empty() && first == b'{';
        let is_first_on_line = std::mem::replace(&mut self.last_line, input.line) != input.line;
        // A question that breaks off is answered at the end of its line, unless that line calls for more.
        let line = (is_question && is_first_on_line).then(|| input.line_length()).flatten();
        let line = line.filter(|&length| !input.text(length).trim_end().ends_with([',', ':', '[', '{']));
        match peek_value(input, 0, line.unwrap_or(MAX_RECORD_BYTES))? {
            Some((value, _)) if !is_game(&value) && !value.is_string() && holds_games(&value) => {
                self.enter(input)
            }
            Some((value, length)) => {
                input.consume(length);
                Ok((is_wanted || holds_games(&value)).then_some(value))
            }
            None if first == b'[' || (first == b'{' && mentions_list(input)) => self.enter(input),
            None => Err(Fault::too_long("game")),
        }
    }

    fn enter(&mut self, input: &mut Input) -> Parsed<Option<Value>> {
        if self.open.len() >= MAX_NESTING {
            return Err("bad JSON: recursion limit exceeded".into());
        }
        self.open.push(input.peek(1)[0]);
        Ok(skip_byte(input))
    }

    /// Drops the rest of this line, and the lines that are the inside of a value indented by `indent`.
    fn skip_broken_value(&mut self, input: &mut Input, indent: usize) {
        input.skip_line();
        while !(input.options.asks && self.open.is_empty())
            && let Some(next) = input.seek_text()
        {
            let first = input.peek(next + 1)[next];
            let closes_list = !self.open.is_empty() && first == b']' && next < indent;
            if closes_list || (next <= indent && !b"\"}]".contains(&first)) {
                if !closes_list && (first != b'{' || self.open.last() != Some(&b'[')) {
                    self.open.clear();
                }
                return;
            }
            input.skip_line();
        }
        self.open.clear();
    }
}

fn skip_byte(input: &mut Input) -> Option<Value> {
    input.consume(1);
    None
}

/// Moves past the key of a member and its colon.
fn read_key(input: &mut Input) -> Parsed<String> {
    if let Some((Value::String(key), length)) = peek_value(input, 0, MAX_RECORD_BYTES)? {
        input.consume(length);
        if input.skip_blanks() == Some(b':') {
            input.consume(1);
            return Ok(key.to_lowercase());
        }
    }
    Err("bad JSON: expected a key and a colon".into())
}

/// Whether the array that `input` stands at is the moves of one game, rather than a list of games.
fn is_move_list(input: &mut Input) -> bool {
    let first = input.find(1, |byte| !byte.is_ascii_whitespace());
    first.is_some_and(|at| {
        matches!(input.byte_at(at), Some(b'"' | b'0'..=b'9'))
            && matches!(peek_value(input, at, MAX_RECORD_BYTES), Ok(Some((value, _))) if is_one_move(&value))
    })
}

fn mentions_list(input: &mut Input) -> bool {
    let text = input.text(MAX_RECORD_BYTES).to_ascii_lowercase();
    LIST_KEYS.iter().any(|key| text.contains(&format!("\"{key}\"")))
}

/// The value within `limit` bytes of `from` and the offset of its end, or `None` if it is past the limit
/// on a record. A value that may go on past the bytes that have come is parsed again with more.
fn peek_value(input: &mut Input, from: usize, limit: usize) -> Parsed<Option<(Value, usize)>> {
    loop {
        let bytes = &input.window.available()[from..];
        let bytes = &bytes[..bytes.len().min(limit)];
        let mut values = Deserializer::from_slice(bytes).into_iter::<Value>();
        match values.next() {
            Some(Ok(value))
                if values.byte_offset() < bytes.len() || b"}]\"".contains(&bytes[bytes.len() - 1]) =>
            {
                return Ok(Some((value, from + values.byte_offset())));
            }
            Some(Err(error)) if error.to_string().starts_with("invalid unicode") => {
                return Err(Fault::undecodable("the text is not UTF-8"));
            }
            Some(Err(error)) if !error.is_eof() => {
                return Err(format!("bad JSON: {error} of the record").into());
            }
            _ if bytes.len() == MAX_RECORD_BYTES => return Ok(None),
            _ => {}
        }
        if bytes.len() == limit || !input.window.fill() {
            return Err(CUT_SHORT.into());
        }
    }
}
