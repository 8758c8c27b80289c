//! The one reader: it opens a source, hands it to a parser and says where the faults are.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;

use super::error::{Fault, Found, Parsed};
use super::input::{Bytes, Input, Wait, guess_encoding};
use super::lenient::{Lenient, refuse_other_files};
use super::strict::Strict;
use super::wthor::{self, Archive};
use super::{GameRecord, InputFormat, MAX_RECORD_BYTES, Place, ReadError, ReadErrorKind, ReadOptions, sgf};
use crate::sys::lines::Window;
use crate::sys::text::printable;

/// More lines of words than this at the top are not a title.
const MAX_TITLE_LINES: usize = 10;
/// A source that has this many faults before any game, some in no known format, is given up.
const MAX_LEADING_FAULTS: usize = 10_000;

/// The games and positions of one source, in constant memory.
///
/// A bad record is an error, and reading goes on with the next.
///
/// ```
/// let text = "f5d6c3\nf5a1\n(;GM[Othello]PB[Ann]B[c4];)";
/// let records: Vec<_> = flank::Reader::from_text("games", text).collect();
///
/// assert!(records[1].as_ref().unwrap_err().to_string().starts_with("games:2: game 2: move 2: illegal"));
/// assert_eq!(records[2].as_ref().unwrap().black, "Ann");
/// ```
pub struct Reader {
    state: State,
    options: ReadOptions,
    place: Place,
    /// Records that were read ahead to see what the top of the source is.
    ahead: VecDeque<Found>,
    remarks: Vec<String>,
}

enum State {
    Unopened { bytes: Bytes, origin: Origin },
    Text(Input, Box<Parser>),
    Wthor(Archive),
    Ended,
}

enum Origin {
    /// A `live` stream may pause between records. WTHOR names are looked for beside `path`.
    Stream { live: bool, path: Option<PathBuf> },
    /// Text that needs no decoding.
    Text,
}

#[expect(clippy::large_enum_variant, reason = "there is one for each source, in a box")]
enum Parser {
    Strict(Strict),
    Lenient(Lenient),
}

impl Reader {
    /// Reads a file.
    ///
    /// # Errors
    /// If it cannot be opened.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let path = path.as_ref();
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| ReadError {
            place: Place { source: printable(&name).into(), ..Place::default() },
            fault: Fault::new(ReadErrorKind::Io(error.kind()), format!("cannot open the file: {error}")),
        })?;
        let live = !file.metadata().is_ok_and(|found| found.is_file());
        Ok(Self::new(&name, file, Origin::Stream { live, path: Some(path.to_owned()) }))
    }

    /// Reads standard input. A record is returned as soon as it has arrived whole.
    pub fn stdin() -> Self {
        let redirected = cfg!(unix) && Path::new("/dev/stdin").is_file();
        Self::new("stdin", io::stdin(), Origin::Stream { live: !redirected, path: None })
    }

    /// Reads a text. `name` is what messages call it.
    pub fn from_text(name: &str, text: &str) -> Self {
        Self::new(name, Cursor::new(text.to_owned()), Origin::Text)
    }

    /// Reads any stream that never pauses for a reply. `name` is what messages call it.
    pub fn from_reader(name: &str, source: impl Read + Send + 'static) -> Self {
        Self::new(name, source, Origin::Stream { live: false, path: None })
    }

    /// Reads a stream as it would a pipe.
    #[cfg(feature = "fuzzing")]
    pub(crate) fn from_pipe(source: impl Read + Send + 'static) -> Self {
        Self::new("pipe", source, Origin::Stream { live: true, path: None })
    }

    fn new(name: &str, source: impl Read + Send + 'static, origin: Origin) -> Self {
        Self {
            state: State::Unopened { bytes: Window::new(Box::new(source)), origin },
            options: ReadOptions::default(),
            place: Place { source: printable(name).into(), ..Place::default() },
            ahead: VecDeque::new(),
            remarks: Vec::new(),
        }
    }

    /// Sets the format and the encoding. It has no effect once a record has been read.
    #[must_use]
    pub fn with_options(self, options: &ReadOptions) -> Self {
        Self { options: *options, ..self }
    }

    /// Where the last record was.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// What the user should be told since the last call, although it is no fault: a title that was
    /// skipped, an encoding that was guessed, or which of two readings was taken.
    pub fn take_remarks(&mut self) -> Vec<String> {
        std::mem::take(&mut self.remarks)
    }

    pub(super) fn first(&mut self) -> Result<GameRecord, ReadError> {
        let nothing = || Fault::new(ReadErrorKind::UnknownFormat, "no game was found");
        self.next().unwrap_or_else(|| Err(self.source_error(nothing())))
    }

    pub(super) fn only(mut self) -> Result<GameRecord, ReadError> {
        let record = self.first()?;
        match self.next().transpose()? {
            Some(_) => Err(self.source_error(Fault::ambiguous("there are several games: expected one"))),
            None => Ok(record),
        }
    }

    fn source_error(&self, fault: Fault) -> ReadError {
        ReadError { place: Place { line: 0, record: 0, ..self.place.clone() }, fault }
    }

    fn remark(&mut self, line: u64, remark: &str) {
        /// A caller that never takes the remarks must not run out of memory.
        const MOST_KEPT: usize = 1000;
        if self.remarks.len() < MOST_KEPT {
            self.remarks.push(format!("{}{remark}", Place { line, record: 0, ..self.place.clone() }));
        }
    }

    fn start(&mut self, mut bytes: Bytes, origin: Origin) -> Parsed<State> {
        let parser = Box::new(match self.options.format {
            None => Parser::Lenient(Lenient::new(false)),
            Some(InputFormat::Moves) => Parser::Lenient(Lenient::new(true)),
            Some(format) => Parser::Strict(Strict::new(format)),
        });
        let Origin::Stream { live, path } = origin else {
            return Ok(State::Text(Input::new(bytes, false), parser));
        };
        // Text may be as short as a line break, so on a pipe only what cannot be text is waited for.
        let may_be_binary = matches!(bytes.peek(1), [0 | 19..=21 | 0xfe | 0xff]);
        bytes.peek(if !live { MAX_RECORD_BYTES } else { 4 * usize::from(may_be_binary) });
        let named = self.options.encoding.map(|encoding| encoding.0);
        let is_wthor = wthor::is_header(bytes.available());
        if is_wthor && self.options.format.is_none_or(|format| format == InputFormat::Wthor) {
            if wthor::is_name_list(bytes.peek(wthor::HEADER_BYTES)) {
                self.remark(0, "skipped: it holds the names for the .wtb files beside it");
                return Ok(State::Ended);
            }
            return Archive::open(bytes, path.as_deref(), named, |remark| self.remark(0, &remark))
                .map(State::Wthor);
        }
        let head = bytes.available();
        let given = encoding_rs::Encoding::for_bom(head).map(|(marked, _)| marked).or(named);
        if given.is_none_or(|encoding| encoding.is_ascii_compatible()) {
            refuse_other_files(head)?;
        }
        // An editor that saves a game as UTF-8 leaves its old `CA` property as it was.
        let guessed = given.unwrap_or_else(|| guess_encoding(head, None));
        let declared = sgf::declared_encoding(head).filter(|_| guessed != UTF_8 || head.is_ascii());
        let encoding = given.or(declared).unwrap_or_else(|| {
            if guessed != UTF_8 {
                let name = guessed.name();
                self.remark(0, &format!("not UTF-8, so read as {name}: if names look wrong, use --encoding"));
            }
            guessed
        });
        Ok(State::Text(Input::decoding(bytes, encoding, live), parser))
    }

    fn read(&mut self) -> Option<Found> {
        match &mut self.state {
            State::Text(input, parser) => {
                let found = match &mut **parser {
                    Parser::Strict(parser) => parser.next(input),
                    Parser::Lenient(parser) => parser.next(input),
                };
                for (line, remark) in std::mem::take(&mut input.remarks) {
                    self.remark(line, &remark);
                }
                found
            }
            State::Wthor(archive) => archive.read().map(|record| Found::new(0, record)),
            State::Unopened { .. } | State::Ended => None,
        }
    }

    /// Whether more text has come, or is about to.
    fn has_more(&mut self) -> bool {
        let State::Text(input, parser) = &mut self.state else { return false };
        matches!(&**parser, Parser::Lenient(parser) if parser.has_read_ahead())
            || input.seek_text(Wait::IfBulk).is_some()
    }

    /// Reads up to the first good record. Lines in no known format before it are a title if they are
    /// few, and otherwise one fault. With no good record, they are the only fault.
    fn read_top(&mut self) {
        let is_unknown = |found: &Found| found.record.as_ref().is_err_and(Fault::is_unknown_format);
        let (mut unknown, mut others) = (Vec::new(), Vec::new());
        while let Some(found) = self.read() {
            let is_good = found.record.is_ok();
            if is_unknown(&found) { &mut unknown } else { &mut others }.push(found);
            if is_good || unknown.is_empty() || !self.has_more() {
                break;
            } else if unknown.len() + others.len() >= MAX_LEADING_FAULTS {
                self.state = State::Ended;
            }
        }
        let has_game = others.last().is_some_and(|found| found.record.is_ok());
        let is_given_up = !has_game && unknown.len() + others.len() >= MAX_LEADING_FAULTS;
        if unknown.len() <= MAX_TITLE_LINES && (has_game || others.len() >= unknown.len()) {
            for title in unknown.extract_if(.., |found| found.may_be_title).collect::<Vec<_>>() {
                self.remark(title.line, "skipped as a title");
            }
        } else if let [Found { record: Err(fault), .. }, more @ ..] = &mut unknown[..] {
            if !has_game && others.len() <= more.len() {
                let count = more.len() + std::mem::take(&mut others).len();
                if count > 0 && !is_given_up {
                    fault.message += "; there is no game after it either";
                }
            } else if let Some(last) = more.last() {
                fault.message += &format!("; nor are {} more, up to line {}", more.len(), last.line);
            }
            if is_given_up {
                fault.message += &format!("; reading stopped after {MAX_LEADING_FAULTS} faults and no game");
            }
            unknown.truncate(1);
        }
        unknown.append(&mut others);
        unknown.sort_by_key(|found| found.line);
        self.ahead = unknown.into();
    }

    /// Says why the source has ended, if it broke or held nothing.
    fn finish(&mut self) -> Option<ReadError> {
        let failure = match std::mem::replace(&mut self.state, State::Ended) {
            State::Text(mut input, _) => input.take_failure(),
            State::Wthor(mut archive) => archive.take_failure(),
            State::Unopened { .. } | State::Ended => return None,
        };
        if failure.is_none() && self.place.record == 0 {
            self.remark(0, "it holds no game or position");
        }
        let failure = failure?;
        let fault = Fault::new(ReadErrorKind::Io(failure.kind()), format!("cannot read the file: {failure}"));
        Some(self.source_error(fault))
    }
}

impl Iterator for Reader {
    type Item = Result<GameRecord, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if matches!(self.state, State::Unopened { .. })
            && let State::Unopened { bytes, origin } = std::mem::replace(&mut self.state, State::Ended)
        {
            match self.start(bytes, origin) {
                Ok(state) => self.state = state,
                Err(fault) => return Some(Err(self.source_error(fault))),
            }
            self.read_top();
        }
        let Some(Found { line, record, .. }) = self.ahead.pop_front().or_else(|| self.read()) else {
            return self.finish().map(Err);
        };
        (self.place.line, self.place.record) = (line, self.place.record + 1);
        Some(record.map_err(|fault| ReadError { place: self.place.clone(), fault }))
    }
}
