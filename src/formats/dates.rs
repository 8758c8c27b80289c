//! Dates, which every format writes in its own way.

use itertools::Itertools;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;

/// The date as `2021-03-11` or `2021-03` if that is all that the text says, and otherwise the text.
pub(super) fn tidy(text: &str) -> String {
    // PGN writes what is unknown as question marks.
    let text = text.trim_end_matches(['.', '?']);
    if !matches!(text.len(), 7 | 10) || !text.contains(['.', '/']) {
        return text.into();
    }
    let plain = text.replace(['.', '/'], "-");
    iso(text).filter(|date| *date == plain).unwrap_or(text.into())
}

/// As much of `2021-03-11` as the text gives beyond doubt. `01/02/2021` gives only the year.
pub(super) fn iso(text: &str) -> Option<String> {
    // Game servers stamp their games with seconds since 1970.
    if let (9 | 10, Ok(seconds)) = (text.len(), text.parse::<u32>()) {
        return Some(
            Offset::UTC.to_datetime(Timestamp::from_second(seconds.into()).ok()?).date().to_string(),
        );
    }
    let is_other = |c: char| !c.is_ascii_digit();
    let year = text.split(is_other).find(|digits| digits.len() == 4)?;
    let numeric = text.strip_prefix(year).and_then(|rest| rest.strip_prefix(['-', '.', '/', '年']));
    let Some(rest) = numeric.filter(|rest| !rest.starts_with(is_other)) else {
        return Some(with_named_month(text).map_or(year.into(), |date| date.to_string()));
    };
    // In `2021-1st round`, the 1 is no month.
    let number =
        |digits: &str| digits.split(|c: char| !c.is_ascii_alphanumeric() || c == 'T').next()?.parse().ok();
    let day = rest.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['-', '.', '/', '月']);
    let date = |day| Some(Date::new(year.parse().ok()?, number(rest)?, day).ok()?.to_string());
    day.and_then(number).and_then(date).or_else(|| Some(date(1)?[..7].into())).or(Some(year.into()))
}

/// A day, an English month and a year, with nothing between them but a time and its zone.
fn with_named_month(text: &str) -> Option<Date> {
    let is_zone = |word: &str| word.len() <= 4 && word.ends_with(['T', 'C']) && !"OCT DEC".contains(word);
    let words =
        text.split([' ', ',', '-', '.', '/']).filter(|w| !w.is_empty() && !w.contains(':') && !is_zone(w));
    let triples = words.tuple_windows().map(|(first, second, third)| format!("{first} {second} {third}"));
    let orders = ["%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d"];
    let mut dates =
        triples.cartesian_product(orders).filter_map(|(text, order)| Date::strptime(order, text).ok());
    dates.find(|date| date.year() >= 1000)
}
