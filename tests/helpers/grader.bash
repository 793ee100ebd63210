# shellcheck shell=bash disable=SC2154 # Bats sets $status and $output
# What the tests of the grader share: a sanitized clkit, assertions, and a course of two tiny labs.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CLKIT=${CLKIT:-$ROOT/build/sanitized/clkit}
HELPER_FIXTURES=$ROOT/tests/helpers/fixtures
SANITIZER_STATUS=99
# A learner may have edited this checkout's starters in place.
export CLKIT_STARTERS=stored
export ASAN_OPTIONS=exitcode=$SANITIZER_STATUS UBSAN_OPTIONS=exitcode=$SANITIZER_STATUS

# Each test gets its own folders. As root, jobs run under other ids and must pass through them.
setup() {
    SCRATCH=$(mktemp -d)
    mkdir "$SCRATCH/tmp" "$SCRATCH/my work"
    chmod 755 "$SCRATCH" "$SCRATCH/tmp"
    export TMPDIR=$SCRATCH/tmp
    unset CLKIT_COURSE NO_COLOR GITHUB_ACTIONS GITLAB_CI
    cd "$SCRATCH/my work" || return
}

teardown() {
    cd / && rm -rf "$SCRATCH"
}

complain() {
    printf '%s\n--- status %s, output:\n%s\n' "$1" "$status" "$output" >&2
    return 1
}

# clkit STATUS ARGUMENT...: runs it and expects that status. A worker's death leaves the status
# alone, so the output is searched for a sanitizer's report too.
clkit() {
    local wanted=$1
    shift
    run "$CLKIT" "$@"
    if [ "$status" -eq "$SANITIZER_STATUS" ] ||
        grep -qE '^==[0-9]+==ERROR: |^(grader|common)/.*: runtime error: ' <<<"$output"; then
        complain "a sanitizer stopped the grader"
    elif [ "$status" -ne "$wanted" ]; then
        complain "expected status $wanted"
    fi
}

# These ignore how the output is wrapped and aligned.
flowed() { tr -s ' \r\n' ' ' <<<"$output"; }
says() { [[ $(flowed) == *"$1"* ]] || complain "expected: $1"; }
never_says() { [[ $(flowed) != *"$1"* ]] || complain "did not expect: $1"; }
matches() { [[ $(flowed) =~ $1 ]] || complain "expected a match for: $1"; }

# edit FILE SCRIPT: sed in place, and it must change something.
edit() {
    local before
    before=$(cat "$1")
    sed -i "$2" "$1"
    [ "$(cat "$1")" != "$before" ]
}

# traced FILTER VALUE: what jq makes of the data in trace.html.
traced() {
    output=$(sed -n 's|.*<script id="trace" type="application/json">\(.*\)</script>|\1|p' trace.html | jq -c "$1")
    [ "$output" = "$2" ] || complain "expected $2 of: $1"
}

line_of() { grep -nF -m1 -- "$2" "$1" | cut -d: -f1; }

# answer LAB FOLDER [MISTAKE]: the solution's files, perhaps with one of its known mistakes.
answer() {
    local solution=${CLKIT_COURSE:-$ROOT}/solutions/$1
    mkdir -p -- "$2"
    find "$solution" -maxdepth 1 \( -name host.c -o -name kernel.cl \) -exec cp -t "$2" {} +
    [ -z "${3:-}" ] || patch -s -p1 -d "$2" <"$solution/mistakes/$3.patch"
}

# fill_in FIXTURE CODE: prints the fixture with the code in the place of @CODE@.
fill_in() {
    local text
    text=$(<"$HELPER_FIXTURES/$1")
    printf '%s\n' "${text%%@CODE@*}$2${text#*@CODE@}"
}

# host_that FOLDER STATEMENTS: an answer to lab 1 that first does something else, on line 7.
host_that() {
    mkdir -p -- "$1"
    fill_in on-host.c "$2" >"$1/host.c"
}

# on_pocl_alone FOLDER STATEMENTS: the answer to lab 2 ends with them, but only PoCL defines this
# macro. So the kernel stands in for one that PoCL miscompiles.
on_pocl_alone() {
    edit "$1/kernel.cl" "s/y\[i\] = .*/&\n#ifdef POCL_DEVICE_ADDRESS_BITS\n$2\n#endif/"
}

# Both labs double a vector. Lab 1 does so on the host, so it never waits for PoCL's compiler.
use_tiny_course() {
    export CLKIT_COURSE="$SCRATCH/tiny course"
    HOST_LAB=$CLKIT_COURSE/labs/1-on-host
    DEVICE_LAB=$CLKIT_COURSE/labs/2-on-device
    mkdir -p "$HOST_LAB" "$DEVICE_LAB" "$CLKIT_COURSE/solutions/2-on-device"
    write_given_files "$HOST_LAB" NULL
    write_given_files "$DEVICE_LAB" 'lab_session(run)'
    write_host_lab "$CLKIT_COURSE/solutions/1-on-host"
    write_device_lab "$CLKIT_COURSE/solutions/2-on-device"
}

write_given_files() {
    fill_in main.c "$2" >"$1/main.c"
    cp "$HELPER_FIXTURES/reference.c" "$1"
}

write_host_lab() {
    host_that "$1" '// SOLUTION BEGIN'
    edit "$1/host.c" 's|(void)s;|//> (void)x, (void)y, (void)n;\n// SOLUTION END\n&|'
    cp "$HELPER_FIXTURES/on-host.ini" "$HOST_LAB/lab.ini"
}

write_device_lab() {
    cp "$HELPER_FIXTURES/kernel.cl" "$1"
    cp "$HELPER_FIXTURES/on-device.c" "$1/host.c"
    cp "$HELPER_FIXTURES/on-device.ini" "$DEVICE_LAB/lab.ini"
}
