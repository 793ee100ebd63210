#!/usr/bin/env bats
# Only current scores are exported, and the fingerprint knows the machine.
# shellcheck disable=SC2030,SC2031 # a test that changes a variable means it for itself alone

load ../helpers/grader

# Ana's answer earns 100 and Ben's 0.
grade_two() {
    use_tiny_course
    host_that class/1 ''
    host_that class/2 'return;'
    printf 'Student,ID,Section,Lab 1 (7)\nPoints Possible,,,100\nAna,1,A,\nBen,2,A,\n' >book.csv
    clkit 0 grade class --lab 1 --out out --seed 5
}

exports() {
    "$CLKIT" export out --to canvas --into book.csv >upload.csv 2>remarks || { cat remarks && false; }
    output=$(cat remarks)
    [ "$(tail -n 2 upload.csv | sed 's/.*,//' | xargs)" = "$1" ] || { cat upload.csv && false; }
}

refuses() {
    clkit 2 export out --to canvas --into book.csv
    says "$1"
    says "clkit grade --lab 1-on-host --out out"
    never_says "Points Possible"
}

# A run that takes the download in and then stops, as it has no device to grade on.
take_without_grading() {
    mkdir -p "$SCRATCH/no drivers"
    OCL_ICD_VENDORS="$SCRATCH/no drivers" clkit 3 grade class --lab 1 --out out "$@"
}

# What the first versions stored: one digest of everything.
make_records_old() {
    for record in out/students/*/1-on-host.json; do
        jq '.fingerprint = "ab" * 32' "$record" >old && mv old "$record"
    done
}

@test "after Ctrl-C, the old score of new files is never exported" {
    grade_two
    # It stays in its first case, so the run cannot end before the signal.
    host_that class/2 'extern int pause(void); pause();'
    env --default-signal=INT "$CLKIT" grade class --lab 1 --out out >log 2>&1 3>&- &
    until grep -q pause out/students/2/1-on-host/host.c; do sleep 0.02; done
    kill -INT $!
    wait $! || true
    run "$CLKIT" export out --to canvas --into book.csv
    never_says "Ben,2,A,0"
    matches '2: other files count now|2 \(Ben\) has no grade'
    host_that class/2 '// mended'
    clkit 0 grade class --lab 1 --out out
    exports "100.00 100.00"
}

@test "a mend in the graded folder is exported only once it is graded, or overridden" {
    grade_two
    host_that out/students/2/1-on-host '// mended'
    refuses "1 score is out of date. 2: other files count now"
    printf 'rule,student,value,reason\noverride,2,60,seen\n' >out/policy.csv
    exports "100.00 60.00"
    rm out/policy.csv
    clkit 0 grade --lab 1 --out out
    exports "100.00 100.00"
}

@test "an edit to any file that grading reads stops the export, and one to the handout does not" {
    grade_two
    for file in lab.ini reference.c main.c; do
        cp "$HOST_LAB/$file" saved
        edit "$HOST_LAB/$file" 's/n=10/n=11/; s/100000/99/; s/"x"/"x" /'
        refuses "1, 2: the lab has changed"
        cp saved "$HOST_LAB/$file"
    done
    echo 'Double it.' >"$HOST_LAB/README.md"
    host_that "$HOST_LAB" '// a new starter'
    exports "100.00 0.00"
    printf '[hidden]\nformat = 1\n[task twice]\ncase big = n=99\n' \
        >"$CLKIT_COURSE/solutions/1-on-host/hidden.ini"
    refuses "1, 2: the lab has changed"
    clkit 0 grade --lab 1 --out out
    exports "100.00 0.00"
}

@test "a new seed stops the export until everyone has been graded with it" {
    grade_two
    take_without_grading --seed 6
    refuses "1, 2: the seed has changed"
    clkit 0 grade --lab 1 --out out
    exports "100.00 0.00"
}

@test "another build exports a moved folder, on a machine with no device" {
    grade_two
    mkdir other empty
    cp -r "$CLKIT" "$ROOT/build/probes" other
    echo '// changed' >>other/probes/lab.h
    cp -r "$CLKIT_COURSE" moved-course
    mv out graded && cp -r graded out
    CLKIT=other/clkit CLKIT_COURSE=moved-course OCL_ICD_VENDORS=$PWD/empty exports "100.00 0.00"
}

@test "the lab is that of the course which graded, and one that cannot be found is no pass" {
    grade_two
    unset CLKIT_COURSE
    exports "100.00 0.00"
    edit "$HOST_LAB/lab.ini" 's/n=10/n=11/'
    refuses "CLKIT_COURSE='$SCRATCH/tiny course' clkit grade"
    rm -r "$HOST_LAB"
    clkit 2 export out --to canvas --into book.csv
    says "cannot tell whether the scores of 1-on-host are current"
}

@test "a record with one digest is exported, also from a copy, until its files, lab or seed change" {
    grade_two
    make_records_old
    exports "100.00 0.00"
    says "an earlier clkit gave 2 of the scores"
    mv out first && cp -r first out
    cp -r "$CLKIT_COURSE" copied-course
    CLKIT_COURSE=copied-course exports "100.00 0.00"

    host_that out/students/2/1-on-host '// mended'
    refuses "2: other files count now"
    rm -r out && cp -a first out
    echo 6 >out/seeds/1-on-host
    refuses "1, 2: the seed has changed"
    echo 5 >out/seeds/1-on-host
    edit "$HOST_LAB/reference.c" 's/100000/99/'
    refuses "1, 2: the lab has changed"
}

@test "the policy is found in any letter case, and a doubtful one is refused" {
    grade_two
    printf 'rule,student,value,reason\noverride,2,60,seen\n' >out/Policy.CSV
    exports "100.00 60.00"
    cp out/Policy.CSV out/policy.csv
    clkit 2 export out --to canvas --into book.csv
    says "out holds Policy.CSV and policy.csv"
    clkit 0 export out --to canvas --into book.csv --policy out/policy.csv
    rm out/policy.csv
    mv out/Policy.CSV out/Policy.csv.txt
    clkit 2 export out --to canvas --into book.csv
    says "out holds Policy.csv.txt, but no policy.csv"
}

@test "another build of PoCL grades again, and a machine without one leaves the records alone" {
    grade_two
    mkdir -p "$SCRATCH"/{empty,driver/vendors}
    OCL_ICD_VENDORS=$SCRATCH/empty clkit 0 grade --lab 1 --out out
    says "0 to grade, 2 unchanged"

    pocl=$(ldconfig -p | awk '/libpocl\.so/ { print $NF; exit }')
    cp "$pocl" "$SCRATCH/driver/libpocl-rebuilt.so"
    cp -r "$(dirname "$pocl")/pocl" "$SCRATCH/driver"
    echo "$SCRATCH/driver/libpocl-rebuilt.so" >"$SCRATCH/driver/vendors/pocl.icd"
    OCL_ICD_VENDORS=$SCRATCH/driver/vendors CLKIT_DRIVER_FOLDER=$SCRATCH/driver \
        clkit 0 grade --lab 1 --out out
    says "2 to grade, 0 unchanged"
}

@test "another gcc grades again" {
    unshare --user --map-root-user --mount true || skip "this user cannot mount a stand-in for gcc"
    grade_two
    gcc=$(realpath /usr/bin/gcc)
    printf '#!/bin/sh\necho "gcc 99"\n' >gcc && chmod 755 gcc
    # shellcheck disable=SC2016 # for the inner shell
    run env CLKIT_SANDBOX_WITHOUT=user unshare --user --map-root-user --mount sh -ec \
        '"$1" grade --lab 1 --out out; mount --bind gcc "$2"; "$1" grade --lab 1 --out out' \
        sh "$CLKIT" "$gcc"
    matches "0 to grade, 2 unchanged.* 2 to grade, 0 unchanged"
}
