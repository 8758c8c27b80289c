//! The compact form, which the built-in book has.
//!
//! Two thirds of a record are its board. Here a board is given as a move from a position in the *layer*
//! before, which has one more empty square. Layers are unpacked in turn, and only when asked for.

use std::sync::OnceLock;

use super::run::are_sound;
use crate::board::{Board, Score, Square, Symmetry};
use crate::book::{Census, Record};
use crate::sys::framing::{self, Damage, Framing};

pub(super) const FRAMING: Framing = Framing { magic: *b"FLANKBKP", name: "packed book", version: 1 };
/// One for each number of empties.
const LAYERS: usize = 65;

/// The low half of an entry's first byte says how many parents to pass over, unless it is one of these.
const LONG_SKIP: u8 = 14;
const WHOLE_BOARD: u8 = 15;
/// The high half has the symmetry that makes the board canonical, which is slow to find, and this flag.
const AFTER_PASS: u8 = 128;
const SHORTEST_ENTRY: usize = 5;
/// Its second byte has the move's square, and these flags for the fields that follow the leaf.
const HAS_VALUE: u8 = 64;
const HAS_EFFORT: u8 = 128;

/// A layer's entries, and their records once they have been unpacked.
type Layer<'a> = (&'a [u8], OnceLock<Option<Vec<Record>>>);

pub(in crate::book) struct Packed<'a> {
    pub census: Census,
    /// By number of empties.
    layers: Vec<Layer<'a>>,
}

impl Packed<'_> {
    /// The sorted records with so many empties. `None` if their entries make no sense.
    pub fn layer(&self, empties: u32) -> Option<&[Record]> {
        let Some((entries, records)) = self.layers.get(empties as usize) else { return Some(&[]) };
        let unpacked =
            || if entries.is_empty() { Some(Vec::new()) } else { unpack(entries, self.layer(empties + 1)?) };
        records.get_or_init(unpacked).as_deref()
    }
}

/// Finds the layers, and checks nothing in them.
pub(super) fn open(bytes: &[u8]) -> Result<Packed<'_>, Damage> {
    FRAMING.version_of(bytes)?;
    let mut rest = &bytes[framing::HEADER_BYTES..];
    let mut take = |count: usize| rest.split_off(..count).ok_or(Damage::Truncated);
    let census = bytemuck::pod_read_unaligned(take(size_of::<Census>())?);
    let lengths: [u32; LAYERS] = bytemuck::pod_read_unaligned(take(size_of::<[u32; LAYERS]>())?);
    let layers = lengths.into_iter().map(|length| Ok((take(length as usize)?, OnceLock::new())));
    Ok(Packed { census, layers: layers.collect::<Result<_, Damage>>()? })
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Record>, Damage> {
    let packed = open(bytes)?;
    let entries: usize = packed.layers.iter().map(|(entries, _)| entries.len()).sum();
    framing::unseal(
        bytes,
        framing::HEADER_BYTES + size_of::<Census>() + size_of::<[u32; LAYERS]>() + entries,
    )?;
    let layers: Option<Vec<_>> = (0..LAYERS as u32).map(|empties| packed.layer(empties)).collect();
    let mut records = layers.ok_or(Damage::Corrupt)?.concat();
    records.sort_unstable_by_key(Record::board);
    are_sound(&records).then_some(records).ok_or(Damage::Corrupt)
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

fn unpack(mut entries: &[u8], parents: &[Record]) -> Option<Vec<Record>> {
    let mut records = Vec::with_capacity(entries.len() / SHORTEST_ENTRY);
    let (mut parent, mut effort) = (0, [0; 3]);
    while let Some([first]) = take(&mut entries) {
        let skip = first % 16;
        parent += usize::from(skip);
        if skip == LONG_SKIP {
            continue;
        }
        let [flags] = take(&mut entries)?;
        let board = if skip == WHOLE_BOARD {
            let [mover, opponent] = [take(&mut entries)?, take(&mut entries)?].map(u64::from_le_bytes);
            Some(Board { mover, opponent }).filter(|_| mover & opponent == 0)?
        } else {
            let (before, square) =
                (parents.get(parent)?.board(), Square::from_index(usize::from(flags % 64)));
            let after = before.empty_squares().contains(square).then(|| before.play(square))?;
            Symmetry::from_index(first / 16).board(if first & AFTER_PASS != 0 {
                after.passed()
            } else {
                after
            })
        };
        let mut record = Record::new(board, Score::default(), None);
        [record.leaf_square] = take(&mut entries)?;
        record.leaf_score = i16::from_le_bytes(take(&mut entries)?);
        record.value =
            if flags & HAS_VALUE != 0 { i16::from_le_bytes(take(&mut entries)?) } else { record.leaf_score };
        if flags & HAS_EFFORT != 0 {
            effort = take(&mut entries)?;
        }
        (record.leaf_depth, record.leaf_weights) = (effort[0], u16::from_le_bytes([effort[1], effort[2]]));
        records.push(record);
    }
    records.sort_unstable_by_key(Record::board);
    Some(records)
}

#[cfg(feature = "cli")]
pub(super) fn pack(table: &super::Table) -> Vec<u8> {
    let mut layers = vec![Vec::new(); LAYERS + 1];
    table.records.iter().for_each(|record| layers[record.board().empties() as usize].push(*record));
    let packed: Vec<_> = layers.windows(2).map(|pair| pack_layer(&pair[0], &pair[1])).collect();
    let lengths: Vec<_> = packed.iter().map(|entries| entries.len() as u32).collect();
    let census = Census::of(table.records.iter().copied());
    let header = [&FRAMING.header(), bytemuck::bytes_of(&census), bytemuck::cast_slice(&lengths)].concat();
    framing::seal([header, packed.concat()].concat())
}

#[cfg(feature = "cli")]
fn pack_layer(records: &[Record], parents: &[Record]) -> Vec<u8> {
    let (mut entries, mut is_packed) = (Vec::new(), vec![false; records.len()]);
    let (mut last_parent, mut last_effort) = (0, [0; 3]);
    let mut push = |entries: &mut Vec<u8>, record: &Record, square: u8, board: &[u8]| {
        let [low, high] = record.leaf_weights.to_le_bytes();
        let effort = [record.leaf_depth, low, high];
        let (has_value, has_effort) = (record.value != record.leaf_score, effort != last_effort);
        entries.push(square + u8::from(has_value) * HAS_VALUE + u8::from(has_effort) * HAS_EFFORT);
        entries.extend(board.iter().chain(&[record.leaf_square]).chain(&record.leaf_score.to_le_bytes()));
        entries.extend(record.value.to_le_bytes().iter().filter(|_| has_value));
        entries.extend(effort.iter().filter(|_| has_effort));
        last_effort = effort;
    };
    for (parent, before) in parents.iter().map(Record::board).enumerate() {
        for square in before.legal_squares() {
            let after = before.play(square);
            let is_blocked = after.legal_squares().is_empty();
            let (child, symmetry) = if is_blocked { after.passed() } else { after }.canonical();
            let place = records.binary_search_by_key(&child, Record::board).ok();
            if let Some(place) = place.filter(|&place| !std::mem::replace(&mut is_packed[place], true)) {
                let skip = parent - std::mem::replace(&mut last_parent, parent);
                entries.extend(std::iter::repeat_n(LONG_SKIP, skip / usize::from(LONG_SKIP)));
                let orientation = 16 * symmetry.index() + u8::from(is_blocked) * AFTER_PASS;
                entries.push((skip % usize::from(LONG_SKIP)) as u8 + orientation);
                push(&mut entries, &records[place], square.index() as u8, &[]);
            }
        }
    }
    for (record, _) in records.iter().zip(is_packed).filter(|(_, is_packed)| !is_packed) {
        entries.push(WHOLE_BOARD);
        push(&mut entries, record, 0, &bytemuck::bytes_of(record)[..size_of::<Board>()]);
    }
    entries
}
