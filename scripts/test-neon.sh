#!/usr/bin/env bash
# Runs the kernel, evaluation and search tests for 64-bit ARM under emulation.
#
#   scripts/test-neon.sh [PREFIX]
#
# Needs Debian's qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross, and a Rust with the
# aarch64-unknown-linux-gnu target: the one on the PATH, or one in PREFIX, such as
#
#   micromamba create -p PREFIX -c conda-forge rust=1.94.0 rust-std-aarch64-unknown-linux-gnu=1.94.0
set -euo pipefail

if [ $# -gt 0 ]; then
    PATH=$(cd "$1" && pwd)/bin:$PATH
fi
cd "$(dirname "$0")/.."

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu'
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
cargo test --locked --lib --target aarch64-unknown-linux-gnu --target-dir target/neon -- \
    kernels:: board::perft eval:: search::tests::every_isa search::tests::solves_agree \
    search::tests::sweeping search::tests::threads_that_share train::network
