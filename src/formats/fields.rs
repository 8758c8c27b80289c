//! The fields that the columns of a table, the keys of JSON and the captions around a game share.

use std::collections::HashMap;
use std::sync::LazyLock;

use arrayvec::ArrayString;

use super::error::Parsed;
use super::input::Input;
use super::moves::scan_field;
use super::record::{GameRecord, RecordId, xot_moves};
use super::result::{Ending, GameResult};
use super::spelling::{color_of, fold, is_among, narrow};
use super::{board, dates, ggf, numbers, sgf, tree};
use crate::board::{Color, Game, Position};

/// Something that a file can say about a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Field {
    Moves,
    Board,
    Side,
    Id,
    Black,
    White,
    Event,
    Site,
    Date,
    Result,
    Winner,
    Reason,
    /// Free text. Any squares in it are not the game's.
    Comment,
    /// Moves that were not played, such as the best line. It is kept as a tag.
    Hint,
    /// Known to go with a game, and kept as a tag.
    Label,
    /// Not known, and kept as a tag.
    Other,
}

/// No name is longer.
const MAX_NAME_BYTES: usize = 48;

/// Names in lower case, with letters only. If a record has several for one field, the earlier wins.
const NAMES: [(Field, &str); 15] = [
    (
        Field::Moves,
        "transcript gamemoves movehistory movelist movesequence movestring kifu moves sequence gamerecord record \
         zugfolge suitedecoups coups 棋譜 수순 последовательностьходов",
    ),
    (Field::Board, "start startposition position board obf fen 盤面 局面"),
    (Field::Side, "side sidetomove tomove currentplayer turn player color colour 手番"),
    (Field::Id, "id gameid othellogameid positionid"),
    (Field::Black, "blackname blackplayername black blackplayer playerblack noir schwarz 黒 黒番 先手"),
    (Field::White, "whitename whiteplayername white whiteplayer playerwhite blanc weiß 白 白番 後手"),
    (Field::Event, "eventname tournamentname event tournament tournoi turnier 大会 大会名"),
    (Field::Site, "site place location venue"),
    (Field::Date, "date gamedate created createdat year datum 日付 対局日 날짜 дата"),
    (Field::Result, "result 結果"),
    (Field::Winner, "winner 勝者"),
    (Field::Reason, "reason termination"),
    (Field::Comment, "note notes comment comments remark remarks memo annotation メモ 備考"),
    (
        Field::Hint,
        "analysis hint pv best better bestmove bestmoves bestline bestplay lastmove nextmove yourmove \
         legalmoves solution answer 最善手",
    ),
    (
        Field::Label,
        "game round score finalscore blackscore whitescore blackdisks whitedisks blackdiscs whitediscs \
         rating blackrating whiterating time timecontrol players opening level url",
    ),
];

impl Field {
    /// The field that `name` stands for, whatever its letter case, spaces, digits and punctuation, and
    /// the rank of that name among the field's.
    pub fn named(name: &str) -> (Self, usize) {
        let mut letters = ArrayString::<MAX_NAME_BYTES>::new();
        // The general conversion takes twice as long, and JSON has names in every record.
        let lower =
            |c: char| if c.is_ascii() { Some(c.to_ascii_lowercase()) } else { c.to_lowercase().next() };
        let mut plain = name.chars().map(narrow).filter(|c| c.is_alphabetic()).filter_map(lower);
        let _ = plain.try_for_each(|letter| letters.try_push(letter));
        BY_NAME.get(letters.as_str()).copied().unwrap_or((Self::Other, 0))
    }

    /// Stores a value in this field, or as the tag `name` if the field is taken or cannot hold it.
    pub fn store(self, record: &mut GameRecord, name: &str, value: &str) {
        let value = value.trim();
        match self {
            _ if value.is_empty() => {}
            Self::Moves | Self::Board | Self::Side => {}
            Self::Id if record.id.is_none() => record.id = Some(RecordId::Text(value.into())),
            Self::Black if record.black.is_empty() => record.black = value.into(),
            Self::White if record.white.is_empty() => record.white = value.into(),
            Self::Site if record.site.is_empty() => record.site = value.into(),
            Self::Date if record.date.is_empty() => record.date = dates::tidy(value),
            Self::Event if record.event.is_empty() => {
                (record.event, record.opening) = (value.into(), xot_moves(value).unwrap_or(record.opening));
            }
            Self::Result | Self::Winner => {
                let (result, ending) = GameResult::parse(&fold(value).replace(':', "-"));
                match result.or_else(|| winner(record, value, self == Self::Winner)) {
                    // This is PGN's unknown result, and not a black disc.
                    _ if value == "*" => {}
                    _ if value == "0-0" => record.add_tag("Termination", "double default"),
                    Some(result) => record.stated_result = record.stated_result.or(Some(result)),
                    None => record.add_tag(name, value),
                }
                record.ending = record.ending.or(ending);
            }
            Self::Reason if Ending::from_words(value).is_some() => {
                record.ending = record.ending.or(Ending::from_words(value));
            }
            Self::Comment => record.add_comment(None, value),
            _ => record.add_tag(name.trim(), value),
        }
    }
}

static BY_NAME: LazyLock<HashMap<&str, (Field, usize)>> = LazyLock::new(|| {
    let ranked = |(field, names): (Field, &'static str)| {
        names.split(' ').enumerate().map(move |(rank, name)| (name, (field, rank)))
    };
    NAMES.into_iter().flat_map(ranked).collect()
});

/// A winner is a name or a colour. With `by_sign` it may be a letter, or 1 for Black, -1 or 0.
fn winner(record: &GameRecord, value: &str, by_sign: bool) -> Option<GameResult> {
    let folded = fold(value);
    let color = match [record.black == value, record.white == value] {
        [true, false] => Color::Black,
        [false, true] => Color::White,
        _ if !by_sign && (folded.len() < 2 || folded.parse::<f64>().is_ok()) => return None,
        _ if is_among(&folded, "1 +1 1.0") => Color::Black,
        _ if is_among(&folded, "-1 -1.0") => Color::White,
        _ if is_among(&folded, "0 0.0 draw tie") => return Some(GameResult::Margin(0.0)),
        _ => color_of(&folded)?,
    };
    Some(GameResult::Winner(color))
}

/// The game of a row or an object. Its board is the start, unless its moves lead there.
pub(super) fn parse_game(
    board: Option<&str>,
    moves: Option<&str>,
    side: Option<Color>,
) -> Parsed<GameRecord> {
    let board = board.map(fold);
    let from_start = match moves.map(str::trim).filter(|moves| !moves.is_empty()) {
        None => return board.map_or(Ok(GameRecord::default()), |board| board::parse_field(&board, side)),
        Some(game) if game.starts_with("(;") => tree::read(&mut Input::of_text(game), 0, |game| {
            if tree::is_ggf(game, false)? { ggf::parse(game) } else { sgf::parse(game, sgf::Rows::FromTop) }
        }),
        Some(moves) => numbers::scan(moves)
            .map_or_else(|| board::parse_line(&fold(moves), side), |numbers| numbers::parse_either(&numbers)),
    };
    let Some(board) = board else { return from_start };
    let stated = board::parse_field(&board, side.or(Some(Color::Black)))?.game.position();
    let is_stated =
        |at: Position| [Color::Black, Color::White].iter().all(|&c| at.discs(c) == stated.discs(c));
    let is_whole = |from: &GameRecord| is_stated(from.game.position()) || from.game.start() == stated;
    if from_start.as_ref().is_ok_and(is_whole) {
        return from_start;
    }
    let mut record = GameRecord::from(Game::from_position(board::parse_field(&board, side)?.game.position()));
    scan_field(moves.unwrap_or_default())?.add_to(&mut record)?;
    Ok(record)
}
