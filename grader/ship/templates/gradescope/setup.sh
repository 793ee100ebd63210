#!/bin/sh
# Gradescope runs this once, as root, when it builds the autograder's image.
set -eu

SOURCE=${AUTOGRADER:-/autograder}/source
# shellcheck source=/dev/null
. "$SOURCE/settings.sh"
cd "$SOURCE/kit"

sh scripts/install-packages.sh run
# One job: the image may be built with little memory.
make -f scripts/make/build.mk CFLAGS=-O1
rm -rf build/obj

# A grader that cannot work should fail this build, and not the first student.
if ! build/clkit doctor; then
    echo "setup.sh: this system cannot grade. Mend what failed above, or choose another image." >&2
    exit 1
fi
trial=$(mktemp -d)
if ! build/clkit autograde "$LAB" "labs/$LAB" --out "$trial/results.json"; then
    cat "$trial/results.json"
    echo "setup.sh: the grader cannot grade the starter of $LAB on this system." >&2
    exit 1
fi
rm -r "$trial"
echo "The autograder for $LAB is ready."
