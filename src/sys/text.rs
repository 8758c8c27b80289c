//! Other people's text, made safe to show.

/// How many characters of a text a message quotes.
const EXCERPT_CHARS: usize = 30;

/// `text` with its control characters, which could break a line or drive a terminal, made spaces. So
/// are U+FFFE and U+FFFF, the only other characters that XML forbids.
pub(crate) fn printable(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

/// The start of `text`, quoted for a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(EXCERPT_CHARS) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_character_that_xml_forbids_is_printable() {
        assert_eq!(super::printable("é\u{0}\u{1b}\u{fffe}\u{ffff}高"), "é    高");
    }
}
