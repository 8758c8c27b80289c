#!/usr/bin/env bash
# Grows the built-in book further, with flank's own search and the weights that $FLANK has built in.
#
#   scripts/grow-book.sh CORE_HOURS [FOLDER]
#
# It starts from crates/book/book.bin, works in FOLDER (target/book by default), and at the end replaces
# that file. Kill it at any time: the same command goes on from where it was. Give more hours to grow
# further. $THREADS is the number of cores to use, all by default, and $POSITIONS is about the size to reach.
set -euo pipefail

if [ $# -lt 1 ]; then
    echo "usage: $0 CORE_HOURS [FOLDER]" >&2
    exit 2
fi
root=$(cd "$(dirname "$0")/.." && pwd)
flank=${FLANK:-$root/target/release/flank}
threads=${THREADS:-$(getconf _NPROCESSORS_ONLN)}
budget=$(awk -v hours="$1" 'BEGIN { printf "%d", hours * 3600 }')
positions=${POSITIONS:-400000}
folder=${2:-$root/target/book}
built_in=$root/crates/book/book.bin
book=$folder/grown.book

# The time spent is noted after each slice. A search that the end of a slice cuts off is lost.
slice_seconds=900

mkdir -p "$folder"
[ -e "$book" ] || "$flank" book merge "$built_in" --out "$book"
[ -e "$folder/spent" ] || echo 0 >"$folder/spent"

build() {
    "$flank" book build "$book" --depth 22 --threads "$threads" --hash $((128 * threads)) "$@"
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

# solve_best_lines PERCENT FLAG...: takes the best lines on to where they can be solved. The network misjudges some
# openings by 2 discs for twenty moves on end, and only this shows which lines are really the main ones.
solve_best_lines() {
    for within in 0.5 1 1.5; do
        stage "$@" --within "$within" --plies 36 --solve 24
    done
}

# generation PERCENT DEPTH: grows to that share of the positions, and spends up to that share of the budget.
# Growth and longer searches take turns, because each changes which lines deserve the other.
generation() {
    local room=$((positions * $1 / 100))
    solve_best_lines "$1" --positions "$room"
    stage "$1" --within 2 --alternatives 4 --plies 22 --positions "$room"
    # The errors of estimates add up along a line, so one that is really perfect may seem to lose 4 discs.
    stage "$1" --within 4 --plies 20 --positions "$room"
    # With --plies 0 nothing grows, and the leaves of these lines are only searched for longer.
    stage "$1" --within 2 --plies 0 --main-depth "$2"
}

generation 60 28
generation 75 32
generation 90 36
# Whatever the last searches brought within the margins is completed.
solve_best_lines 97
stage 100 --within 2 --alternatives 4 --plies 20

"$flank" book export --book "$book" --to packed >"$folder/book.bin"
mv "$folder/book.bin" "$built_in"
echo "$built_in has $(wc -c <"$built_in") bytes; build flank again to use it" >&2
