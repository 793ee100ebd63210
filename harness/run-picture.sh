#!/bin/sh
# `make picture` for one lab:  run-picture.sh BUILD_FOLDER
#
# Runs each of PICTURE_RUNS, whose input is named `picture`, and writes that input and every output
# as PNG files. The student's PICTURE, if there is one, takes the place of the recipe's.
set -u

build=$1
: "${PICTURE_RUNS=}" "${PICTURE=}" "${DEVICE=}" "${SEED:=1}" "${SOURCE:=.}"
pictures=$build/pictures
folder=$build/cases/picture
own=$build/own-picture.npy

# show ARRAY NAME
show() {
    "$build/png_tool" write "$1" "$pictures/$2.png" && printf '%s\n' "$pictures/$2.png"
}

# draw RUN
draw() {
    parameters=$(printf '%s\n' "$1" | sed -e 's/^[^:]*:\{0,1\}//' -e 's/,/ /g')
    rm -rf "$folder"
    # shellcheck disable=SC2086 # each parameter is a word
    "$build/reference" make "${1%%:*}" "$SEED" "$folder" $parameters &&
        find -L "$SOURCE/" -maxdepth 1 \( -name '*.cl' -o -name '*.h' \) -exec cp {} "$folder" \; || return
    [ -z "$PICTURE" ] || cp "$own" "$folder/in/picture.npy" || return
    [ -f "$pictures/original.png" ] || show "$folder/in/picture.npy" original || return
    (cd "$folder" && exec ../../lab ${DEVICE:+--device "$DEVICE"} "${1%%:*}" .) || {
        echo "The task ${1%%:*} ended with status $?, so it has no picture." >&2
        return 1
    }
    for output in "$folder"/out/*.npy; do
        show "$output" "$(basename "$output" .npy)" || return
    done
}

# Not every shell expands the ~ in PICTURE=~/cat.png.
case $PICTURE in \~/*) PICTURE=$HOME/${PICTURE#??} ;; esac
# Read it first: it may be one of the pictures that this run replaces.
[ -z "$PICTURE" ] || "$build/png_tool" read "$PICTURE" "$own" || exit
rm -rf "$pictures" && mkdir -p "$pictures" || exit

status=0
for run in $PICTURE_RUNS; do
    draw "$run" || status=1
done
rm -f "$own"
exit "$status"
