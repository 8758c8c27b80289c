#!/usr/bin/env bash
# Trains evaluation weights from flank's own play. docs/training.md explains the method.
#
#   scripts/train.sh FOLDER next      one more generation, from the built-in weights
#   scripts/train.sh FOLDER rebuild   everything, from weights that know nothing
#
# FOLDER, outside the repository, collects the games; a killed run leaves them usable. Each run ends
# with FOLDER/candidate.weights and a match against the built-in weights. If the candidate wins,
# copy it to assets/weights.bin.
#
# FLANK names the binary, and PERCENT scales every step: 100 by default, 1 for a quick trial.
set -euo pipefail

if [ $# -ne 2 ] || { [ "$2" != next ] && [ "$2" != rebuild ]; }; then
    echo "usage: $0 FOLDER next|rebuild" >&2
    exit 2
fi
folder=$1
flank=${FLANK:-$(dirname "$0")/../target/release/flank}
percent=${PERCENT:-100}
candidate=$folder/candidate.weights
# What the next step plays with, or goes on from.
weights=()
mkdir -p "$folder"

# play DEPTH EXACT GAMES
play() {
    local count
    count=$(find "$folder" -name '*.games' | wc -l)
    "$flank" train play ${weights[@]+"${weights[@]}"} --depth "$1" --exact "$2" \
        --games $(($3 * percent / 100)) --out "$folder/$(printf %04d "$count").games"
}

# fit NEWEST_FILES FLAGS...
fit() {
    local files=("$folder"/*.games)
    local skipped=$((${#files[@]} > $1 ? ${#files[@]} - $1 : 0))
    shift
    "$flank" train fit ${weights[@]+"${weights[@]}"} "$@" --out "$candidate" "${files[@]:skipped}"
    weights=(--weights "$candidate")
}

calibrate() {
    "$flank" train calibrate "${weights[@]}" --positions $((2 + 58 * percent / 100)) \
        --out "$candidate" "$folder"/*.games
}

if [ "$2" = rebuild ]; then
    # Short generations carry what the solver knows back to the opening.
    weights=(--blank)
    play 1 10 40000
    fit 1 --model tables --lambda 1 --epochs 2
    for _ in $(seq 14); do
        play 2 10 90000
        fit 2 --lambda 0.9 --rate 0.4
    done
    calibrate
    for depth in 2 2 2 2 3 3 3 3; do
        play "$depth" 11 300000
        fit 4 --rate 0.3
    done
    play 5 13 400000
else
    play 6 14 1000000
fi
fit 12 --rate 0.4 --epochs 2
fit 1 --rate 0.1 --epochs 2
calibrate

engine="$(printf %q "$flank") --threads 1 --no-book"
"$flank" match --engine "name=candidate $engine --weights $(printf %q "$candidate")" \
    --engine "name=built-in $engine" --tc 0.2+0.01 --games $((2 * (1 + 5 * percent)))
