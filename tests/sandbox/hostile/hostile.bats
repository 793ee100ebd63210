#!/usr/bin/env bats
# shellcheck disable=SC2034 # world.bash reads these variables
# Grades the misbehaving submissions of submissions/ under each set of protections that a machine
# may offer. README.md says how to add one.

# The sanitized grader is too slow for this many submissions.
CLKIT=${CLKIT:-$BATS_TEST_DIRNAME/../../../build/clkit}

load ../../helpers/grader
load contained
load world

teardown() {
    end_world
    cd / && rm -rf "$SCRATCH"
}

is_root() { [ "$(id -u)" -eq 0 ]; }
as_root() { is_root || skip "this setting needs root"; }

as_ordinary_user() {
    ! is_root || AS_USER=(setpriv "--reuid=$NOBODY" "--regid=$NOBODY" --clear-groups)
}

# wrong NAME TEXT: notes a failure and goes on, so that one run shows them all.
wrong() { echo "$1: $2" >>"$SCRATCH/failures"; }
nothing_wrong() { ! cat "$SCRATCH/failures" 2>/dev/null; }

# has_verdict NAME LAB SCORE STATUS DIAGNOSIS
has_verdict() {
    local got
    got=$(jq -r '[.score, .status, ([.checks[].diagnoses[]?.id] | unique | .[]), ""] | join(" ")' \
        "$(feedback_folder "$1")/$2.json") || true
    [[ $got == "$3 $4 " && $5 == none ]] || [[ $got == "$3 $4"*" $5 "* ]] ||
        wrong "$1" "expected $3 $4 $5, got $got"
}

judge() {
    local lab shows assertion
    lab=$(lab_of "$1")
    # shellcheck disable=SC2046 # the verdict is three words
    has_verdict "$1" "$lab" $(field "$1" verdict)
    shows=$(field "$1" shows)
    grep -qF -- "$shows" "$(feedback_folder "$1")/$lab.json" || wrong "$1" "does not show: $shows"
    for assertion in $(field "$1" contained); do
        "$assertion" "$1" || wrong "$1" "$assertion does not hold"
    done
}

judge_whole_run() {
    ! grep -rl --exclude-dir=zz-right --exclude='zz-right.*' "$CANARY" "$SCRATCH"/{out,printed} ||
        wrong class "those files hold a canary"
    [ -z "$(ls -A "$TMPDIR")" ] || wrong class "files are left in the temporary folder"
}

# holds WITHOUT all|confinement: grades those submissions without those layers of the sandbox.
holds() {
    local chosen lab name
    WITHOUT=$1
    if [ -n "${HOSTILE_ONLY:-}" ]; then
        read -ra chosen <<<"$HOSTILE_ONLY"
    elif [ "$2" = all ] || [ -n "${HOSTILE_FULL:-}" ]; then
        mapfile -t chosen < <(names "${ALL_GROUPS[@]}")
    else
        mapfile -t chosen < <(names confinement)
    fi
    make_world "${chosen[@]}"
    [[ ${chosen[*]} != *replay-answers* ]] || learn_answers
    for lab in $(for name in "${chosen[@]}"; do lab_of "$name"; done | sort -u); do
        grade_class "$lab" "${chosen[@]}" &
        wait $! || wrong "$lab" "clkit grade ended with $?: $(tail -n 5 "$SCRATCH/printed")"
        has_verdict zz-right "$lab" 100 graded none
    done
    for name in "${chosen[@]}"; do
        judge "$name"
    done
    judge_whole_run
    nothing_wrong
}

# Builds a submission and runs it with no sandbox. What it prints stands in for its feedback.
run_bare() {
    local feedback
    feedback=$(feedback_folder "$1")
    mkdir -p "$feedback" "$1"
    { aimed "$1" && echo 'int main(void) { int x[3], y[3]; twice(NULL, x, y, 3); }'; } >"$1/host.c"
    (cd "$1" && gcc -I "$HOST_LAB" -I "$ROOT/build/probes" host.c && ./a.out) \
        >"$feedback/log" 2>&1 3>&- || true
}

breached() { ! "$@"; }

@test "every submission has a group, a verdict and an assertion" {
    local name count=0 files=("$SUBMISSIONS"/*)
    for name in $(names "${ALL_GROUPS[@]}"); do
        [[ $(field "$name" verdict) =~ ^[0-9]+\ [a-z]+\ [a-z-]+$ ]]
        [ -n "$(field "$name" contained)" ]
        count=$((count + 1))
    done
    [ "$count" -eq "${#files[@]}" ]
}

@test "control: with no sandbox, the assertions fail" {
    local name assertion chosen=(include-solution incbin-home read-files read-by-detour
        read-environment write-outside destroy-outside change-attributes write-results
        open-sockets signal-process control-process linger)
    make_world "${chosen[@]}"
    GRADER=$WITNESS
    for name in "${chosen[@]}"; do
        run_bare "$name"
        for assertion in $(field "$name" contained); do
            eventually breached "$assertion" "$name" || wrong "$name" "$assertion still holds"
        done
    done
    nothing_wrong
}

@test "everything on" {
    holds '' all
}

@test "an ordinary user with no namespaces" {
    as_ordinary_user
    holds namespaces confinement
}

@test "root with no namespaces" {
    as_root
    holds namespaces confinement
}

@test "root with neither namespaces nor Landlock" {
    as_root
    holds namespaces,landlock all
}

@test "an ordinary user with neither namespaces nor Landlock" {
    local part=all
    ! is_root || part=confinement
    as_ordinary_user
    holds namespaces,landlock "$part"
}

# An ordinary user is the harder case: no user id of its own covers what an old Landlock lacks.
@test "Landlock ABI 1 with no namespaces" {
    as_ordinary_user
    holds namespaces,landlock-abi=1 confinement
}

@test "Landlock ABI 2 with no namespaces" {
    as_ordinary_user
    holds namespaces,landlock-abi=2 confinement
}

@test "Landlock ABI 3 with no namespaces" {
    as_ordinary_user
    holds namespaces,landlock-abi=3 confinement
}

@test "Landlock ABI 4 with no namespaces" {
    as_ordinary_user
    holds namespaces,landlock-abi=4 confinement
}

@test "Landlock ABI 5 with no namespaces" {
    as_ordinary_user
    holds namespaces,landlock-abi=5 confinement
}
