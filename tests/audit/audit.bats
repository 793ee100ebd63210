#!/usr/bin/env bats
# clkit audit passes a sound lab and fails each kind of bad one.

load ../helpers/grader

sound_lab() {
    use_tiny_course
    SOLUTION=$CLKIT_COURSE/solutions/1-on-host
    mkdir "$SOLUTION/mistakes" "$SOLUTION/alternatives"
    clkit 0 audit 1 --write-starters
}

# add_patch NAME HEADER EXPRESSION: a patch that stores EXPRESSION in y[i].
add_patch() {
    sed "s/2 \* x\[i\]/$3/" "$SOLUTION/host.c" >changed.c
    printf '%s\n\n' "$2" >"$SOLUTION/$1.patch"
    diff -u --label a/host.c --label b/host.c "$SOLUTION/host.c" changed.c \
        >>"$SOLUTION/$1.patch" || [ $? -eq 1 ]
}

@test "a sound lab passes" {
    sound_lab
    add_patch mistakes/thrice "Diagnosis: wrong-values" '3 * x[i]'
    add_patch alternatives/sum "Adds." 'x[i] + x[i]'
    clkit 0 audit 1
    says "ok solution 100"
    says "ok starter 0"
    says "ok mistakes/thrice 0 wrong-values"
    says "5 passed, 0 failed"
}

@test "--one-in takes a share of the mistakes, and the next seed takes the others" {
    sound_lab
    add_patch mistakes/harmless "Diagnosis: wrong-values" 'x[i] * 2'
    add_patch mistakes/thrice "Diagnosis: wrong-values" '3 * x[i]'
    clkit 0 audit 1 --one-in 2 --seed 1
    says "ok mistakes/thrice 0 wrong-values Only one patch in 2 was graded. 4 passed"
    clkit 1 audit 1 --one-in 2 --seed 2 --only mistakes
    says "FAIL mistakes/harmless"
    says "0 passed, 1 failed"
}

@test "a drifted starter fails, unless starters may be edited" {
    sound_lab
    echo '// a note' >>"$HOST_LAB/host.c"
    clkit 1 audit 1
    says "FAIL labs/1-on-host/host.c is not the solution's starter"
    clkit 0 audit 1 --edited-starters
}

@test "each bad patch fails for its own reason" {
    sound_lab
    add_patch mistakes/harmless "Diagnosis: wrong-values" 'x[i] * 2'
    add_patch mistakes/misnamed "Diagnosis: hang" '3 * x[i]'
    add_patch alternatives/wrong "Is not right." '3 * x[i]'
    add_patch alternatives/stale "Is for other code." 'x[i] * 2'
    edit "$SOLUTION/alternatives/stale.patch" 's/^-  *y\[i\]/-z[i]/'
    clkit 1 audit 1
    says "FAIL mistakes/harmless 100: lost no points"
    says "FAIL mistakes/misnamed 0 wrong-values: was not given hang"
    says "FAIL alternatives/wrong 0: should score 100"
    says "FAIL alternatives/stale the patch no longer fits"
    says "3 passed, 4 failed"
}

@test "a starter that scores fails" {
    sound_lab
    edit "$HOST_LAB/lab.ini" '/^needs/d'
    clkit 1 audit 1 --only starter
    says "FAIL starter 30: should score 0"
}

@test "a solution with a warning fails" {
    sound_lab
    edit "$SOLUTION/host.c" 's/(void)s;/& int idle;/'
    clkit 1 audit 1 --only solution
    says "FAIL solution 100: has warnings"
}

@test "an audit that could prove nothing is refused" {
    sound_lab
    clkit 2 audit 1 --only absent
    says "nothing to audit is called absent"
    CLKIT_CLANG=/nonexistent clkit 3 audit 1
    says "The simulator needs clang and llvm-spirv"
    add_patch mistakes/silent "Names nothing." '3 * x[i]'
    clkit 2 audit 1
    says "silent.patch has no line 'Diagnosis: ID'"
    rm -r "$SOLUTION"
    clkit 2 audit 1
    says "needs the instructor's copy"
}

# Of its four mutants, one drops a guard that does nothing, and one reads and writes past the end.
lab_with_needless_guard() {
    sound_lab
    edit "$SOLUTION/host.c" 's/y\[i\] = 2/if (x) &/'
    GUARD=host.c:twice:drop-guard:1
}

call_equivalent() {
    printf '[equivalent]\nformat = 1\n' >"$SOLUTION/equivalent.ini"
    printf '[mutant]\nname = %s\nreason = It changes nothing.\n' "$@" >>"$SOLUTION/equivalent.ini"
}

@test "a mutant that survives fails, until it is on record as equivalent" {
    lab_with_needless_guard
    clkit 1 audit 1 --only mutants
    says "FAIL mutants/$GUARD 100: survived"
    says "+ if (1) y[i] = 2 * x[i];"
    says "ok mutants/host.c:twice:move-boundary:1 caught host-out-of-range"
    call_equivalent "$GUARD"
    clkit 0 audit 1 --mutate
    says "ok solution 100"
    says "| Total | 4 | 3 | 1 |"
    clkit 0 audit 1 --only mutants --sample 2
    says "2 passed, 0 failed"
}

@test "a record of a mutant that is caught, or of none, fails" {
    lab_with_needless_guard
    call_equivalent host.c:twice:off-by-one:1 host.c:gone:drop-guard:1
    clkit 1 audit 1 --only host.c:twice:off-by-one:1
    says "is caught, but equivalent.ini lists it"
    says "+ for (size_t i = 1; i < n; i++)"
    says "FAIL host.c:gone:drop-guard:1 is in equivalent.ini, but there is no such mutant"
}

@test "a mutant that does not compile is not counted" {
    sound_lab
    edit "$SOLUTION/host.c" 's/y\[i\] = 2 \* x\[i\];/& _Static_assert(1 <= 1, "");/'
    clkit 0 audit 1 --only mutants
    says "move-boundary:2 does not compile"
    says "| Total | 3 | 3 | 0 |"
}

@test "outputs alone run a kernel that no task names on its own cases" {
    use_tiny_course
    clkit 0 audit 2 --outputs-alone --only solution
    says "ok solution 100"
}

@test "outputs alone expect no answer that only a simulated device would give" {
    use_tiny_course
    edit "$DEVICE_LAB/reference.c" 's/y\[i\] = 2 \* x\[i\];/y[i] = ref_param_or(c, "max_group", 0) ? 0 : 2 * x[i];/'
    edit "$DEVICE_LAB/lab.ini" '/^\[kernel twice\]/Q; s/= 20/= 70/'
    clkit 0 audit 2 --outputs-alone --only solution
    says "ok solution 100"
}

@test "outputs alone catch wrong values, and miss a read out of range" {
    sound_lab
    add_patch mistakes/thrice "Diagnosis: wrong-values" '3 * x[i]'
    add_patch mistakes/peek "Diagnosis: host-out-of-range" '2 * x[i], (void)*(volatile int *)(x + n)'
    clkit 0 audit 1 --only peek
    clkit 0 audit 1 --outputs-alone
    says "ok solution 100"
    says "ok mistakes/thrice caught"
    says "ok mistakes/peek missed"
    says "| Total | 2 | 1 |"
}

# The tiny lab's kernel loads its ints twice, and its fastest alternative once.
lab_with_known_counts() {
    use_tiny_course
    SOLUTION=$CLKIT_COURSE/solutions/2-on-device
    edit "$DEVICE_LAB/lab.ini" 's/= 35/= 15/'
    printf '%s\n' '[check loads]' 'kind = kernel-count' 'kernel = twice' 'case = n8' \
        'measure = load-bytes' 'solution = 50' 'best = 40' 'full = 2.1x' 'zero = 5x' \
        'needs = kernel-outputs' 'points = 20' >>"$DEVICE_LAB/lab.ini"
    mkdir -p once "$SOLUTION/alternatives"
    cp "$SOLUTION/kernel.cl" once/
    edit "$SOLUTION/kernel.cl" 's/y\[i\] = .*/{ y[i] = x[i]; y[i] += y[i]; }/'
    "$ROOT/scripts/make-patch.sh" "$SOLUTION" once >"$SOLUTION/alternatives/fastest.patch"
}

@test "counts that lab.ini misstates fail with the right ones, until they are renewed" {
    lab_with_known_counts
    clkit 1 audit 2 --only solution
    says "[check loads] should say solution = 64, not 50"
    clkit 1 audit 2 --only fastest
    says "[check loads] should say best = 32, not 40"

    sed 's/^solution = 50/solution = 64/; s/^best = 40/best = 32/' "$DEVICE_LAB/lab.ini" >wanted.ini
    clkit 0 audit 2 --write-counts
    cmp wanted.ini "$DEVICE_LAB/lab.ini"
    clkit 0 audit 2 --only fastest
}

@test "the best count needs a right kernel that has it, and none that beats it" {
    lab_with_known_counts
    cp "$SOLUTION/alternatives/fastest.patch" "$SOLUTION/alternatives/rival.patch"
    clkit 1 audit 2 --only rival
    says "its load-bytes of 32 beats best = 40"

    edit "$DEVICE_LAB/lab.ini" 's/^solution = 50/solution = 20/; s/^best = 40/best = 32/'
    clkit 1 audit 2 --only fastest
    says "the solution beats it in [check loads]"

    cp "$DEVICE_LAB/lab.ini" before.ini
    edit "$SOLUTION/alternatives/fastest.patch" '/^+/s/2 \* x/3 * x/'
    clkit 2 audit 2 --write-counts
    says "alternatives/fastest of 2-on-device is wrong on the case 'n8'"
    cmp before.ini "$DEVICE_LAB/lab.ini"

    rm "$SOLUTION/alternatives/fastest.patch"
    clkit 2 audit 2
    says "has no alternatives/fastest.patch to prove it"
}
