//! A position drawn as text or as an SVG picture.

use super::Discs;
use crate::board::{Color, Move, Position, Square, squares};

/// The side of a square and the margin round the board, in pixels.
const CELL: usize = 48;
const MARGIN: usize = 24;

/// Nine lines: `X` is Black, `O` White and `.` a legal move.
pub(crate) fn text(position: &Position) -> Vec<String> {
    let cell = |square: Square| match position.disc(square) {
        Some(color) => format!(" {}", color.letter()),
        None if position.board().moves() & square.bit() != 0 => " .".into(),
        None => " -".into(),
    };
    let rows = (0..8).map(|rank| {
        format!("{}{}", rank + 1, Square::all().skip(8 * rank).take(8).map(cell).collect::<String>())
    });
    std::iter::once("  a b c d e f g h".into()).chain(rows).collect()
}

/// The board with `scores`, best first, on their squares, and a dot on each stable disc.
pub(crate) fn svg(position: &Position, scores: &[(Move, Discs)]) -> String {
    let (board, width) = (8 * CELL, 8 * CELL + 2 * MARGIN);
    let height = width + MARGIN / 2;
    let caption = caption(position);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="14" text-anchor="middle" role="img">
<title>{caption}</title>
<rect width="{width}" height="{height}" rx="8" fill="#1d2b24"/>
<rect x="{MARGIN}" y="{MARGIN}" width="{board}" height="{board}" fill="#23784d"/>
<text x="{}" y="{}" fill="#e6efe9">{caption}</text>
"##,
        width / 2,
        height - 13,
    );
    for line in 0..8 {
        let (edge, middle, file) =
            (MARGIN + line * CELL, MARGIN + line * CELL + CELL / 2, char::from(b'a' + line as u8));
        svg += &format!(r##"<path d="M{edge} {MARGIN}v{board}M{MARGIN} {edge}h{board}" stroke="#1d2b24"/>"##);
        svg += &format!(
            r##"<g fill="#a9bdb1"><text x="{middle}" y="17">{file}</text><text x="12" y="{}">{}</text></g>"##,
            middle + 5,
            line + 1
        );
        svg.push('\n');
    }
    let centre = |square: Square| [square.file(), square.rank()].map(|line| MARGIN + line * CELL + CELL / 2);
    let stable = position.board().stable() | position.board().passed().stable();
    for (color, fill) in [(Color::Black, "#15181a"), (Color::White, "#f4f4ef")] {
        for square in squares(position.discs(color)) {
            let [x, y] = centre(square);
            svg += &format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"20\" fill=\"{fill}\"/>\n");
            if stable & square.bit() != 0 {
                svg += &format!(
                    "<rect x=\"{}\" y=\"{}\" width=\"6\" height=\"6\" fill=\"#8a948e\"/>\n",
                    x - 3,
                    y - 3
                );
            }
        }
    }
    for &(played, score) in scores {
        let Some([x, y]) = played.square().map(centre) else { continue };
        let style =
            if score == scores[0].1 { r##"fill="#ffe070" font-weight="bold""## } else { r##"fill="#fff""## };
        svg += &format!("<text x=\"{x}\" y=\"{}\" {style}>{}</text>\n", y + 5, score.short());
    }
    svg + "</svg>\n"
}

/// Whose turn it is, or how the game ended.
pub(crate) fn caption(position: &Position) -> String {
    let [black, white] = [Color::Black, Color::White].map(|color| position.count(color));
    let side = position.side_to_move().title();
    let state = match (position.is_over(), position.must_pass()) {
        (true, _) => "The game is over".into(),
        (_, true) => format!("{side} must pass"),
        _ => format!("{side} to move"),
    };
    format!("{state}: Black {black}, White {white}, {} empty", position.empties())
}
