#!/usr/bin/env bash
# Grows the built-in book further, with flank's own search and the weights that $FLANK has built in.
#
#   scripts/grow-book.sh CORE_HOURS [FOLDER]
#
# It starts from crates/book/book.bin, works in FOLDER (target/book by default), and at the end replaces
# that file. Kill it at any time: the same command goes on from where it was. Give more hours to grow
# further. $THREADS is the number of cores to use, all by default.
set -euo pipefail

if [ $# -lt 1 ]; then
    echo "usage: $0 CORE_HOURS [FOLDER]" >&2
    exit 2
fi
root=$(cd "$(dirname "$0")/.." && pwd)
flank=${FLANK:-$root/target/release/flank}
threads=${THREADS:-$(getconf _NPROCESSORS_ONLN)}
budget=$(awk -v hours="$1" 'BEGIN { printf "%d", hours * 3600 }')
folder=${2:-$root/target/book}
built_in=$root/crates/book/book.bin
book=$folder/grown.book

# The time spent is noted after each slice. A search that the end of a slice cuts off is lost.
slice_seconds=900

mkdir -p "$folder"
[ -e "$book" ] || "$flank" book merge "$built_in" --out "$book"
[ -e "$folder/spent" ] || echo 0 >"$folder/spent"

build() {
    "$flank" book build "$book" --depth 20 --threads "$threads" --hash $((128 * threads)) "$@"
}

# stage PERCENT FLAG...: builds until the flags have nothing more to ask, or that share of the budget is gone.
stage() {
    local until=$((budget * $1 / 100)) spent seconds start
    shift
    while spent=$(cat "$folder/spent") && seconds=$(((until - spent) / threads)) && [ "$seconds" -gt 0 ]; do
        seconds=$((seconds < slice_seconds ? seconds : slice_seconds))
        echo "$((100 * spent / budget)) % spent; book build $*" >&2
        start=$SECONDS
        build --time "$seconds" "$@"
        echo $((spent + (SECONDS - start) * threads)) >"$folder/spent.new"
        mv "$folder/spent.new" "$folder/spent"
        [ $((SECONDS - start)) -ge "$seconds" ] || break
    done
}

# Scores of two networks do not compare, so the leaves of any other come first. With --positions 1 none is added.
stage 100 --refresh --positions 1
# The main lines grow towards move 30, the earliest and the best first.
stage 50 --within 2 --alternatives 4 --plies 30 --main-depth 26
# The very best go on to where they can be solved.
stage 65 --within 0.5 --alternatives 4 --plies 32 --main-depth 28 --solve 28
# The ends of all main lines get ever longer searches. A line that these bring within the margin grows too.
for depth in 28 30 32 34; do
    stage 100 --within 2 --alternatives 4 --plies 22 --main-depth "$depth" --solve 28
done
stage 100 --within 2 --alternatives 4 --plies 32 --main-depth 34 --solve 30

"$flank" book export --book "$book" --to packed >"$folder/book.bin"
mv "$folder/book.bin" "$built_in"
echo "$built_in has $(wc -c <"$built_in") bytes; build flank again to use it" >&2
