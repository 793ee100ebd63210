#!/bin/sh
# Prints the patch that turns a solution into the edited copy of it in FOLDER.
set -eu

if [ $# -ne 2 ] || [ ! -d "$1" ] || [ ! -d "$2" ]; then
    echo "usage: $0 solutions/NN-name FOLDER" >&2
    exit 2
fi

for file in host.c kernel.cl; do
    if [ -f "$1/$file" ] && [ -f "$2/$file" ]; then
        # diff exits with 1 when the files differ.
        diff -U2 --label "a/$file" --label "b/$file" "$1/$file" "$2/$file" || [ $? -eq 1 ]
    fi
done
