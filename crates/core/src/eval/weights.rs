//! The weights file. `docs/internals/training.md` has the layout of both versions.

use std::io;
use std::sync::OnceLock;

use bytemuck::{bytes_of, cast_slice, from_bytes};

use super::general::{self, Design, FORMAT_1_ROWS, Kind, PHASES};
use super::network::{HIDDEN, LANES, Network, POOLED};
use super::patterns::{ACCESS, DISCS, MAX_EMPTIES, MOBILITIES};
use super::{Evaluator, ProbCutModel};
use crate::sys::framing::{self, CHECKSUM_BYTES, Damage, Framing, HEADER_BYTES};
use crate::sys::memory::Pages;

const _: () = assert!(cfg!(target_endian = "little"), "weights are used as they are stored");

const FRAMING: Framing = Framing { magic: *b"FLANKEVL", name: "weights file", version: 2 };
/// The models of version 1 are still written in it, so that every flank reads them.
const FRAMING_V1: Framing = Framing { version: 1, ..FRAMING };
/// In the order of their numbers in a version 1 file.
const KINDS_V1: [Kind; 2] = [Kind::Tables, Kind::Staged];
/// The sections of version 2, in their order. Each is its tag, its length in 32 bits and its bytes.
const TAGS: [[u8; 4]; 4] = [*b"DIMS", *b"TUNE", *b"PROB", *b"NETW"];

enum Model {
    /// A [`Network`], which has the dimensions that the kernels are compiled for.
    Live(Pages),
    /// With the text of its dimensions, which version 1 does not have.
    General(general::Model, String),
}

/// A model with the ProbCut margins and search constants that were fitted for it.
pub struct Weights {
    model: Model,
    id: OnceLock<u32>,
    pub probcut: ProbCutModel,
    /// Constants of the search, as lines of `name=value`. Version 1 has no room for any.
    pub constants: String,
}

/// The `DIMS` section of the live network.
fn live_dimensions() -> String {
    let heads = MAX_EMPTIES + 1;
    let (discs, access) = (DISCS.squares.join("\ndiscs "), ACCESS.squares.join("\naccess "));
    format!(
        "lanes {LANES}\npooled {POOLED}\nhidden {HIDDEN}\nheads {heads}\nmobilities {MOBILITIES}\n\
         discs {discs}\naccess {access}\n"
    )
}

impl Weights {
    /// The bytes before the model in a version 1 file.
    pub const V1_HEADER_BYTES: usize = HEADER_BYTES + size_of::<u32>() + size_of::<ProbCutModel>();

    fn new(model: Model, probcut: ProbCutModel, constants: &str) -> Self {
        Self { model, id: OnceLock::new(), probcut, constants: constants.into() }
    }

    fn of_format_1(kind: Kind, bytes: &[u8], probcut: ProbCutModel) -> io::Result<Self> {
        let model = general::Model::new(kind, Design::format_1(), bytes)?;
        Ok(Self::new(Model::General(model, String::new()), probcut, ""))
    }

    /// Weights that call every position even.
    pub fn blank() -> io::Result<Self> {
        Self::of_tables(&vec![0; PHASES * FORMAT_1_ROWS], ProbCutModel::UNCALIBRATED)
    }

    /// The linear model with these `scores`, by phase and row.
    pub fn of_tables(scores: &[i16], probcut: ProbCutModel) -> io::Result<Self> {
        assert_eq!(scores.len(), PHASES * FORMAT_1_ROWS);
        Self::of_format_1(Kind::Tables, cast_slice(scores), probcut)
    }

    /// These weights with a copy of `network` in place of their model.
    pub fn with_network(&self, network: &Network) -> io::Result<Self> {
        Ok(Self::new(Model::Live(Pages::copy_of(bytes_of(network))?), self.probcut, &self.constants))
    }

    /// A copy that may be changed.
    pub fn duplicate(&self) -> Result<Self, Damage> {
        Ok(Self { id: OnceLock::new(), ..Self::parse(&self.to_bytes())? })
    }

    /// The weights inside the program, shared by all engines.
    #[cfg(feature = "built-in")]
    pub fn built_in() -> Result<std::sync::Arc<Self>, Damage> {
        use std::sync::Arc;

        static SHARED: OnceLock<Arc<Weights>> = OnceLock::new();
        if let Some(weights) = SHARED.get() {
            return Ok(weights.clone());
        }
        let weights = Self::parse(flank_weights::FILE)?;
        Ok(SHARED.get_or_init(|| Arc::new(weights)).clone())
    }

    #[cfg(feature = "files")]
    pub fn load(path: &std::path::Path) -> Result<Self, Damage> {
        use std::io::Read;

        /// Far more than any model, and an end to reading an endless device.
        const MOST_BYTES: u64 = 1 << 27;
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
        Self::parse(&bytes)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Damage> {
        let weights =
            if FRAMING.version_of(bytes)? == 1 { Self::parse_v1(bytes) } else { Self::parse_v2(bytes) };
        Ok(Self { id: checksum_of(bytes).into(), ..weights? })
    }

    fn parse_v1(bytes: &[u8]) -> Result<Self, Damage> {
        let header = bytes.get(HEADER_BYTES..Self::V1_HEADER_BYTES).ok_or(Damage::Truncated)?;
        let (number, probcut) = header.split_at(size_of::<u32>());
        let kind =
            *KINDS_V1.get(bytemuck::pod_read_unaligned::<u32>(number) as usize).ok_or(Damage::Corrupt)?;
        let size = kind.bytes(&Design::format_1()).ok_or(Damage::Corrupt)?;
        let model = &framing::unseal(bytes, Self::V1_HEADER_BYTES + size)?[Self::V1_HEADER_BYTES..];
        Ok(Self::of_format_1(kind, model, bytemuck::pod_read_unaligned(probcut))?)
    }

    fn parse_v2(bytes: &[u8]) -> Result<Self, Damage> {
        let (mut sections, mut rest) = ([&[][..]; TAGS.len()], &bytes[HEADER_BYTES..]);
        for (section, expected) in sections.iter_mut().zip(TAGS) {
            let (&tag, after) = rest.split_first_chunk().ok_or(Damage::Truncated)?;
            let (&length, after) = after.split_first_chunk().ok_or(Damage::Truncated)?;
            if tag != expected {
                return Err(Damage::Corrupt);
            }
            (*section, rest) =
                after.split_at_checked(u32::from_le_bytes(length) as usize).ok_or(Damage::Truncated)?;
        }
        framing::unseal(bytes, bytes.len() - rest.len())?;
        let [dimensions, constants, probcut, network] = sections;
        let (Ok(dimensions), Ok(constants), Ok(probcut)) = (
            str::from_utf8(dimensions),
            str::from_utf8(constants),
            bytemuck::try_pod_read_unaligned(probcut),
        ) else {
            return Err(Damage::Corrupt);
        };
        let design =
            Design::parse(dimensions).filter(|design| Kind::Paired.bytes(design) == Some(network.len()));
        let design = design.ok_or(Damage::Foreign("network of the dimensions that it states"))?;
        let model = if dimensions == live_dimensions() {
            Model::Live(Pages::copy_of(network)?)
        } else {
            Model::General(general::Model::new(Kind::Paired, design, network)?, dimensions.into())
        };
        Ok(Self::new(model, probcut, constants))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let probcut = bytes_of(&self.probcut);
        let (dimensions, model) = match &self.model {
            Model::Live(network) => (&live_dimensions(), network.bytes()),
            Model::General(model, dimensions) => {
                if let Some(number) = KINDS_V1.iter().position(|&kind| kind == model.kind()) {
                    let number = (number as u32).to_le_bytes();
                    return framing::seal(
                        [&FRAMING_V1.header()[..], &number, probcut, model.bytes()].concat(),
                    );
                }
                (dimensions, model.bytes())
            }
        };
        let mut bytes = FRAMING.header().to_vec();
        for (tag, section) in
            TAGS.iter().zip([dimensions.as_bytes(), self.constants.as_bytes(), probcut, model])
        {
            bytes.extend([tag, &(section.len() as u32).to_le_bytes(), section].concat());
        }
        framing::seal(bytes)
    }

    /// The checksum of the file, by which results name the weights that made them.
    pub fn id(&self) -> u32 {
        *self.id.get_or_init(|| checksum_of(&self.to_bytes()))
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        match &self.model {
            Model::Live(network) => Evaluator::Network(from_bytes(network.bytes())),
            Model::General(model, _) => Evaluator::General(model),
        }
    }
}

fn checksum_of(file: &[u8]) -> u32 {
    file.last_chunk::<CHECKSUM_BYTES>().copied().map_or(0, u32::from_le_bytes)
}

#[cfg(test)]
mod tests {
    use flank_weights::FILE as BUILT_IN;

    use super::*;
    use crate::board::kernels::{Kernels, Portable};
    use crate::board::naive::random_board;
    use crate::board::{Board, Position};
    use crate::eval::evaluate;
    use crate::eval::patterns::Features;

    const MIDGAME: &str = "--XXXXX-OOOOOX--OOOOXO--OOXOOO--OOOOOO--OOOOOOO---XXXO---XXXX--- X";
    const V2_NETWORK_BYTES: usize = 12_395_520;

    #[test]
    fn the_built_in_file_survives_a_round_trip() {
        assert!(Weights::built_in().unwrap().to_bytes() == BUILT_IN);
    }

    /// Whole files are megabytes, so the fixture is a header and a pattern that fills the model.
    #[test]
    fn version_1_files_keep_their_meaning() {
        let (header, filler) = include_bytes!("../../tests/fixtures/weights-v1.seed").split_at(56);
        let position: Position = MIDGAME.parse().unwrap();
        for (kind, size, expected) in [(0, 3_562_560, [739, 641]), (1, 7_673_344, [4503, 4583])] {
            let mut bytes: Vec<u8> = header.iter().chain(filler.iter().cycle().take(size)).copied().collect();
            bytes[12] = kind;
            bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
            let weights = Weights::parse(&bytes).unwrap();
            assert_eq!(weights.probcut, ProbCutModel::UNCALIBRATED);
            let scores =
                [Board::START, position.board()].map(|board| evaluate(Portable, weights.evaluator(), board));
            assert_eq!(scores, expected, "kind {kind}");
        }
    }

    /// The fixture is the file up to its network, and then a pattern that fills that.
    fn version_2_file(change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
        let seed = include_bytes!("../../tests/fixtures/weights-v2.seed");
        let (header, filler) = seed.split_at(seed.len() - 1009);
        let mut bytes: Vec<u8> =
            header.iter().chain(filler.iter().cycle().take(V2_NETWORK_BYTES)).copied().collect();
        change(&mut bytes);
        framing::seal(bytes)
    }

    #[test]
    fn version_2_files_keep_their_meaning() {
        let bytes = version_2_file(|_| {});
        let weights = Weights::parse(&bytes).unwrap();
        assert_eq!((weights.probcut, &*weights.constants), (ProbCutModel::UNCALIBRATED, "aspiration=200\n"));
        let boards = [Board::START, MIDGAME.parse::<Position>().unwrap().board()];
        // Unclamped, since such heads give scores far beyond 64 discs.
        let Evaluator::Network(network) = weights.evaluator() else { panic!("another model") };
        let features = boards.map(|board| Features::new(Portable, board, Portable.mobility(board)));
        assert_eq!(
            features.map(|features| network.evaluate(Portable, &features)),
            [-283_595_584, 183_442_617]
        );
        assert!(weights.to_bytes() == bytes);
    }

    #[test]
    fn the_general_evaluator_gives_the_live_networks_scores() {
        for file in [BUILT_IN, &version_2_file(|_| {})] {
            let live = Weights::parse(file).unwrap();
            let Evaluator::Network(network) = live.evaluator() else { panic!("another model") };
            let design = Design::parse(&live_dimensions()).unwrap();
            let general = general::Model::new(Kind::Paired, design, bytes_of(network)).unwrap();
            let mut rng = fastrand::Rng::with_seed(1);
            for board in (0..600).map(|index| random_board(&mut rng, 1 + index % 60)) {
                let moves = Portable.mobility(board);
                let expected = network.evaluate(Portable, &Features::new(Portable, board, moves));
                assert_eq!(general.evaluate(board, moves), expected);
            }
        }
    }

    #[test]
    fn a_network_of_other_shapes_is_run_and_written_again() {
        let bytes = version_2_file(|bytes| {
            let place = bytes.windows(8).position(|text| text == b"discs a1").unwrap();
            bytes[place + 7] = b'7';
        });
        let weights = Weights::parse(&bytes).unwrap();
        assert!(matches!(weights.evaluator(), Evaluator::General(_)) && weights.to_bytes() == bytes);
    }

    #[test]
    fn a_network_of_another_size_than_it_states_is_refused() {
        let bytes = version_2_file(|bytes| bytes[20..28].copy_from_slice(b"lanes 96"));
        assert!(Weights::parse(&bytes).err().unwrap().to_string().contains("dimensions"));
    }

    #[test]
    fn damage_is_named() {
        let message = |bytes: &[u8]| Weights::parse(bytes).err().unwrap().to_string();
        assert_eq!(message(b"GIF89a"), "it is not a flank weights file");
        for length in [10, 1000, BUILT_IN.len() - 1] {
            assert_eq!(message(&BUILT_IN[..length]), "it is truncated");
        }
        assert_eq!(message(&[BUILT_IN, b"x"].concat()), "it is corrupt");
        for (place, expected) in [(8, "version 6"), (12, "corrupt"), (20, "corrupt"), (1_000_000, "corrupt")]
        {
            let mut bytes = BUILT_IN.to_vec();
            bytes[place] ^= 4;
            assert!(message(&bytes).contains(expected), "byte {place}");
        }
    }
}
