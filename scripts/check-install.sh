#!/usr/bin/env bash
# Installs flank from the folder and from git, and checks that each binary plays and solves from
# an empty folder, with the node count and the speed of the checkout's own build.
#
#   scripts/check-install.sh
#
# It tests what is committed, and builds the release binary three times. Keep the machine idle.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$checkout"

fail() {
    echo "$0: $*" >&2
    exit 1
}

cargo build --quiet --locked --release
# Each crate is built again from its package alone.
cargo package --quiet --locked --workspace --target-dir "$scratch/target"
for crate in "$scratch"/target/package/*.crate; do
    size=$(wc -c <"$crate")
    [ "$size" -lt 10000000 ] || fail "${crate##*/} has $size bytes, which is over 10 MB"
    echo "${crate##*/}: $size bytes"
done

# Outside the checkout, so that nothing but the manifest shapes the build.
mkdir "$scratch/empty"
cd "$scratch/empty"
# Each way has its own target folder, or cargo would reuse the other's build.
install() {
    cargo install --quiet --locked --root "$scratch/$1" --target-dir "$scratch/target-$1" "${@:2}"
}
install path --path "$checkout"
install git --git "file://$checkout" flank

# field NAME BINARY
field() {
    "$2" bench --threads 1 | sed -n "s/^$1: //p"
}

own=$checkout/target/release/flank
ending='-OOO-X-----OOX-OOOOOOOOOXXXOOXOO-XXXXXOOXXOXXOX---XOOO-X--OOO--- X'
solve() {
    echo "$ending" | "$1" solve --json --threads 1 - | grep -o '"score":[-0-9]*'
}
for way in path git; do
    flank=$scratch/$way/bin/flank
    printf 'play black f5\ngenmove white\n' | "$flank" | grep -Eq '^= (d6|f4|f6)$' || fail "$way: it does not play"
    [ "$(solve "$flank")" = "$(solve "$own")" ] || fail "$way: it solves to another score"
    [ "$(field nodes "$flank")" = "$(field nodes "$own")" ] || fail "$way: it searches another tree"
    percent=$(for _ in 1 2 3 4 5; do
        echo $((100 * $(field 'nodes a second' "$flank") / $(field 'nodes a second' "$own")))
    done | sort -n | sed -n 3p)
    echo "$way: plays and solves, at $percent % of the checkout's speed"
    [ "$percent" -ge 90 ] || fail "$way: it is slower"
done
