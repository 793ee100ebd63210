#!/usr/bin/env bats
# Stored work is never destroyed: attempts, mends, choices, and folders of an earlier release.

bats_require_minimum_version 1.5.0
load ../helpers/grader

RIGHT=''
WRONG='return;'
PLACE=out/students/ana/1-on-host

has_row() { grep -qF -- "$1" out/grades.csv || { cat out/grades.csv && false; }; }
grade() { clkit 0 grade "$@" --lab 1 --out out; }
attempts() { clkit 0 attempts out "$@" --lab 1; }
stamps() { find out -type f ! -name .lock -printf '%p %i %T@\n' | sort; }

# upload FILE STATEMENTS
upload() {
    host_that made "$2"
    mkdir -p "$(dirname "$1")"
    mv made/host.c "$1"
}

# blackboard FOLDER DAY STATEMENTS
blackboard() {
    upload "$1/Lab 1_ana_attempt_2026-03-0$2-10-00-00_host.c" "$3"
    echo 'Name: Ana Sample (ana)' >"$1/Lab 1_ana_attempt_2026-03-0$2-10-00-00.txt"
}

# gradescope FOLDER NUMBER DAY STATEMENTS
gradescope() {
    upload "$1/submission_$2/host.c" "$4"
    cat >"$1/submission_metadata.yml" <<END
submission_$2:
  :submitters:
  - :name: Ben Sample
    :sid: '77'
    :email: ben@example.edu
  :created_at: 2026-03-0$3 10:00:00.000000000 Z
END
}

@test "an older download is kept, and never displaces a newer attempt" {
    use_tiny_course
    blackboard old 1 "$WRONG"
    blackboard new 2 "$RIGHT"
    grade new
    grade old
    says "ana: this source has the older attempt 2, so attempt 1 still counts"
    has_row "ana,Ana Sample,1-on-host,100,100,graded"
    cmp old/*host.c "$PLACE.attempts/2/host.c"
    stamps >before
    cp old/* new
    grade new
    says "Read 1 submission"
    never_says "older"
    stamps | diff before -
}

@test "a download with no order of its own changes nothing when it is read again" {
    use_tiny_course
    upload "first/Ana Sample_31_assignsubmission_file/host.c" "$WRONG"
    upload "second/Ana Sample_31_assignsubmission_file/host.c" "$RIGHT"
    grade first
    grade second
    grade first
    has_row "31,Ana Sample,1-on-host,100,100,graded"
}

@test "in a plain folder what is there now counts, and a fall is named once" {
    use_tiny_course
    host_that class/ana "$WRONG"
    grade class
    host_that class/ana "$RIGHT"
    grade class
    never_says fell
    host_that class/ana "$WRONG"
    grade class
    says "ana fell from 100/100 to 0/100"
    has_row "ana,ana,1-on-host,0,100,graded"
    cmp class/ana/host.c "$PLACE/host.c"
    [ "$(jq .score "$PLACE.attempts/2.json")" = 100 ]
    grade class
    never_says fell
}

@test "a fall is named when the lab causes it, and when a shard did the grading" {
    use_tiny_course
    host_that class/ana 'if (n > 10) return;'
    grade class
    edit "$HOST_LAB/lab.ini" 's/n=10/n=11/'
    grade --shard 1/1 --no-reports
    grade
    says "0 to grade"
    says "ana fell from 100/100 to 0/100"
}

@test "a mend survives the same download, and is kept when a new attempt comes" {
    use_tiny_course
    blackboard first 1 "$WRONG"
    grade first
    host_that "$PLACE" '// mended'
    echo 'I removed a line.' >"$PLACE/why.txt"
    grade first
    says "ana: your mend is kept as attempt 2"
    grade first
    has_row "ana,Ana Sample,1-on-host,100,100,graded"

    host_that "$PLACE" '// mended again, and never graded'
    blackboard second 2 "$WRONG // still"
    grade second
    says "the new attempt 4 counts in place of your mend, attempt 3"
    says "fell from 100/100 to 0/100"
    cmp first/*host.c "$PLACE.attempts/1/host.c"
    grep -q 'never graded' "$PLACE.attempts/3/host.c"
    [ -f "$PLACE.attempts/3/why.txt" ]
    [ ! -e "$PLACE/why.txt" ]

    attempts 'ana sample'
    says "1 0/100 host.c, handed in 2026-03-01T10:00:00 2 100/100 host.c, a mend of 1 3 not graded"
    says "4 counts 0/100"
    attempts ana --choose 2
    has_row "ana,Ana Sample,1-on-host,100,100,graded"
    grade second
    says "0 to grade"
    grep -q '// mended$' "$PLACE/host.c"
    [ "$(jq -r '"\(.score) \(.submitted)"' "$PLACE.json")" = '100 2026-03-01T10:00:00' ]
    attempts ana --choose 3
    says "Grade it with: clkit grade --lab 1-on-host --out out"
    has_row "ana,Ana Sample,1-on-host,,100,incomplete"

    clkit 2 attempts out ana --lab 1 --choose 5
    says "from 1 to 4"
    clkit 2 attempts out ben --lab 1
    says "no work of 'ben'"
}

@test "an attempt that lacks a file goes to review until a person settles it" {
    use_tiny_course
    host_that class/ana '#include "util/mine.h"'
    mkdir class/ana/util
    echo '// mine' >class/ana/util/mine.h
    grade class
    has_row "ana,ana,1-on-host,100,100,graded"
    rm class/ana/util/mine.h
    grade class
    says "lacks util/mine.h, which attempt 1 had"
    says "ana had 100/100, and now has no score (review)"
    echo '// more' >>class/ana/host.c
    grade class
    has_row "ana,ana,1-on-host,,100,review"
    cp -r "$PLACE.attempts/1/util" "$PLACE"
    grade class
    has_row "ana,ana,1-on-host,100,100,graded"

    host_that class/ana '// no header is needed now'
    grade class
    has_row "ana,ana,1-on-host,100,100,graded"
    rm class/ana/host.c
    grade class
    has_row "ana,ana,1-on-host,,100,review"
    attempts ana --choose 6
    says "fell from 100/100 to 0/100"
    grade class
    has_row "ana,ana,1-on-host,0,100,graded"
}

@test "reports show no score whose lab has changed, nor one that a failed run was to replace" {
    use_tiny_course
    host_that class/ana "$RIGHT"
    grade class
    edit "$HOST_LAB/lab.ini" 's/n=10/n=11/'
    mkdir -p other/ben
    clkit 0 grade other --lab 2 --out out
    says "For 1 of them, in 1-on-host, the files, the lab or the seed have changed"
    has_row "ana,ana,1-on-host,,100,incomplete"
    run ! grep -q '<b>100</b>' "$PLACE.html"
    grade
    has_row "ana,ana,1-on-host,100,"
    echo 'this is not C' >>"$HOST_LAB/reference.c"
    run ! "$CLKIT" grade --lab 1 --out out
    has_row "ana,ana,1-on-host,,100,incomplete"
}

@test "a kill at each rename of a change of attempt loses no work and makes no mend" {
    use_tiny_course
    cc -shared -fPIC -o stop.so "$BATS_TEST_DIRNAME/fixtures/stop_at_rename.c"
    blackboard first 1 "$WRONG"
    blackboard second 2 "$RIGHT"
    local plain=$ROOT/build/clkit step=0
    # A shard that has nobody reads the download and grades nothing.
    local reading=(grade second --lab 1 --out out --shard 1/10000 --no-reports)
    "$plain" grade first --lab 1 --out start
    host_that start/students/ana/1-on-host '// mended'
    until rm -rf out && cp -a start out &&
        STOP_AT=$((++step)) STOP_SIGNAL=9 LD_PRELOAD=./stop.so "$plain" "${reading[@]}"; do
        [ "$step" -lt 40 ]
        "$plain" "${reading[@]}"
        mv out "resumed-$step"
    done
    [ "$step" -gt 10 ]
    cmp second/*host.c "$PLACE/host.c"
    grep -q mended "$PLACE.attempts/2/host.c"
    [ "$(jq .score "$PLACE.attempts/1.json")" = 0 ]
    for resumed in resumed-*; do diff -r -x '.partial-*' out "$resumed"; done
}

@test "a Gradescope resubmission is an attempt of the same student" {
    use_tiny_course
    gradescope first 9001 1 "$WRONG"
    gradescope second 9007 2 "$RIGHT"
    grade first
    grade second
    grade first
    [ "$(wc -l <out/grades.csv)" -eq 2 ]
    has_row ",Ben Sample,1-on-host,100,100,graded"
}

# Release ac2eb40 graded these three sources into the fixture, and then ana's files were mended.
open_fixture() {
    use_tiny_course
    blackboard ana 2 "$WRONG"
    gradescope ben 9001 2 "$WRONG"
    upload cem/samplecem_51_880_host.c "$RIGHT"
    tar -xpzf "$BATS_TEST_DIRNAME/fixtures/graded-by-ac2eb40.tar.gz"
}

@test "a folder of release ac2eb40 opens whole, and its downloads change nothing" {
    open_fixture
    cp -r out was
    attempts ana
    says "1 counts 100/100"
    for source in ana ben cem; do grade "$source"; done
    cmp was/grades.csv out/grades.csv
    cmp was/seeds/1-on-host out/seeds/1-on-host
    for student in ana 9001 51; do cmp {was,out}/students/$student/1-on-host/host.c; done
    [ "$(stat -c %a out)" = 700 ]
}

@test "in a folder of release ac2eb40, later attempts count and older ones do not" {
    open_fixture
    blackboard older 1 "$WRONG // older"
    grade older
    has_row "ana,Ana Sample,1-on-host,100,100,graded"
    gradescope later 9007 3 "$RIGHT"
    grade later
    grade ben
    has_row "9001,Ben Sample,1-on-host,100,100,graded"
    [ "$(wc -l <out/grades.csv)" -eq 4 ]
    # That release stored no order for Canvas.
    upload unknown/samplecem_51_870_host.c "$WRONG"
    grade unknown
    has_row "51,samplecem,1-on-host,,100,review"
    [ "$(jq .score out/students/51/1-on-host.attempts/1.json)" = 100 ]
}

@test "the graded folder is private and ignores itself, unless it is shared on purpose" {
    use_tiny_course
    host_that class/ana "$RIGHT"
    git init -q .
    umask 0
    grade class
    has_row "ana,ana,1-on-host,100,"
    [ -z "$(find out -perm /077)" ]
    git add -A
    [ -z "$(git ls-files out)" ]

    umask 022
    mkdir -m 2775 staff
    clkit 0 grade class --lab 1 --out staff/out
    [ "$(stat -c %a staff/out)" = 2770 ]
    [ -z "$(find staff/out -perm /007 -o ! -perm -060)" ]

    echo '*.o' >.gitignore
    git read-tree --empty
    clkit 0 grade class --lab 1 --out .
    git add -A
    [ -z "$(git ls-files seeds students similarity grades.csv index.html)" ]
    [ -n "$(git ls-files class)" ]
}
