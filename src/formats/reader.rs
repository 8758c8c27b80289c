//! The one reader: it opens a source, hands it to a parser and says where the faults are.

use std::collections::{HashSet, VecDeque};
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use super::error::{Fault, Found, Parsed, Place, ReadError, ReadErrorKind};
use super::input::{Bytes, Input, is_line_end};
use super::lenient::{self, Lenient};
use super::options::{InputFormat, ReadOptions};
use super::record::GameRecord;
use super::strict::Strict;
use super::wthor::{self, Archive, NameFiles};
use crate::sys::lines::Window;
use crate::sys::text::printable;

/// A caller that never takes the remarks must not run out of memory.
const MAX_REMARKS: usize = 1000;

/// The one game or position in `text`, in any format. It may also be `start` or an opening's name.
///
/// ```
/// let record = flank::parse_game("1. F5 D6 2. C3")?;
/// assert_eq!(record.game.transcript(), "f5d6c3");
///
/// let error = flank::parse_game("f5 a1").unwrap_err();
/// assert_eq!(error.kind(), flank::ReadErrorKind::IllegalMove);
/// # Ok::<(), flank::ReadError>(())
/// ```
///
/// # Errors
/// If the text holds no record, a bad one or more than one. The error names no place.
pub fn parse_game(text: &str) -> Result<GameRecord, ReadError> {
    Reader::from_text("", text).only()
}

/// The first game or position in a file of any format.
///
/// # Errors
/// If the file cannot be read, or its first record is missing or bad.
pub fn read_game(path: &Path) -> Result<GameRecord, ReadError> {
    Reader::open(path)?.first()
}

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
    /// The source, until the first record is asked for.
    unopened: Option<Bytes>,
    parser: Option<Parser>,
    options: ReadOptions,
    /// Whether the source is a string, which needs no decoding.
    is_text: bool,
    name_files: NameFiles,
    place: Place,
    /// Records that were read ahead to see what the top of the source is.
    ahead: VecDeque<Found>,
    remarks: Vec<String>,
    already_said: HashSet<String>,
}

enum Parser {
    Strict(Box<Strict>),
    Lenient(Box<Lenient>),
    Wthor(Box<Archive>),
}

impl Reader {
    /// Reads a file.
    ///
    /// # Errors
    /// If it cannot be opened.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        let file = File::open(path).map_err(|error| ReadError {
            place: Place { source: printable(&name).into(), ..Place::default() },
            fault: Fault::new(ReadErrorKind::Io(error.kind()), format!("cannot open the file: {error}")),
        })?;
        Ok(Self { name_files: NameFiles::Beside(path.to_owned()), ..Self::from_reader(&name, file) })
    }

    /// Reads standard input. To answer a script line by line, see [`ReadOptions::questions`].
    pub fn stdin() -> Self {
        Self::from_reader("stdin", io::stdin())
    }

    /// Reads a text. `name` is what messages call it.
    pub fn from_text(name: &str, text: &str) -> Self {
        Self { is_text: true, ..Self::from_reader(name, Cursor::new(text.to_owned())) }
    }

    /// Reads any stream. `name` is what messages call it.
    pub fn from_reader(name: &str, source: impl Read + Send + 'static) -> Self {
        let (parser, options, is_text, ahead, remarks, already_said) = Default::default();
        let (unopened, name_files) = (Some(Window::new(Box::new(source) as _)), NameFiles::Given(Vec::new()));
        let place = Place { source: printable(name).into(), ..Place::default() };
        Self { unopened, parser, options, is_text, name_files, place, ahead, remarks, already_said }
    }

    /// Sets the format and the encoding. It has no effect once a record has been read.
    #[must_use]
    pub fn with_options(self, options: &ReadOptions) -> Self {
        let asks = options.asks && options.format != Some(InputFormat::Moves);
        Self { options: options.questions(asks), ..self }
    }

    /// Gives a WTHOR source the names and bytes of `.jou` and `.trn` files, as if they lay beside it.
    #[must_use]
    pub fn with_name_files(self, files: Vec<(String, Vec<u8>)>) -> Self {
        Self { name_files: NameFiles::Given(files), ..self }
    }

    /// Where the last record was.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// What the user should be told since the last call, although it is no fault, such as a title that
    /// was skipped or which of two readings was taken.
    pub fn take_remarks(&mut self) -> Vec<String> {
        std::mem::take(&mut self.remarks)
    }

    pub(super) fn first(&mut self) -> Result<GameRecord, ReadError> {
        self.next().unwrap_or_else(|| Err(self.source_error(Fault::unrecognised("no game was found"))))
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
        if self.remarks.len() < MAX_REMARKS {
            self.remarks.push(format!("{}{remark}", Place { line, record: 0, ..self.place.clone() }));
        }
    }

    fn start(&mut self, mut bytes: Bytes) -> Parsed<Option<Parser>> {
        // A question may be one short line, so more than that is waited for only if it is not text.
        let first_line = bytes.find(0, 64, is_line_end).unwrap_or(64);
        let is_odd = |byte: &u8| matches!(byte, ..9 | 19..=21 | 0xfe..);
        let head = if bytes.peek(first_line).iter().any(is_odd) { 64 } else { first_line };
        let (head, format) = (bytes.peek(head), self.options.format);
        if wthor::is_header(head) && format.is_none_or(|format| format == InputFormat::Wthor) {
            if wthor::is_name_list(head) {
                self.remark(0, "skipped: it holds the names for the .wtb files beside it");
                return Ok(None);
            }
            let input = Input::new(bytes, None, self.options);
            let (archive, remarks) = Archive::open(input, &self.place.source, &self.name_files)?;
            remarks.iter().for_each(|remark| self.remark(0, remark));
            return Ok(Some(Parser::Wthor(Box::new(archive))));
        }
        let marked = Encoding::for_bom(head).map(|(marked, _)| marked);
        let encoding =
            self.is_text.then_some(UTF_8).or(marked).or(self.options.encoding.map(|named| named.0));
        if encoding.is_none_or(Encoding::is_ascii_compatible) {
            lenient::refuse_other_files(head)?;
        }
        let input = Input::new(bytes, encoding, self.options);
        Ok(Some(match format {
            None | Some(InputFormat::Moves) => Parser::Lenient(Box::new(Lenient::new(input))),
            Some(format) => Parser::Strict(Box::new(Strict::new(input, format))),
        }))
    }

    fn input(&mut self) -> Option<&mut Input> {
        match self.parser.as_mut()? {
            Parser::Strict(parser) => Some(&mut parser.input),
            Parser::Lenient(parser) => Some(parser.input()),
            Parser::Wthor(archive) => Some(&mut archive.input),
        }
    }

    fn read(&mut self) -> Option<Found> {
        let (mut found, unread) = match self.parser.as_mut()? {
            Parser::Strict(parser) => (parser.next()?, u64::MAX),
            Parser::Lenient(parser) => (parser.next()?, parser.first_unused_line()),
            Parser::Wthor(archive) => (Found::new(0, archive.read()?), 0),
        };
        if let Some(mut fault) = self.input().and_then(|input| input.take_damage(unread)) {
            if found.is_unknown() {
                fault.kind = ReadErrorKind::UnknownFormat;
            }
            found = Found::new(found.line, Err(fault.of(found.record.ok().and_then(|record| record.id))));
        }
        Some(found)
    }

    /// Says why the source has ended, if it broke or held nothing.
    fn finish(&mut self) -> Option<ReadError> {
        let failure = self.input()?.window.take_failure();
        self.parser = None;
        if failure.is_none() && self.place.record == 0 {
            self.remark(0, "it holds no game or position");
        }
        let (kind, message) =
            failure.map(|error| (error.kind(), format!("cannot read the file: {error}")))?;
        Some(self.source_error(Fault::new(ReadErrorKind::Io(kind), message)))
    }
}

impl Iterator for Reader {
    type Item = Result<GameRecord, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(bytes) = self.unopened.take() {
            match self.start(bytes) {
                Ok(parser) => self.parser = parser,
                Err(fault) => return Some(Err(self.source_error(fault))),
            }
            if !self.options.asks {
                let (top, is_given_up) = lenient::read_top(|| self.read());
                self.ahead = top.into();
                self.parser.take_if(|_| is_given_up);
            }
        }
        let mut found = loop {
            match self.ahead.pop_front().or_else(|| self.read()) {
                Some(title) if title.is_title => self.remark(title.line, "skipped as a title"),
                Some(found) => break found,
                None => return self.finish().map(Err),
            }
        };
        // The record comes after this error, which therefore is not counted as one.
        if let Some(mut fault) =
            self.input().and_then(|input| input.blemish.take_if(|_| found.record.is_ok()))
        {
            fault.message.insert_str(0, &format!("game {}: ", self.place.record + 1));
            let place = Place { line: found.line, record: 0, ..self.place.clone() };
            self.ahead.push_front(found);
            return Some(Err(ReadError { place, fault }));
        }
        for remark in found.record.iter_mut().flat_map(|record| std::mem::take(&mut record.remarks)) {
            if self.already_said.len() < MAX_REMARKS && self.already_said.insert(remark.clone()) {
                self.remark(found.line, &remark);
            }
        }
        (self.place.line, self.place.record) = (found.line, self.place.record + 1);
        Some(found.record.map_err(|fault| ReadError { place: self.place.clone(), fault }))
    }
}
