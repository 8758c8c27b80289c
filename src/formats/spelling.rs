//! Other ways to write the characters and words that the parsers know.

use std::borrow::Cow;

use crate::board::Color;

/// Words in other scripts: a pass, the first and second player, and the colours.
const WORDS: [(&str, &str); 10] = [
    ("パス", "pass"),
    ("ﾊﾟｽ", "pass"),
    ("ぱす", "pass"),
    ("패스", "pass"),
    ("先手", "X "),
    ("後手", "O "),
    ("黒", "X "),
    ("黑", "X "),
    ("白", "O "),
    ("勝", " wins "),
];

/// Turns what keyboards, word processors and other scripts put for ASCII back into it. Not for names,
/// and so not for `{comments}`.
pub(super) fn fold(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let plain = |c: char| match c {
        '\u{2010}'..='\u{2015}' | '−' | 'ー' | '·' | '・' | '□' | '─' | '━' => Some('-'),
        '●' | '⚫' | '×' | '▲' => Some('X'),
        '○' | '◯' | '〇' | '⚪' | '△' => Some('O'),
        '│' | '┃' => Some('|'),
        '“' | '”' | '‘' | '’' => Some('"'),
        // 黒番 is "Black's turn", and 5手目 "move 5".
        '、' | '。' | '→' | '⇒' | '…' | '「' | '」' | '【' | '】' | '«' | '»' | '•' | '番' | '手' | '目' => {
            Some(' ')
        }
        '\u{200b}'..='\u{200f}' | '\u{fe0f}' | '\u{feff}' => None,
        '①'..='⑳' | '㉑'..='㉟' | '㊱'..='㊿' => Some(' '),
        _ if c.is_whitespace() => Some(' '),
        _ => Some(narrow(c)),
    };
    let folded = |piece: &str| -> String {
        let piece = WORDS.iter().fold(piece.to_owned(), |text, (word, plain)| text.replace(word, plain));
        piece.chars().filter_map(plain).collect()
    };
    let pieces = text.split_inclusive(['{', '}']);
    pieces.map(|piece| if piece.ends_with('}') { piece.to_owned() } else { folded(piece) }).collect()
}

/// The ASCII character that a full-width one stands for.
pub(super) fn narrow(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
        _ => c,
    }
}

/// Whether `word` is one of `words`, which are set apart by spaces, in either letter case.
pub(super) fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// The side that a folded word names.
pub(super) fn color_of(word: &str) -> Option<Color> {
    [("x b * black", Color::Black), ("o w white", Color::White)]
        .into_iter()
        .find_map(|(words, color)| is_among(word, words).then_some(color))
}

/// The side that folded text says is to move: `White to move`, `Black's turn`, `Next: X` or just `O`.
pub(super) fn side_to_move(text: &str) -> Option<Color> {
    const TURN: &str = "move play turn side next player";
    let words: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric() && c != '*').filter(|word| !word.is_empty()).collect();
    let in_phrase = words.windows(3).find_map(|phrase| {
        color_of(phrase[0]).filter(|_| is_among(phrase[1], "to s") && is_among(phrase[2], TURN))
    });
    in_phrase.or_else(|| {
        let (last, label) = words.split_last()?;
        color_of(last)
            .filter(|_| label.iter().all(|word| is_among(word, TURN) || is_among(word, "to current")))
    })
}

/// A finite decimal, written with a point or a comma.
pub(super) fn decimal(text: &str) -> Option<f64> {
    let text = text.trim();
    let number: Option<f64> = text.parse().ok().or_else(|| fold(text).replace(',', ".").parse().ok());
    number.filter(|number| number.is_finite())
}

/// Whether a trimmed line is a comment. `#1` numbers a row, and `;;` begins one with empty cells.
pub(super) fn is_comment(line: &[u8]) -> bool {
    !matches!(line, [b'#', b'0'..=b'9', ..] | [b';', b';', ..])
        && matches!(line, [b'#' | b'%' | b';', ..] | [b'/', b'/', ..])
}
