#!/usr/bin/env bash
# Type-checks flank for Windows, macOS and ARM Linux. Nothing is linked or run.
#
#   scripts/check-targets.sh [PREFIX]
#
# Needs a Rust with the standard libraries of the targets below: the one on the PATH, after
# `rustup target add TARGET`, or one in PREFIX, such as
#
#   micromamba create -p PREFIX -c conda-forge rust=1.94.0 rust-std-TARGET=1.94.0 ...
set -euo pipefail

if [ $# -gt 0 ]; then
    PATH=$(cd "$1" && pwd)/bin:$PATH
fi
cd "$(dirname "$0")/.."

export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
# Compiling SQLite would need each system's C compiler, and a type check does without it.
export LIBSQLITE3_SYS_USE_PKG_CONFIG=1 SQLITE3_LIB_DIR=/
for target in x86_64-pc-windows-msvc aarch64-apple-darwin aarch64-unknown-linux-gnu; do
    cargo check --locked --lib --bins --target "$target" --target-dir target/others
done
