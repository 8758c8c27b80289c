//! Text that is not UTF-8.

use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use flank::{Encoding, ReadErrorKind, ReadOptions};

use crate::{COW, TIGER, read, read_with};

fn named(label: &str) -> ReadOptions {
    ReadOptions::default().encoding(label.parse::<Encoding>().unwrap())
}

#[test]
fn a_record_that_does_not_decode_is_refused_and_the_next_is_read() {
    for (encoding, name) in [(SHIFT_JIS, "高梨"), (WINDOWS_1252, "Loïc"), (WINDOWS_1251, "Ян")] {
        for text in [
            format!("black,moves\n{name},{TIGER}\nBo,{COW}\n"),
            format!("# {name}\nBlack: {name}\n{TIGER}\n\nBlack: Bo\n{COW}\n"),
            format!("{TIGER}\nBlack: {name}\n\n{COW}\nBlack: Bo\n"),
            format!("[Black \"{name}\"]\n1. f5 *\n[Black \"Bo\"]\n1. c4 *\n"),
            format!("(;GM[2]PB[{name}];B[f5])(;GM[2]PB[Bo];B[f5])"),
            format!("{{\"black\":\"{name}\",\"moves\":\"f5\"}}\n{{\"black\":\"Bo\",\"moves\":\"f5\"}}"),
        ] {
            let bytes = encoding.encode(&text).0;
            let outcome = read(&bytes);
            assert_eq!(outcome.names(), ["Bo/"], "{text}");
            let [error] = &outcome.errors[..] else { panic!("{text}: {:?}", outcome.messages()) };
            assert_eq!((error.kind(), error.place().record()), (ReadErrorKind::Encoding, Some(1)), "{text}");
            assert!(error.reason().contains("--encoding"));
            assert_eq!(read_with(&bytes, named(encoding.name())).names(), [&format!("{name}/"), "Bo/"]);
        }
    }
}

#[test]
fn a_named_encoding_may_fail_too() {
    assert_eq!(read_with(b"Black: \x81\nf5", named("shift_jis")).errors[0].kind(), ReadErrorKind::Encoding);
    assert!("klingon".parse::<Encoding>().is_err());
}

#[test]
fn each_sgf_game_may_declare_its_encoding() {
    // In Shift_JIS these names end in the bytes of a backslash and of a bracket.
    let japanese = "(;GM[2]CA[Shift_JIS]PB[表]PW[ゾ];B[f5])";
    // These bytes are valid UTF-8 as well.
    let chinese = GBK.encode("(;GM[2]CA[GB2312]PB[卢伟];B[f5])").0;
    let all = [&*SHIFT_JIS.encode(japanese).0, &chinese, "(;GM[2]PB[José];B[f5])".as_bytes()].concat();
    assert_eq!(read(all).names(), ["表/ゾ", "卢伟/", "José/"]);
    assert_eq!(read_with(japanese, named("utf-8")).names(), ["表/ゾ"]);
    assert_eq!(flank::parse_game(japanese).unwrap().black, "表");
}

#[test]
fn a_damaged_value_in_a_declared_encoding_is_named_and_left_out() {
    let outcome = read(b"(;GM[2]CA[UTF-8]PB[Jos\xc3\xa9]PW[Ren\xc3];B[f5])");
    assert_eq!(outcome.names(), ["José/"]);
    assert!(outcome.messages()[0].starts_with("in:1: game 1: PW is left out"), "{:?}", outcome.messages());
}
