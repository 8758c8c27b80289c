#!/usr/bin/env bash
# Trains evaluation weights from flank's own play. docs/internals/training.md explains the method.
#
#   scripts/train.sh FOLDER next [EARLIER...]   one more generation, from the built-in weights. It is also fitted to
#                                               the deep games in the folders of EARLIER generations
#   scripts/train.sh FOLDER rebuild             shallow games, the first by flank 0.1.0's network, and then one generation
#   scripts/train.sh FOLDER scratch             the same, starting from weights that know nothing
#
# FOLDER, outside the repository, collects the games and weights. A run that was killed goes on from its last
# finished step when it is started again. It ends with FOLDER/candidate.weights and a match against the built-in
# weights. If the candidate wins, copy it to crates/weights/weights.bin.
#
# FLANK names the binary, and PERCENT scales every step: 100 by default, 1 for a quick trial.
set -euo pipefail

percent=${PERCENT:-100}
if [ $# -lt 2 ] || ! [[ $2 =~ ^(next|rebuild|scratch)$ && $percent =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: [FLANK=BINARY] [PERCENT=WHOLE_NUMBER] $0 FOLDER next|rebuild|scratch [EARLIER_FOLDER...]" >&2
    exit 2
fi
folder=$1
repository=$(dirname "$0")/..
flank=${FLANK:-$repository/target/release/flank}
mkdir -p "$folder"

# A slip in a folder's name would otherwise show only after hours of play.
shopt -s nullglob
for earlier in "${@:3}"; do
    found=("$earlier"/*.depth8.games)
    if [ ${#found[@]} -eq 0 ]; then
        echo "$earlier holds no generation's games" >&2
        exit 1
    fi
done

# What the next step plays with, or goes on from.
weights=()
games=()
steps=0
built_in=$(cksum < "$repository/crates/weights/weights.bin" | cut -d' ' -f1)
# Each generation needs openings of its own, even if the last one's candidate lost.
seed=$((built_in + 100 * $#))

# A finished step is taken as it is, so it has to be this run's.
run="$2 from the built-in weights $built_in"
[ -s "$folder/run" ] || echo "$run" > "$folder/run"
if [ "$(cat "$folder/run")" != "$run" ]; then
    echo "$folder holds another run, $(cat "$folder/run"): name a new folder" >&2
    exit 1
fi

# step EXTENSION COMMAND FLAGS...: runs `flank train` unless its file, left in $made, is there already.
step() {
    steps=$((steps + 1))
    made=$folder/$(printf %02d "$steps").$1
    if [ ! -e "$made" ]; then
        echo "$made: ${*:2:7}" >&2
        rm -f "$made.part"
        "$flank" train "${@:2}" ${weights[@]+"${weights[@]}"} --out "$made.part"
        mv "$made.part" "$made"
    fi
}

# play DEPTH EXACT GAMES
play() {
    step "depth$1.games" play --depth "$1" --exact "$2" --games $(($3 * percent / 100)) --seed $((seed + steps))
    games+=("$made")
}

fit() {
    step weights fit "$@"
    weights=(--weights "$made")
}

calibrate() {
    step weights calibrate --positions $((percent < 10 ? 2 : 240)) "${games[@]: -1}"
    weights=(--weights "$made")
}

case $2 in
rebuild)
    git -C "$repository" show 27b0c6f:assets/weights.bin > "$folder/first.weights"
    weights=(--weights "$folder/first.weights")
    ;;
scratch)
    # Short generations carry what the solver knows back to the opening.
    weights=(--blank)
    play 1 10 40000
    fit --model tables --lambda 1 --epochs 2 "${games[@]: -1}"
    for _ in $(seq 14); do
        play 2 10 150000
        fit --lambda 0.9 --rate 0.5 "${games[@]: -2}"
    done
    calibrate
    ;;
esac
if [ "$2" != next ]; then
    # Shallow games are cheap enough to teach even the rare rows.
    play 2 10 2400000
    play 2 10 2400000
    fit "${games[@]: -2}"
    play 2 11 3200000
    fit "${games[@]: -3}"
    play 3 11 2900000
    play 4 12 1000000
    # Once the evaluation is good, the noise of later moves costs more than their knowledge brings.
    fit --lambda 0.5 "${games[@]: -5}"
    fit --lambda 0.5 --rate 0.2 "${games[@]: -2}"
    calibrate
    play 6 14 300000
    fit --lambda 0.6 --rate 0.1 "${games[@]: -2}"
    fit --lambda 0.6 --rate 0.03 "${games[@]: -1}"
    calibrate
fi

# A generation. Shallow labels share some of the evaluation's bias, so the deepest games have the last word.
play 8 15 1000000
play 10 16 300000
play 12 17 150000
deep=()
deepest=()
for generation in "$folder" "${@:3}"; do
    deep+=("$generation"/*.depth8.games)
    deepest+=("$generation"/*.depth1?.games)
done
fit --lambda 0.9 --rate 0.4 --epochs 4 "${deep[@]}" "${deepest[@]}"
fit --lambda 0.9 --rate 0.05 "${deepest[@]}"
calibrate

cp "$made" "$folder/candidate.weights"

engine="$(printf %q "$flank") --threads 1 --no-book"
"$flank" match --engine "name=candidate $engine --weights $(printf %q "$folder/candidate.weights")" \
    --engine "name=built-in $engine" --tc 0.2+0.01 --games $((2 * (1 + percent)))
