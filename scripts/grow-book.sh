#!/usr/bin/env bash
# Grows the built-in book further, with flank's own search and the weights that $FLANK has built in.
#
#   scripts/grow-book.sh CORE_HOURS [FOLDER]
#
# It starts from crates/book/book.bin, works in FOLDER (target/book by default), and at the end replaces
# that file. Kill it at any time: the same command goes on from where it was. Growth ends with the
# hours or at $POSITIONS positions, whichever comes first. $THREADS is the number of cores to use, all by default.
set -euo pipefail

if [ $# -lt 1 ]; then
    echo "usage: $0 CORE_HOURS [FOLDER]" >&2
    exit 2
fi
root=$(cd "$(dirname "$0")/.." && pwd)
flank=${FLANK:-$root/target/release/flank}
threads=${THREADS:-$(getconf _NPROCESSORS_ONLN)}
budget=$(awk -v hours="$1" 'BEGIN { printf "%d", hours * 3600 }')
# A first look-up late in a line unpacks the whole book, which at this size nears 50 ms.
positions=${POSITIONS:-650000}
folder=${2:-$root/target/book}
built_in=$root/crates/book/book.bin
book=$folder/grown.book

# The time spent is noted after each slice. A search that the end of a slice cuts off is lost.
slice_seconds=400
# A stage leaves room for this many positions for each percent of the budget that comes after it.
reserve=1000

mkdir -p "$folder"
[ -e "$book" ] || "$flank" book merge "$built_in" --out "$book"
[ -e "$folder/spent" ] || echo 0 >"$folder/spent"

# stage PERCENT 'FLAGS'...: builds with each set of flags in turn, until none has more to ask or room to add, or that share
# of the budget is used. Each slice starts at the first set, because the later ones make new work for it.
stage() {
    local until=$((budget * $1 / 100)) room=$((positions - reserve * (100 - $1))) flags words spent seconds start
    shift
    while true; do
        for flags in "$@"; do
            spent=$(cat "$folder/spent")
            seconds=$(((until - spent) / threads))
            [ "$seconds" -gt 0 ] || return 0
            seconds=$((seconds < slice_seconds ? seconds : slice_seconds))
            echo "$((100 * spent / budget)) % spent; book build $flags" >&2
            read -ra words <<<"$flags"
            start=$SECONDS
            "$flank" book build "$book" --depth 22 --threads "$threads" --hash $((128 * threads)) \
                --time "$seconds" --positions "$room" "${words[@]}"
            echo $((spent + (SECONDS - start) * threads)) >"$folder/spent.new"
            mv "$folder/spent.new" "$folder/spent"
            [ $((SECONDS - start)) -lt "$seconds" ] || continue 2
        done
        return 0
    done
}

# Scores of two networks do not compare, so the leaves of any other come first. With --plies 0 none is added.
stage 100 '--refresh --plies 0'

# The network misjudges some openings by 2 discs for twenty moves on end, and only lines that end in a solve show
# which moves are really best. Each rung is a margin, and the plies in which a move within it is put to that test.
# An early move has more of the book behind it, so it gets a wider margin.
ladder=()
for rung in 1:22 0.5:36 1.5:22 2.5:8 1.75:22 1:36 3:8 1.95:22 2.5:14 1.5:36 2.5:22 3:22; do
    ladder+=("--within ${rung%:*} --verify ${rung#*:} --solve 24")
done
repertoires='--within 2 --alternatives 4 --plies 20'

stage 85 "${ladder[@]::3}" "$repertoires" "${ladder[@]:3}"
# With --plies 0 nothing grows, and the leaves of these lines are only searched for longer.
stage 92 '--within 2 --plies 0 --main-depth 28'
# Whatever the last searches brought within the margins is completed.
stage 100 "${ladder[@]::3}" "$repertoires" "${ladder[@]::2}"

"$flank" book export --book "$book" --to packed >"$folder/book.bin"
mv "$folder/book.bin" "$built_in"
echo "$built_in has $(wc -c <"$built_in") bytes; build flank again to use it" >&2
