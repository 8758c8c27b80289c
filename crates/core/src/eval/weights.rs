//! The weights file. `docs/training.md` has the layout of both versions.

use std::io;
use std::sync::OnceLock;

use bytemuck::{bytes_of, from_bytes};

use super::network::{HIDDEN, LANES, Network, POOLED};
use super::patterns::{ACCESS, DISCS, MAX_EMPTIES, MOBILITIES};
use super::{Evaluator, ProbCutModel, v1};
use crate::sys::framing::{self, CHECKSUM_BYTES, Damage, Framing, HEADER_BYTES};
use crate::sys::memory::Pages;

const _: () = assert!(cfg!(target_endian = "little"), "weights are used as they are stored");

const FRAMING: Framing = Framing { magic: *b"FLANKEVL", name: "weights file", version: 2 };
/// The models of version 1 are still written in it, so that every flank reads them.
const FRAMING_V1: Framing = Framing { version: 1, ..FRAMING };
/// The sections of version 2, in their order. Each is its tag, its length in 32 bits and its bytes.
const TAGS: [[u8; 4]; 4] = [*b"DIMS", *b"TUNE", *b"PROB", *b"NETW"];

/// The first two are numbered as in a version 1 file.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Tables = 0,
    NetworkV1 = 1,
    Network,
}

impl Kind {
    fn bytes(self) -> usize {
        match self {
            Self::Tables => size_of::<v1::Tables>(),
            Self::NetworkV1 => size_of::<v1::Network>(),
            Self::Network => size_of::<Network>(),
        }
    }
}

/// A model with all that was measured or tuned for it, kept together so that they cannot drift apart.
pub struct Weights {
    kind: Kind,
    model: Pages,
    id: OnceLock<u32>,
    pub probcut: ProbCutModel,
    /// Constants of the search, as lines of `name=value`. Version 1 has no room for any.
    pub constants: String,
}

/// The text by which a file says which network it holds.
fn dimensions() -> String {
    let heads = MAX_EMPTIES + 1;
    let (discs, access) = (DISCS.squares.join("\ndiscs "), ACCESS.squares.join("\naccess "));
    format!(
        "lanes {LANES}\npooled {POOLED}\nhidden {HIDDEN}\nheads {heads}\nmobilities {MOBILITIES}\n\
         discs {discs}\naccess {access}\n"
    )
}

impl Weights {
    /// What comes before the model in a version 1 file.
    pub const V1_HEADER_BYTES: usize = HEADER_BYTES + size_of::<u32>() + size_of::<ProbCutModel>();

    /// Weights that call every position even.
    pub fn blank() -> io::Result<Self> {
        Self::zeroed(Kind::Tables)
    }

    fn zeroed(kind: Kind) -> io::Result<Self> {
        let (id, probcut) = (OnceLock::new(), ProbCutModel::UNCALIBRATED);
        Ok(Self { kind, model: Pages::zeroed(kind.bytes())?, id, probcut, constants: String::new() })
    }

    fn copy(kind: Kind, model: &[u8], probcut: ProbCutModel) -> io::Result<Self> {
        let mut weights = Self { probcut, ..Self::zeroed(kind)? };
        weights.model.bytes_mut().copy_from_slice(model);
        Ok(weights)
    }

    /// These weights with a copy of `model` in place of their own.
    pub fn with_model(&self, model: Evaluator) -> io::Result<Self> {
        let (kind, bytes, constants) = match model {
            Evaluator::Network(network) => (Kind::Network, bytes_of(network), self.constants.as_str()),
            Evaluator::V1(v1::Model::Tables(tables)) => (Kind::Tables, bytes_of(tables), ""),
            Evaluator::V1(v1::Model::Network(network)) => (Kind::NetworkV1, bytes_of(network), ""),
        };
        Ok(Self { constants: constants.into(), ..Self::copy(kind, bytes, self.probcut)? })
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

        let mut bytes = Vec::new();
        // Far more than any model, and an end to reading an endless device.
        std::fs::File::open(path)?.take(2 * size_of::<Network>() as u64).read_to_end(&mut bytes)?;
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
            [Kind::Tables, Kind::NetworkV1].into_iter().find(|&kind| number == (kind as u32).to_le_bytes());
        let kind = kind.ok_or(Damage::Corrupt)?;
        let content = framing::unseal(bytes, Self::V1_HEADER_BYTES + kind.bytes())?;
        Ok(Self::copy(kind, &content[Self::V1_HEADER_BYTES..], bytemuck::pod_read_unaligned(probcut))?)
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
        let [stated, constants, probcut, network] = sections;
        if stated != dimensions().as_bytes() {
            return Err(Damage::Foreign("network of the dimensions that this version runs"));
        }
        match (str::from_utf8(constants), bytemuck::try_pod_read_unaligned(probcut)) {
            (Ok(constants), Ok(probcut)) if network.len() == Kind::Network.bytes() => {
                Ok(Self { constants: constants.into(), ..Self::copy(Kind::Network, network, probcut)? })
            }
            _ => Err(Damage::Corrupt),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let (probcut, model) = (bytes_of(&self.probcut), self.model.bytes());
        if self.kind != Kind::Network {
            let number = (self.kind as u32).to_le_bytes();
            return framing::seal([&FRAMING_V1.header()[..], &number, probcut, model].concat());
        }
        let mut bytes = FRAMING.header().to_vec();
        for (tag, section) in
            TAGS.iter().zip([dimensions().as_bytes(), self.constants.as_bytes(), probcut, model])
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
        let model = self.model.bytes();
        match self.kind {
            Kind::Tables => Evaluator::V1(v1::Model::Tables(from_bytes(model))),
            Kind::NetworkV1 => Evaluator::V1(v1::Model::Network(from_bytes(model))),
            Kind::Network => Evaluator::Network(from_bytes(model)),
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
    fn a_network_of_other_dimensions_is_refused() {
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
