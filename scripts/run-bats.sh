#!/bin/sh
# Runs Bats files, one a processor, and prints each file's results in one piece.
set -eu

# shellcheck disable=SC2016 # the inner shell expands these
printf '%s\0' "$@" | xargs -0 -n 1 -P "$(nproc)" sh -c '
    status=0
    results=$(bats --tap "$1" 2>&1) || status=1
    printf "== %s\n%s\n" "$1" "$results"
    exit $status' sh
