#!/bin/sh
# Builds the grader in CI, where build/ may come from a cache. A checkout gives every source a new
# date, so the sources' contents decide whether that build is still good.
set -eu

cd "$(dirname "$0")/.."
stamp=build/sources.sum
sources=$(find VERSION scripts/make common harness grader -type f -exec sha256sum {} + | sort | sha256sum)
sum="$(uname -m) $sources"

if [ -f "$stamp" ] && [ "$(cat "$stamp")" = "$sum" ]; then
    touch "$stamp"
    find build -type f -exec touch -r "$stamp" {} +
else
    rm -rf build
fi
make --jobs="$(nproc)"
echo "$sum" >"$stamp"
