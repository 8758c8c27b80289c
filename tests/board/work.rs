//! The file that keeps the user's work.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::client::Board;
use crate::common::flank;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn first_format() -> Value {
    serde_json::from_slice(&fs::read(fixture("board-v1.json")).unwrap()).unwrap()
}

fn sync(board: &Board, store: &Value, since: u64, items: Value) -> Value {
    board.post("work/sync", json!({"store": store, "since": since, "items": items}))
}

fn id_of(board: &Board) -> Value {
    sync(board, &Value::Null, 0, json!({}))["store"].clone()
}

#[test]
fn two_servers_on_one_file_keep_each_others_work() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new folder/work.json");
    let boards = [Board::with_work(&path), Board::with_work(&path)];
    boards[0].post("work/save", json!({"a": 1, "gone": 2}));
    boards[1].post("work/save", json!({"b": [3], "gone": null}));
    drop(boards);
    assert_eq!(Board::with_work(&path).post("work", json!({})), json!({"a": 1, "b": [3]}));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777, 0o600);
}

#[test]
fn a_write_is_refused_whole_if_it_missed_a_change_to_one_of_its_items() {
    let board = Board::start();
    let store = id_of(&board);
    let answer = |revision, accepted, items| json!({"store": store, "revision": revision, "accepted": accepted, "items": items});
    assert_eq!(sync(&board, &store, 0, json!({"a": "1"})), answer(1, true, json!({})));
    assert_eq!(sync(&board, &store, 0, json!({"a": "2", "b": "2"})), answer(1, false, json!({"a": "1"})));
    assert_eq!(sync(&board, &store, 0, json!({"c": "3"})), answer(2, true, json!({"a": "1"})));
    assert_eq!(sync(&board, &store, 2, json!({"a": null})), answer(3, true, json!({})));
    assert_eq!(sync(&board, &store, 2, json!({})), answer(3, true, json!({"a": null})));
    // The client knows a later revision if the file has been restored from a backup.
    assert_eq!(sync(&board, &store, 9, json!({"c": "4"})), answer(3, false, json!({})));
    assert_eq!(board.post("work", json!({})), json!({"c": 3}));
}

#[test]
fn a_write_for_one_file_is_refused_by_another_and_by_a_copy() {
    let folder = tempfile::tempdir().unwrap();
    let [own, copy, other] = ["own", "copy", "other"].map(|name| folder.path().join(name));
    let store = id_of(&Board::with_work(&own));
    fs::copy(&own, &copy).unwrap();
    for path in [&copy, &other, &own] {
        let answer = sync(&Board::with_work(path), &store, 0, json!({"a": "1"}));
        assert_eq!(answer["accepted"], *path == own, "{}", path.display());
    }
}

#[test]
fn the_first_format_opens_whole_and_its_file_is_left_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("work.json");
    fs::copy(fixture("board-v1.json"), &path).unwrap();
    let mut items = first_format()["items"].clone();
    let board = Board::with_work(&path);
    assert_eq!(board.post("work", json!({})), items);

    board.post("work/save", json!({"mode": "drill", "study/1": null}));
    items["mode"] = "drill".into();
    items.as_object_mut().unwrap().remove("study/1");
    assert_eq!(Board::with_work(&path).post("work", json!({})), items);
    assert_eq!(fs::read(&path).unwrap(), fs::read(fixture("board-v1.json")).unwrap());
    assert!(folder.path().join("work.sqlite").exists());

    fs::remove_file(&path).unwrap();
    assert_eq!(Board::with_work(&path).post("work", json!({})), items);
}

#[test]
fn a_study_that_an_older_flank_changes_after_the_migration_is_kept_beside_the_imported_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("work.json");
    let mut stored = first_format();
    let notes_after = |stored: &Value| {
        fs::write(&path, stored.to_string()).unwrap();
        let items = Board::with_work(&path).post("work", json!({}));
        let studies = items.as_object().unwrap().iter().filter(|(name, _)| name.starts_with("study/"));
        studies.map(|(_, study)| study["root"]["note"].clone()).collect::<Value>()
    };
    assert_eq!(notes_after(&stored), json!([null]));
    stored["items"]["study/1"]["shown"] = 2.into();
    assert_eq!(notes_after(&stored), json!([null]));
    stored["items"]["study/1"]["root"]["note"] = "later".into();
    assert_eq!(notes_after(&stored), json!([null, "later"]));
}

#[test]
fn the_second_format_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("work.sqlite");
    fs::copy(fixture("board-v2.sqlite"), &path).unwrap();
    assert_eq!(Board::with_work(&path).post("work", json!({})), first_format()["items"]);
}

#[test]
fn a_file_that_holds_anything_else_is_left_alone() {
    // SQLite's header has `user_version` at byte 60 and `application_id` at byte 68.
    let altered = |at: usize| {
        let mut bytes = fs::read(fixture("board-v2.sqlite")).unwrap();
        bytes[at + 3] += 1;
        bytes
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    for (bytes, cause) in [
        (b"f5d6c3\n".into(), "not a file of flank's board"),
        (br#"{"format":"flank-board/7"}"#.into(), "flank-board/7"),
        (altered(60), "its version is 3"),
        (altered(68), "not a file of flank's board"),
    ] {
        fs::write(&file, &bytes).unwrap();
        let run = flank(&["board", "--port", "0", "--no-open", "--work", file.path().to_str().unwrap()], "");
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{}", run.stderr);
        assert_eq!(fs::read(&file).unwrap(), bytes);
    }
}
