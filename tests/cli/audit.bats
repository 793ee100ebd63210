#!/usr/bin/env bats
# clkit audit passes a sound lab and fails each kind of bad one.

load grader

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
    CLKIT_OCLGRIND=/nonexistent clkit 3 audit 1
    says "Oclgrind is not installed"
    add_patch mistakes/silent "Names nothing." '3 * x[i]'
    clkit 2 audit 1
    says "silent.patch has no line 'Diagnosis: ID'"
    rm -r "$SOLUTION"
    clkit 2 audit 1
    says "needs the instructor's copy"
}
