#!/usr/bin/env bats
# clkit grade over time: regrades, interruptions, other runs, shards and hidden cases.
# shellcheck disable=SC2030,SC2031 # a test that changes CLKIT means to change it for itself alone

load ../helpers/grader

has_row() { grep -qF -- "$1" out/grades.csv || { cat out/grades.csv && false; }; }
seed_of() { jq .seed "$1/students/s1/1-on-host.json"; }

# A class in which no two files are the same, and every third is wrong.
make_class() {
    use_tiny_course
    for i in $(seq "$1"); do
        host_that "class/s$i" "if ($i % 3 == 0) return;"
    done
}

@test "a second run grades only what changed in a submission, the lab or the seed" {
    make_class 3
    clkit 0 grade class --lab 1 --out out
    says "3 to grade, 0 unchanged"
    seed=$(seed_of out)
    [ "$seed" = "$(cat out/seeds/1-on-host)" ]
    clkit 0 grade class --lab 1 --out out
    says "0 to grade, 3 unchanged"

    host_that class/s3 ''
    clkit 0 grade class --lab 1 --out out
    says "1 to grade, 2 unchanged"
    has_row "s3,s3,1-on-host,100,"
    [ "$(seed_of out)" = "$seed" ]

    edit "$HOST_LAB/lab.ini" 's/n=10/n=11/'
    rm -r class
    clkit 0 grade --lab 1 --out out
    says "3 to grade"
    clkit 0 grade --lab 1 --out out --seed 5
    says "3 to grade"
    [ "$(seed_of out)" = 5 ]
}

@test "a changed grader grades everything again" {
    make_class 1
    mkdir other
    cp -r "$CLKIT" "$ROOT/build/probes" other
    CLKIT=other/clkit clkit 0 grade class --lab 1 --out out
    echo '// changed' >>other/probes/lab.h
    CLKIT=other/clkit clkit 0 grade class --lab 1 --out out
    says "1 to grade"
}

@test "killing the run at 20 random moments and resuming gives the grades of a clean run" {
    make_class 24
    CLKIT=$ROOT/build/clkit
    clkit 0 grade class --lab 1 --out clean --seed 5
    RANDOM=1
    interrupted=0
    for round in $(seq 20); do
        "$CLKIT" grade class --lab 1 --out out --seed 5 >log 2>&1 3>&- &
        # Odd rounds stop early, in intake or set-up. Even ones stop just after a result.
        until ((round % 2)) || grep -q '^\[\|^The grades' log; do sleep 0.01; done
        sleep "0.$(printf %03d $((RANDOM % 120)))"
        kill -KILL $! 2>/dev/null || true
        wait $! || interrupted=$((interrupted + 1))
        # What it said it had graded is there.
        while read -r student; do
            jq -e .score "out/students/$student/1-on-host.json" >/dev/null
        done < <(sed -n 's/^\[.*\] \(s[0-9]*\):.*/\1/p' log)
        : >log
    done
    [ "$interrupted" -ge 10 ]
    clkit 0 grade class --lab 1 --out out --seed 5
    never_says " 0 unchanged"
    cmp clean/grades.csv out/grades.csv
}

@test "two runs on one folder take turns" {
    make_class 4
    "$CLKIT" grade class --lab 1 --out out >first 2>&1 3>&- &
    clkit 0 grade class --lab 1 --out out
    wait $!
    output+=$(cat first)
    says "4 to grade, 0 unchanged"
    says "0 to grade, 4 unchanged"
    [ "$(grep -c ,graded, out/grades.csv)" -eq 4 ]
}

@test "a failed regrade keeps the earlier record, and shows it as no grade" {
    use_tiny_course
    mkdir -p class/one
    cp "$CLKIT_COURSE/solutions/2-on-device/kernel.cl" class/one
    clkit 0 grade class --lab 2 --out out
    has_row "one,one,2-on-device,50,100,graded"
    cp out/students/one/2-on-device.json before
    CLKIT_CLANG=/nonexistent clkit 0 grade class --lab 2 --out out --seed 5
    says "the earlier record is kept"
    cmp before out/students/one/2-on-device.json
    has_row "one,one,2-on-device,,100,incomplete"
    echo '// more' >>class/one/kernel.cl
    CLKIT_CLANG=/nonexistent clkit 0 grade class --lab 2 --out out
    cmp before out/students/one/2-on-device.attempts/1.json
    clkit 0 grade class --lab 2 --out out
    says "1 to grade"
}

@test "a full disk stops the run, and loses and spoils nothing" {
    unshare --user --map-root-user --mount true || skip "this user cannot make a small disk"
    make_class 2
    mkdir disk
    cp "$BATS_TEST_DIRNAME/fixtures/fill-the-disk.sh" script
    mv "$PWD" "$SCRATCH/work" && cd "$SCRATCH/work"
    run env CLKIT_SANDBOX_WITHOUT=user unshare --user --map-root-user --mount sh -e script "$CLKIT"
    [ "$status" -eq 0 ] || complain "the script failed"
    [ "$(cat full.status)" -eq 3 ]
    grep -q "No space left" full.log
}

@test "a run that the clock ends is tried again alone, and a real hang still counts" {
    use_tiny_course
    edit "$HOST_LAB/lab.ini" 's/cpu-seconds = 2/cpu-seconds = 1/'
    # It stands still until a moment that passes during its first try, as if the machine were busy.
    host_that class/slow "extern long time(long *); extern int pause(void);
        if (time(0) < $(($(date +%s) + 6))) pause();"
    host_that class/stuck 'extern int pause(void); pause();'
    clkit 0 grade class --lab 1 --out out --jobs 2
    has_row "slow,slow,1-on-host,100,100,graded"
    has_row "stuck,stuck,1-on-host,0,100,graded,hang"
}

@test "shards share the class, in one folder or in several that are then copied together" {
    make_class 7
    clkit 0 grade class --lab 1 --out whole --seed 5
    clkit 0 grade class --lab 1 --out a --seed 5 --shard 1/2
    [ "$(wc -l <a/grades.csv)" -eq 8 ]
    grep -q ',,100,incomplete' a/grades.csv
    clkit 0 grade class --lab 1 --out b --seed 5 --shard 2/2
    [ "$(cat a/grades.csv b/grades.csv | grep -c ,graded,)" -eq 7 ]
    mkdir merged
    cp -r a/. b/. merged
    clkit 0 grade --lab 1 --out merged
    says "0 to grade, 7 unchanged"
    cmp whole/grades.csv merged/grades.csv
    clkit 0 grade class --lab 1 --out a --shard 2/2
    cmp whole/grades.csv a/grades.csv
    clkit 2 grade class --lab 1 --out a --shard 3/2
    says "--shard takes I/N"
}

@test "a hidden case gives a verdict and none of its data" {
    use_tiny_course
    printf '[hidden]\r\nformat = 1\r\n[task twice]\r\ncase secret = n=4321\r\n' \
        >"$CLKIT_COURSE/solutions/1-on-host/hidden.ini"
    host_that class/right ''
    host_that class/small 'if (n > 10) return;'
    host_that class/echo 'if (n > 10) { fprintf(stderr, "LEAK %zu\n", n); exit(1); }'
    # In a visible case it counts the cases that it can see.
    host_that class/peek 'if (n == 3) { char f[32]; int c = 0; for (int i = 0; i < 9; i++) {
        sprintf(f, "run-%d/in/x.npy", i); c += fopen(f, "r") != NULL; }
        fprintf(stderr, "sees %d\n", c); exit(1); }'
    clkit 0 check --all 1 --from class/small
    clkit 0 grade class --lab 1 --out out --seed 5
    has_row "right,right,1-on-host,100,"
    has_row "small,small,1-on-host,0,100,graded,output-never-written"
    has_row "echo,echo,1-on-host,0,100,graded,exit-status"
    grep -q "sees 2" out/students/peek/1-on-host.txt
    output=$(cat out/students/{small,echo}/1-on-host.txt)
    says "hidden case"
    output+=$(jq 'del(.fingerprint)' out/students/{small,echo}/1-on-host.json)
    never_says 4321
    never_says secret
    never_says LEAK

    echo '[task thrice]' >>"$CLKIT_COURSE/solutions/1-on-host/hidden.ini"
    clkit 2 grade class --lab 1 --out out
    says "hidden.ini:5: lab.ini has no [task thrice]"
}

@test "the bar on a terminal shows the time left" {
    make_class 2
    run env TERM=xterm script -qec "'$CLKIT' grade class --lab 1 --out out --jobs 1" /dev/null
    matches '\[#{15}-{15}\] 1/2 [0-9]+:[0-9]{2} left'
}
