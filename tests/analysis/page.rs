//! The web page of a review, as text and in a real browser.

use std::io::Write;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::common::flank;
use crate::writing::AWKWARD_NAMES;
use crate::{WIPEOUT, game_with_pass, lines, path_text};

/// Uses the page as a reader would, then replaces it with what it saw.
const READER: &str = r#"<script>
const shown = (selector) => document.querySelector("section:not([hidden]) " + selector);
const state = () => [shown(".caption b").textContent.split(" ")[0], shown(".board").querySelectorAll(".black, .white").length];
const press = (key) => (document.dispatchEvent(new KeyboardEvent("keydown", { key })), state());
const click = (selector) => (shown(selector).click(), state());
const seen = { start: state(), scores: [...shown(".board").querySelectorAll(".square")].filter((s) => s.textContent).length };
Object.assign(seen, { right: press("ArrowRight"), next: click("[data-go=next]"), board: click(".played"), left: press("ArrowLeft") });
Object.assign(seen, { end: press("End")[1], home: press("Home"), down: press("ArrowDown")[0], listed: shown("[data-step] b").textContent.split(" ")[0] });
press("End");
seen.mistake = click("[data-step]")[0];
shown(".graph").dispatchEvent(new MouseEvent("click", { clientX: 0 }));
seen.graph = state();
seen.overflows = [320, 1200].map((width) => ((document.body.style.width = width + "px"), document.body.scrollWidth > width));
seen.names = [...chooser.options].map((_, index) => ((chooser.selectedIndex = index), chooser.onchange(), shown("bdi").textContent));
seen.scripts = document.scripts.length;
document.body.textContent = "SEEN" + JSON.stringify(seen) + "SEEN";
</script>"#;

fn write_page(folder: &Path) -> String {
    let path = folder.join("review.html");
    let moves = |index| if index == 0 { game_with_pass().transcript() } else { WIPEOUT.into() };
    let games = (0..)
        .zip(AWKWARD_NAMES)
        .map(|(index, name)| json!({"black": name, "event": name, "moves": moves(index)}));
    let run = flank(
        &["review", "--depth", "1", "--exact", "6", "--threads", "1", "--html", path_text(&path)],
        lines(games),
    );
    assert_eq!(run.code, Some(0), "{}", run.stderr);
    std::fs::read_to_string(path).unwrap()
}

#[test]
fn the_page_needs_nothing_else_and_names_are_not_markup() {
    let page = write_page(tempfile::tempdir().unwrap().path());
    for outside in ["http:", "https:", "src=", "href=", "url(", "@import"] {
        assert!(!page.contains(outside), "{outside}");
    }
    assert_eq!([page.matches("<script").count(), page.matches("<svg").count()], [1, AWKWARD_NAMES.len()]);
}

#[test]
fn keys_and_clicks_step_through_the_game_in_a_browser() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("used.html");
    std::fs::write(&path, write_page(folder.path()).replace("</body>", READER)).unwrap();
    let mut browser = Command::new("chromium");
    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
    browser.args(["--disable-background-networking", "--disable-component-update", "--window-size=500,800"]);
    // Chromium will not start as root with its sandbox. The owner of a new file is this user.
    #[cfg(unix)]
    browser.args(
        (std::os::unix::fs::MetadataExt::uid(&path.metadata().unwrap()) == 0).then_some("--no-sandbox"),
    );
    browser.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    let Ok(output) = browser.arg("--dump-dom").arg(&path).output() else {
        return writeln!(std::io::stderr(), "skipped: chromium is absent").unwrap();
    };
    let dom = String::from_utf8_lossy(&output.stdout);
    let text = dom.split("SEEN").nth(1).expect("the browser shows the page");
    let seen: Value = serde_json::from_str(&text.replace("&lt;", "<").replace("&gt;", ">"))
        .expect("the scripts ran to their end");
    let first_mistake = &seen["listed"];
    let expected = json!({
        "start": ["1.", 4], "scores": 4, "right": ["2.", 5], "next": ["3.", 6], "board": ["4.", 7], "left": ["3.", 6],
        "end": 64 - game_with_pass().position().empties(), "home": ["1.", 4], "graph": ["1.", 4],
        "listed": first_mistake, "down": first_mistake, "mistake": first_mistake,
        "overflows": [false, false], "names": AWKWARD_NAMES, "scripts": 2,
    });
    assert_eq!(seen, expected);
}
