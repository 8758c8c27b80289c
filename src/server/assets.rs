//! The files of the page, which are part of the program. No request reads the disk.

use include_dir::{Dir, include_dir};

static APP: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/app");
static SHARED: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/shared");

/// The media type and the contents of the file at `path`.
pub(super) fn find(path: &str) -> Option<(&'static str, &'static [u8])> {
    let path = if path == "/" { "/app/index.html" } else { path };
    let file = match path.strip_prefix('/')?.split_once('/')? {
        ("app", name) => APP.get_file(name),
        ("shared", name) => SHARED.get_file(name),
        _ => None,
    };
    let kind = match path.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    Some((kind, file?.contents()))
}
