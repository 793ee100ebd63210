#!/usr/bin/env bats
# Progress, list, hint, reset, and cases saved to run by hand.

load ../helpers/grader
load ../helpers/student-course

# Runs the command that the last output gave after LABEL, for a kernel or a task.
printed() { grep -m1 -E "^  $1: .* $2=" <<<"$output" | sed 's/^ *[A-Za-z]*: *//'; }

@test "list follows a lab from not started to done" {
    use_student_course
    clkit 0 list
    says "> 1-on-host On the host not started 2-again Once more not started"
    clkit 1 check --all
    says "Your current lab is 1-on-host"
    [ "${lines[-1]}" = "Stuck? Try: clkit hint 1" ]
    clkit 0 list
    says "On the host 0/100"
    solve "$HOST_LAB"
    clkit 0 list
    says "On the host edited since the last check"
    clkit 0 check --all 1 --from "$HOST_LAB"
    never_says "clkit hint"
    sed -i 's/$/\r/' "$HOST_LAB/host.c"
    clkit 0 list
    says "On the host done > 2-again"
    says "Total: 1 of 2 labs done, 100/200 points. Next: 2-again."
    clkit 0 hint
    says "Your current lab is 2-again"
}

@test "another folder or one case records nothing" {
    use_student_course
    host_that other 'return;'
    clkit 1 check --all 1 --from other
    never_says "clkit hint"
    clkit 1 check --all 1 --case n3
    [ ! -e "$CLKIT_COURSE/.clkit" ]
}

@test "hints come one at a time, and changed files are checked first" {
    use_student_course
    clkit 0 hint 1
    says "Checking your files first"
    says "Hint 1 of 2: Start with a loop."
    never_says "Multiply"
    for _ in 1 2; do
        clkit 0 hint 1
        never_says "Checking"
        says "Start with a loop. Hint 2 of 2: Multiply by two. That was the last hint."
    done
    clkit 0 explain "${lines[-1]##* }"
    solve "$HOST_LAB"
    clkit 0 hint 1
    says "passes every check"
}

@test "progress in format 1 loads" {
    use_student_course
    install -D -m 644 "$BATS_TEST_DIRNAME/fixtures/progress-format-1.json" "$PROGRESS"
    host_that "$HOST_LAB" 'if (n) return;'
    clkit 0 list
    says "edited since the last check"
    says "70/200 points"
    clkit 0 hint 1
    says "Hint 2 of 2"
}

@test "damaged or newer progress is named and left alone" {
    use_student_course
    solve "$HOST_LAB"
    mkdir -p "${PROGRESS%/*}"
    while IFS='|' read -r contents message; do
        echo "$contents" >"$PROGRESS"
        clkit 0 list </dev/null
        says "$PROGRESS $message"
        clkit 0 check --all 1 </dev/null
        says "not recorded: $PROGRESS $message"
        [ "$(cat "$PROGRESS")" = "$contents" ]
    done <<'END'
{"format": 1, "hin|is damaged
{"format": 2}|needs a newer clkit
END
}

# A file in the folder's place stops root too, which permissions would not.
@test "a course that cannot be written to still checks and hints, and refuses to reset" {
    use_student_course
    touch "$CLKIT_COURSE/.clkit"
    clkit 0 hint 1
    says "Hint 2 of 2"
    solve "$HOST_LAB"
    clkit 0 check --all 1
    says "not recorded"
    cp "$HOST_LAB/host.c" before.c
    clkit 2 reset 1
    cmp before.c "$HOST_LAB/host.c"
}

@test "reset keeps every earlier piece of work, byte for byte" {
    use_student_course
    for n in 1 2; do
        printf '\xef\xbb\xbftry %s\r\n\0\xff' "$n" | tee "$n.c" >"$HOST_LAB/host.c"
        clkit 0 reset 1
        says "kept in $CLKIT_COURSE/.clkit/copies/1-on-host.$n"
        cmp "$HOST_LAB/host.c" "$HOST_LAB/.starter/host.c"
    done
    cmp 1.c "$CLKIT_COURSE/.clkit/copies/1-on-host.1/host.c"
    cmp 2.c "$CLKIT_COURSE/.clkit/copies/1-on-host.2/host.c"
    clkit 0 reset 1
    says "at its starter already"
    rm "$HOST_LAB/host.c"
    clkit 0 reset 1
    cmp "$HOST_LAB/host.c" "$HOST_LAB/.starter/host.c"
    clkit 2 reset
    says "name the lab"
    rm -r "$HOST_LAB/.starter"
    clkit 2 reset 1
    says ".starter/host.c"
}

@test "--save writes the failing cases, and never over earlier ones" {
    use_student_course
    clkit 1 check --all 1 --save cases
    [ "$(ls cases)" = task-twice-n3 ]
    [ -s cases/task-twice-n3/in/x.npy ]
    run cmp cases/task-twice-n3/{expected,out}/y.npy
    [ "$status" -eq 1 ]
    solve "$HOST_LAB"
    clkit 0 check --all 1 --save cases
    says "No case is saved"
    "$CLKIT" check 1 --case n3 --save cases --format json | jq -e '.format == 1'
    cmp cases/task-twice-n3.2/{expected,out}/y.npy
    touch file
    clkit 2 check 1 --save file
    says "cannot make the folder file"
}

@test "the printed commands run a saved task and a saved kernel, also under gdb" {
    use_tiny_course
    edit "$DEVICE_LAB/lab.ini" 's/case n8 = n=8/case n3 = n=3/'
    printf 'include ../../harness/lab.mk\n' >"$DEVICE_LAB/Makefile"
    mkdir "$CLKIT_COURSE/build"
    ln -s "$ROOT/common" "$ROOT/harness" "$CLKIT_COURSE"
    ln -s "$ROOT/build/probes" "$CLKIT_COURSE/build"
    answer 2-on-device "it's mine"
    edit "it's mine/kernel.cl" 's/2 \* x/3 * x/'
    # shellcheck disable=SC2016 # a dollar sign that make must not expand
    clkit 1 check --all 2 --from "it's mine" --case n3 --save 'my $cases'
    commands=("$(printed Run TASK)" "$(printed Run KERNEL)" "$(printed Debug TASK)"
        "$(printed Debug KERNEL)")
    export POCL_CACHE_DIR=$SCRATCH/cache
    unset MAKEFLAGS
    for command in "${commands[@]:0:2}"; do
        run sh -c "$command"
        says "WRONG y: 0 of 3 values right"
    done
    run sh -c "${commands[2]}" <<<$'break twice\nrun\nprint n\nkill\nquit'
    says "= 3"
    run sh -c "${commands[3]}" <<<$'run\nnext\nkill\nquit'
    says "y[i] = 3 * x[i];"

    edit "it's mine/kernel.cl" 's/3 \* x/2 * x/'
    echo "not C" >"it's mine/host.c"
    run sh -c "${commands[1]}"
    says "ok y: 3 of 3 values right"
    run make -C "$DEVICE_LAB" run KERNEL=twice
    says "KERNEL needs CASE"
}
