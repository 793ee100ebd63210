#!/usr/bin/env bash
# `make conformance`: runs piglit's OpenCL C tests under `clkit inspect` (docs/testing.md).
#
# ONLY, PIGLIT, JOBS and TEST_SECONDS come from the environment. The status is 1 if a test fails
# that is not known to, and 2 if the run could not start.
set -u -o pipefail

cd "$(dirname "$0")/../.." || exit 2
: "${ONLY=}" "${PIGLIT=}" "${JOBS:=$(nproc)}" "${TEST_SECONDS:=300}"
work=$PWD/build/conformance
clkit=$PWD/build/clkit

# docs/testing.md says why each of these fails.
KNOWN='/(amdgcn-f32-inline-immediates|atomic_int64_cmpxchg-local|constant-load|include-directories)[.]cl$'

refuse() {
    printf '%s\n' "$1" >&2
    exit 2
}

# The whole package takes 2 GB, and its OpenCL part 5 MB.
unpack_piglit() (
    echo "Fetching Debian's piglit into build/conformance." >&2
    rm -rf "$work/partial" && mkdir -p "$work/partial/piglit" && cd "$work/partial" || exit
    apt-get download -qq piglit || exit
    dpkg-deb --fsys-tarfile piglit_*.deb |
        tar -x -C piglit --strip-components=5 --wildcards '*/piglit/bin/cl-program-tester' \
            '*/piglit/lib/libpiglitutil*' '*/piglit/tests/cl/*' '*/piglit/generated_tests/cl/*' || exit
    mv piglit "$work/piglit" && rm -rf "$work/partial"
)

# Prints the verdict and the test's name. The verdict is piglit's, whatever `inspect` finds, since
# its tests leak objects, and some go out of range.
# shellcheck disable=SC2317 # xargs calls it
run_test() {
    local log=$work/logs/${1//\//_}.log verdict
    env -C "$PIGLIT" LD_LIBRARY_PATH="$PIGLIT/lib" PIGLIT_SOURCE_DIR="$PIGLIT" \
        timeout --kill-after=5 "$TEST_SECONDS" \
        "$clkit" inspect -- bin/cl-program-tester "$1" >"$log" 2>&1 </dev/null
    local status=$?
    verdict=$(sed -n 's/^PIGLIT: {"result": "\(pass\|skip\)".*/\1/p' "$log")
    [[ $verdict && $status -le 1 ]] || verdict=fail
    echo "$verdict $1"
}

# summarise TITLE PATTERN
summarise() {
    awk -v title="$1" -v pattern="$2" '$2 ~ pattern { n[$1]++ } END {
        printf "%-24s %4d pass %4d fail %4d skip\n", title, n["pass"], n["fail"], n["skip"] }' \
        "$work/verdicts"
}

for name in JOBS TEST_SECONDS; do
    [[ ${!name} =~ ^[1-9][0-9]*$ ]] || refuse "$name must be a number from 1 up, not \"${!name}\"."
done
if [[ ! $PIGLIT ]]; then
    PIGLIT=$work/piglit
    [[ -d $PIGLIT ]] || unpack_piglit ||
        refuse "Could not fetch piglit. Run apt-get update, or set PIGLIT to a built piglit's folder."
fi
[[ -x $PIGLIT/bin/cl-program-tester ]] || refuse "$PIGLIT has no bin/cl-program-tester."
PIGLIT=$(realpath "$PIGLIT")
missing=$(LD_LIBRARY_PATH=$PIGLIT/lib ldd "$PIGLIT/bin/cl-program-tester" | grep 'not found') &&
    refuse "piglit lacks a library; on Debian, install libegl1:"$'\n'"$missing"

tests=$(cd "$PIGLIT" && find generated_tests/cl tests/cl/program \
    -name '*.cl' -o -name '*.program_test' | grep -E -e "$ONLY" | sort)
[[ $tests ]] || refuse "No test's path matches \"$ONLY\"."

mkdir -p "$work/logs" || exit 2
export -f run_test
export work clkit PIGLIT TEST_SECONDS
# shellcheck disable=SC2016 # the inner shell expands it
xargs -d '\n' -n 1 -P "$JOBS" bash -c 'run_test "$1"' _ <<<"$tests" | tee "$work/verdicts" || exit 2

echo
summarise "kernels (.cl)" '(^generated_tests|/execute)/.*[.]cl$'
summarise "kernels (.program_test)" '[.]program_test$'
summarise "builds" '/program/build/.*[.]cl$'
echo "Each test's output is in build/conformance/logs."
unexpected=$(grep '^fail ' "$work/verdicts" | grep -Ev "$KNOWN") || exit 0
printf '\nThese are not known to fail:\n%s\n' "$unexpected"
exit 1
