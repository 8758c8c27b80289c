//! The French federation's WTHOR database: games in `.wtb`, names in `.jou` and `.trn`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::WINDOWS_1252;

use super::error::{Fault, Parsed};
use super::input::Input;
use super::numbers::Numbering;
use super::record::{GameRecord, xot_moves};
use super::result::GameResult;
use crate::sys::text::printable;

const HEADER_BYTES: usize = 16;
const GAME_BYTES: usize = 68;
const PLAYER_BYTES: usize = 20;
const TOURNAMENT_BYTES: usize = 26;
/// What a header that gives no depth means.
const USUAL_SOLVED_EMPTIES: u32 = 22;

/// There is no magic number, but no text begins with the byte of a century.
pub(super) fn is_header(bytes: &[u8]) -> bool {
    matches!(bytes, [19..=21, 0..=99, 0..=12, 0..=31, ..])
}

/// Whether a header is that of a `.jou` or `.trn` file: it counts names and no games.
pub(super) fn is_name_list(header: &[u8]) -> bool {
    matches!(header, [_, _, _, _, 0, 0, 0, 0, low, high, ..] if low | high != 0)
}

/// Where a source's `.jou` and `.trn` files are.
pub(super) enum NameFiles {
    Beside(PathBuf),
    Given(Vec<(String, Vec<u8>)>),
}

impl NameFiles {
    fn paths(&self) -> Vec<PathBuf> {
        match self {
            Self::Given(files) => files.iter().map(|(name, _)| name.into()).collect(),
            Self::Beside(games) => {
                let folder = games.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
                let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
                paths.filter(|path| path.is_file()).collect()
            }
        }
    }

    fn names(&self, path: &Path, width: usize) -> Option<Vec<Vec<u8>>> {
        let mut bytes = Vec::new();
        match self {
            Self::Given(files) => bytes.clone_from(&files.iter().find(|(name, _)| path == name)?.1),
            // An index has 16 bits.
            Self::Beside(_) => {
                _ = File::open(path).ok()?.take(((width + 1) << 16) as u64).read_to_end(&mut bytes).ok()?
            }
        }
        let fields = bytes.get(HEADER_BYTES..)?.chunks_exact(width);
        Some(fields.map(|field| field.split(|&byte| byte == 0).next().unwrap_or(field).to_vec()).collect())
    }
}

/// A games file being read.
pub(super) struct Archive {
    pub input: Input,
    /// How many more games the header counts, until the end of the file has been reached.
    remaining: Option<u32>,
    year: u16,
    /// The empties from which the theoretical scores were solved; 0 if the header does not say.
    depth: u8,
    players: Vec<Vec<u8>>,
    tournaments: Vec<Vec<u8>>,
}

impl Archive {
    /// Reads the header, and the name files that go with the source `name`. Remarks come with it.
    pub fn open(mut input: Input, name: &str, files: &NameFiles) -> Parsed<(Self, Vec<String>)> {
        let header = <[u8; HEADER_BYTES]>::try_from(input.peek(HEADER_BYTES));
        let [_, _, _, _, a, b, c, d, _, _, year_low, year_high, size, kind, depth, _] =
            header.map_err(|_| "the WTHOR header is cut short")?;
        input.window.consume(HEADER_BYTES);
        if !matches!(size, 0 | 8) {
            return Err(Fault::other_size(size));
        } else if kind != 0 {
            return Err(Fault::unsupported("WTHOR puzzle files are not supported"));
        }
        let (paths, mut remarks) = (files.paths(), Vec::new());
        let [players, tournaments] =
            [("jou", PLAYER_BYTES), ("trn", TOURNAMENT_BYTES)].map(|(extension, width)| {
                let list = find_name_list(Path::new(name), &paths, extension, &mut remarks);
                list.and_then(|list| files.names(list, width)).unwrap_or_default()
            });
        let (remaining, year) = (u32::from_le_bytes([a, b, c, d]), u16::from_le_bytes([year_low, year_high]));
        Ok((Self { input, remaining: Some(remaining), year, depth, players, tournaments }, remarks))
    }

    pub fn read(&mut self) -> Option<Parsed<GameRecord>> {
        let (remaining, length) = (self.remaining.take()?, self.input.peek(GAME_BYTES).len());
        if remaining == 0 {
            return (length > 0)
                .then(|| Err("the file goes on after the games that its header counts".into()));
        } else if length < GAME_BYTES {
            return Some(Err(
                format!("the file is cut short: its header counts {remaining} more games").into()
            ));
        }
        let record = self.parse(&self.input.window.available()[..GAME_BYTES]);
        self.input.window.consume(GAME_BYTES);
        self.remaining = Some(remaining - 1);
        Some(record)
    }

    fn parse(&self, bytes: &[u8]) -> Parsed<GameRecord> {
        let named = self.input.options.encoding;
        let encoding = named.map_or(WINDOWS_1252, |named| named.0);
        let name = |names: &[Vec<u8>], at: usize| -> Parsed<String> {
            let index = u16::from_le_bytes([bytes[at], bytes[at + 1]]);
            let Some(name) = names.get(usize::from(index)) else { return Ok(format!("#{index}")) };
            let name = encoding.decode_without_bom_handling_and_without_replacement(name);
            let fault = || Fault::undecodable(format_args!("name {index} is not {}", encoding.name()));
            Ok(name.ok_or_else(fault)?.trim().into())
        };
        let margin = |discs: u8| 2 * i32::from(discs) - 64;
        let (score, theory, moves) = (bytes[6], bytes[7], &bytes[8..]);
        // Programs that solve nothing leave the depth at 0, and write 0 or the final score again.
        let is_solved = theory <= 64 && (self.depth != 0 || (theory != score && theory != 0));
        let empties = if self.depth == 0 { USUAL_SOLVED_EMPTIES } else { self.depth.into() };
        let mut record = GameRecord {
            event: name(&self.tournaments, 0)?,
            black: name(&self.players, 2)?,
            white: name(&self.players, 4)?,
            date: if self.year == 0 { String::new() } else { self.year.to_string() },
            stated_result: GameResult::from_margin(margin(score).into()),
            theoretical: is_solved.then(|| (empties, margin(theory))),
            ..GameRecord::default()
        };
        if named.is_none()
            && [&record.event, &record.black, &record.white].iter().any(|name| !name.is_ascii())
        {
            record.remarks.push("WTHOR's names are read as Latin-1: for any other, use --encoding".into());
        }
        record.opening = xot_moves(&record.event).unwrap_or(0);
        let length = moves.iter().rposition(|&code| code != 0).map_or(0, |last| last + 1);
        Numbering::RowColumn.play_on(&mut record.game, moves[..length].iter().map(|&code| code.into()))?;
        Ok(record)
    }
}

/// The file of names with `extension` that goes with `games`.
///
/// A collection's files share the start of their names: `CLUB_2025.wtb` goes with `CLUB.JOU`, and
/// `WTH_2025.wtb` with `WTHOR.JOU`. Games named otherwise take WTHOR's list, or the only one there is.
fn find_name_list<'a>(
    games: &Path,
    paths: &'a [PathBuf],
    extension: &str,
    remarks: &mut Vec<String>,
) -> Option<&'a PathBuf> {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let collection = |path: &Path| {
        let name = stem(path).trim_end_matches(|c: char| c.is_ascii_digit() || "_- ".contains(c)).to_owned();
        if name == "wth" { "wthor".into() } else { name }
    };
    let is_list =
        |path: &&PathBuf| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension));
    let mut lists: Vec<_> = paths.iter().filter(is_list).collect();
    lists.sort();
    let find = |is_wanted: &dyn Fn(&Path) -> bool| lists.iter().copied().find(|list| is_wanted(list));
    let (name, ours) = (stem(games), collection(games));
    let is_undated =
        |list: &Path| collection(list) == ours && !stem(list).ends_with(|c: char| c.is_ascii_digit());
    if let Some(own) = find(&|list| stem(list) == name).or_else(|| find(&is_undated)) {
        return Some(own);
    }
    let has_year =
        name.rsplit(['_', '-']).next().is_some_and(|year| year.len() == 4 && year.parse::<u16>().is_ok());
    let usual = find(&|list| collection(list) == "wthor" || lists.len() == 1);
    let usual = usual.filter(|list| !has_year || collection(list) == ours);
    remarks.push(match usual {
        Some(list) => format!("the names are taken from {}", printable(&list.to_string_lossy())),
        None if lists.is_empty() => return None,
        None => format!("names are shown as numbers, since no .{extension} file beside it has its name"),
    });
    usual
}
