//! Progress bars, drawn on standard error and only if that is a terminal.

use indicatif::{ProgressBar, ProgressStyle};

/// A bar for `total` steps, or a counter if the total is unknown.
pub(super) fn bar(total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => {
            (ProgressBar::new(total), "{bar:30} {human_pos}/{human_len} {elapsed}, {eta} left {wide_msg}")
        }
        None => (ProgressBar::no_length(), "{spinner} {human_pos} in {elapsed} {wide_msg}"),
    };
    bar.with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()))
}
