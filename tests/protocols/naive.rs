//! The rules on an array of letters, sharing nothing with the program under test.

use std::fmt;

use fastrand::Rng;

/// Black wins 64-0 with the last of these.
pub const WIPEOUT: [&str; 9] = ["d3", "c3", "b3", "d2", "e1", "d6", "d7", "e3", "f4"];
/// Black must pass after these, and White may then play e3.
pub const BEFORE_A_PASS: [&str; 8] = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"];

#[derive(Clone, Copy, PartialEq)]
pub struct Board {
    pub cells: [u8; 64],
    /// `X` or `O`.
    pub side: u8,
}

pub fn square_name(index: usize) -> String {
    format!("{}{}", char::from(b'a' + index as u8 % 8), index / 8 + 1)
}

impl Board {
    pub fn start() -> Self {
        let mut cells = [b'-'; 64];
        (cells[27], cells[28], cells[35], cells[36]) = (b'O', b'X', b'X', b'O');
        Self { cells, side: b'X' }
    }

    pub fn after(moves: &[impl AsRef<str>]) -> Self {
        moves.iter().fold(Self::start(), |board, played| board.follow(played.as_ref()).expect("a legal move"))
    }

    /// Random play until `empties` squares are left or the game is over.
    pub fn random(rng: &mut Rng, empties: usize) -> Self {
        let mut board = Self::start();
        while board.count(b'-') > empties && !board.is_over() {
            board = board.play(&board.random_move(rng)).unwrap();
        }
        board
    }

    pub fn random_move(&self, rng: &mut Rng) -> String {
        rng.choice(self.squares()).unwrap_or("pass".into())
    }

    pub fn colour(&self) -> &'static str {
        if self.side == b'X' { "black" } else { "white" }
    }

    pub fn turned(&self) -> Self {
        Self { side: if self.side == b'X' { b'O' } else { b'X' }, ..*self }
    }

    pub fn count(&self, cell: u8) -> usize {
        self.cells.iter().filter(|&&found| found == cell).count()
    }

    fn flips(&self, index: usize) -> Vec<usize> {
        let mut flips = Vec::new();
        for (right, down) in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
            let at = |steps: i32| {
                let (file, rank) = (index as i32 % 8 + right * steps, index as i32 / 8 + down * steps);
                ((0..8).contains(&file) && (0..8).contains(&rank)).then_some((rank * 8 + file) as usize)
            };
            let holds = |steps, side| at(steps).is_some_and(|at| self.cells[at] == side);
            let end = (1..).find(|&steps| !holds(steps, self.turned().side)).unwrap();
            if self.cells[index] == b'-' && holds(end, self.side) {
                flips.extend((1..end).filter_map(at));
            }
        }
        flips
    }

    pub fn squares(&self) -> Vec<String> {
        (0..64)
            .filter(|&index| self.cells[index] == b'-' && !self.flips(index).is_empty())
            .map(square_name)
            .collect()
    }

    pub fn is_over(&self) -> bool {
        self.squares().is_empty() && self.turned().squares().is_empty()
    }

    pub fn must_pass(&self) -> bool {
        self.squares().is_empty() && !self.is_over()
    }

    /// The squares, or only `pass`, or nothing once the game is over.
    pub fn moves(&self) -> Vec<String> {
        if self.must_pass() { vec!["pass".into()] } else { self.squares() }
    }

    pub fn play(&self, played: &str) -> Option<Self> {
        if played == "pass" {
            return self.must_pass().then(|| self.turned());
        }
        let index = (0..64).find(|&index| square_name(index) == played)?;
        let flips = Some(self.flips(index)).filter(|flips| !flips.is_empty())?;
        let mut after = self.turned();
        flips.into_iter().chain([index]).for_each(|at| after.cells[at] = self.side);
        Some(after)
    }

    /// Like `play`, but a forced pass may be left out.
    pub fn follow(&self, played: &str) -> Option<Self> {
        self.play(played).or_else(|| self.play("pass")?.play(played))
    }

    /// The mover's lead if the game ends here.
    pub fn lead(&self) -> i32 {
        let lead = self.count(self.side) as i32 - self.count(self.turned().side) as i32;
        lead + lead.signum() * self.count(b'-') as i32
    }

    pub fn solve(&self) -> i32 {
        let scores = self.moves().into_iter().map(|played| -self.play(&played).unwrap().solve());
        scores.max().unwrap_or_else(|| self.lead())
    }

    /// A GGF game that starts here, with `items` after the board.
    pub fn ggf(&self, items: &str) -> String {
        format!("(;GM[Othello]TY[8]BO[8 {}]{items};)", self.to_string().replace('X', "*"))
    }

    pub fn fen(&self) -> String {
        let rows: Vec<_> = self.cells.rchunks(8).map(|row| str::from_utf8(row).unwrap()).collect();
        let rows = rows.join("/").replace('X', "p").replace('O', "P");
        let rows = (1..=8).rev().fold(rows, |rows, run| rows.replace(&"-".repeat(run), &run.to_string()));
        format!("{rows} {} - - 0 1", &self.colour()[..1])
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", str::from_utf8(&self.cells).unwrap(), char::from(self.side))
    }
}

/// Moves run together in either case, with `PA` for a pass, as `Board` names them.
pub fn split_moves(line: &str) -> Vec<String> {
    let name = |pair: &[u8]| str::from_utf8(pair).unwrap().to_lowercase().replace("pa", "pass");
    line.as_bytes().chunks(2).map(name).collect()
}
