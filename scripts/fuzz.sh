#!/usr/bin/env bash
# Fuzzes the parsers on stable Rust. Needs `cargo install cargo-fuzz` and a C++ compiler.
#
#   scripts/fuzz.sh SECONDS [TARGET...]     each target for that long; all of them by default
#
# It starts from fuzz/seeds and the tests' fixtures, keeps what it learns in fuzz/corpus, and stops
# at the first fault, whose input is left in fuzz/artifacts.
set -euo pipefail

if [ $# -lt 1 ]; then
    echo "usage: $0 SECONDS [TARGET...]" >&2
    exit 2
fi
cd "$(dirname "$0")/.."
seconds=$1
shift
targets=${*:-$(cargo fuzz list)}

for target in $targets; do
    corpus=fuzz/corpus/$target
    mkdir -p "$corpus"
    case $target in
        # Those that end in a checksum are without it, since the target adds one.
        book)
            cp tests/fixtures/book-v2.bin fuzz/seeds/book/* "$corpus"
            for name in book-v1 book-packed-v1; do
                head -c $(($(wc -c <tests/fixtures/$name.bin) - 4)) tests/fixtures/$name.bin >"$corpus/$name"
            done
            ;;
        weights) cp crates/core/tests/fixtures/weights-v1.seed tests/fixtures/selfplay-v1.games "$corpus" ;;
        match_records) cp tests/fixtures/match/records-1.jsonl fuzz/seeds/"$target"/* "$corpus" ;;
        *) cp fuzz/seeds/"$target"/* "$corpus" ;;
    esac
    # Overflow checks are on. Sanitizers need nightly Rust, and no parser has unsafe code.
    cargo fuzz run --sanitizer none --codegen-units 16 "$target" -- \
        -max_total_time="$seconds" -timeout=20 -max_len=2048 -close_fd_mask=1
done
