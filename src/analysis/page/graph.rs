//! The course of a game as an inline SVG graph of Black's lead.

use crate::analysis::Discs;
use crate::analysis::review::Review;
use crate::board::{Color, Position};

const WIDTH: f64 = 480.0;
const HEIGHT: f64 = 190.0;
/// The plot within the picture; the rest is for labels.
const LEFT: f64 = 34.0;
const RIGHT: f64 = WIDTH - 10.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = HEIGHT - 22.0;
const ZERO: f64 = (TOP + BOTTOM) / 2.0;

pub(super) fn svg(review: &Review) -> String {
    let for_black = |position: &Position, score: Discs| {
        if position.side_to_move() == Color::Black { score } else { -score }.to_f64()
    };
    let leads = review.plies.iter().map(|ply| for_black(&ply.position, ply.best().score));
    let leads: Vec<_> = leads.chain([for_black(&review.last, review.last_score)]).collect();
    let range = (leads.iter().fold(1.0, |most, lead| lead.abs().max(most)) / 8.0).ceil() * 8.0;
    let pitch = (RIGHT - LEFT) / review.plies.len().max(1) as f64;
    let x = |step: usize| LEFT + step as f64 * pitch;
    let y = |lead: f64| ZERO - lead / range * (ZERO - TOP);

    let mut svg = format!(
        r#"<svg class="graph" viewBox="0 0 {WIDTH} {HEIGHT}" data-left="{LEFT}" data-pitch="{pitch}" role="img" aria-label="Black's lead in discs after each move"><rect class="plot" x="{LEFT}" y="{TOP}" width="{}" height="{}"/>"#,
        RIGHT - LEFT,
        BOTTOM - TOP,
    );
    for lead in [range, range / 2.0, 0.0, -range / 2.0, -range] {
        let (y, label) = (y(lead), if lead == 0.0 { "0".into() } else { format!("{lead:+}") });
        svg += &format!(
            r#"<path class="grid" d="M{LEFT} {y}H{RIGHT}"/><text x="{}" y="{}" text-anchor="end">{label}</text>"#,
            LEFT - 5.0,
            y + 4.0
        );
    }
    for (side, sign) in [(Color::Black, 1.0), (Color::White, -1.0)] {
        let outline = area(&leads, sign)
            .into_iter()
            .map(|(step, lead)| format!("L{:.1} {:.1}", LEFT + step * pitch, y(lead)));
        svg +=
            &format!(r#"<path class="{side}" d="M{LEFT} {ZERO}{}V{ZERO}Z"/>"#, outline.collect::<String>());
    }
    if let Some(step) = review.plies.iter().position(|ply| ply.is_exact()) {
        let at = x(step);
        svg += &format!(r#"<path class="solved" d="M{at:.1} {TOP}V{BOTTOM}"/>"#);
        if RIGHT - at > 50.0 {
            let label_y = if leads[leads.len() - 1] > 0.0 { BOTTOM - 6.0 } else { TOP + 14.0 };
            svg += &format!(r#"<text class="inside" x="{:.1}" y="{label_y}">solved</text>"#, at + 5.0);
        }
    }
    svg += &format!(r#"<path class="cursor" d="M{LEFT} {TOP}V{BOTTOM}"/>"#);
    for (step, ply) in review.plies.iter().enumerate() {
        if let Some(number) = ply.number.filter(|number| number % 10 == 0 || *number == 1) {
            svg += &format!(
                r#"<text x="{:.1}" y="{}" text-anchor="middle">{number}</text>"#,
                x(step),
                HEIGHT - 5.0
            );
        }
        if review.is_listed(step) {
            svg += &format!(
                r#"<circle class="{}" cx="{:.1}" cy="{:.1}" r="4"/>"#,
                ply.verdict.name(),
                x(step),
                y(leads[step])
            );
        }
    }
    svg + "</svg>"
}

/// The outline, as steps and leads, of the part of the curve on one side of zero.
fn area(leads: &[f64], sign: f64) -> Vec<(f64, f64)> {
    let mut points = Vec::new();
    for (step, &lead) in leads.iter().enumerate() {
        if let Some(before) = step.checked_sub(1).map(|step| leads[step]).filter(|before| before * lead < 0.0)
        {
            points.push((step as f64 - lead / (lead - before), 0.0));
        }
        points.push((step as f64, if lead * sign > 0.0 { lead } else { 0.0 }));
    }
    points
}
