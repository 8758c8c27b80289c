#!/usr/bin/env bash
# Gathers what a C programmer needs, from cargo's output into a folder:
#
#   cargo build --release -p flank-c && bindings/c/pack.sh target/release FOLDER
set -euo pipefail
[[ $# -eq 2 ]] || { echo "usage: $0 CARGO_OUTPUT FOLDER" >&2; exit 2; }
here=$(dirname "$0")

mkdir -p "$2/include" "$2/lib"
libraries=()
for library in "$1"/libflank_c.{so,dylib,a} "$1"/flank_c.{dll,dll.lib,lib}; do
    [[ ! -e $library ]] || libraries+=("$library")
done
[[ ${#libraries[@]} -ge 2 ]] || { echo "$0: $1 lacks the libraries; build the package flank-c" >&2; exit 1; }
cp "${libraries[@]}" "$2/lib"
cp "$here/include/flank.h" "$2/include"
cp "$here/examples/play.c" "$here"/../../LICENSE-{APACHE,MIT} "$2"
# Otherwise a program would look for the library where it was built.
[[ ! -e $2/lib/libflank_c.dylib ]] || install_name_tool -id @rpath/libflank_c.dylib "$2/lib/libflank_c.dylib"
