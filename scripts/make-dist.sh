#!/bin/sh
# Writes the instructors' source tarball, solutions and tests included. It needs no git.
#
#     make-dist.sh VERSION
set -eu

cd "$(dirname "$0")/.."
name=clkit-$1
staged=$(mktemp -d)
trap 'rm -rf "$staged"' EXIT

scripts/copy-course.sh tarball "$staged/$name"
tar -C "$staged" --sort=name --owner=0 --group=0 --numeric-owner \
    ${SOURCE_DATE_EPOCH:+"--mtime=@$SOURCE_DATE_EPOCH"} -czf "$staged/$name.tar.gz" "$name"
mkdir -p build
mv "$staged/$name.tar.gz" build/
echo "Wrote build/$name.tar.gz. It holds the solutions, so keep it from students."
