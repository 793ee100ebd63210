#!/usr/bin/env bats
# clkit grade on downloads as they come. tests/unit/class/ has each kind of mess by itself.

load ../helpers/grader

# Lab 1 with a second file, from which its host reads the factor. A real kernel costs seconds.
use_two_file_lab() {
    use_tiny_course
    edit "$HOST_LAB/lab.ini" 's/^files = host.c/& kernel.cl/'
    echo '// 2' >"$CLKIT_COURSE/solutions/1-on-host/kernel.cl"
}

# two_files FOLDER FACTOR
two_files() {
    host_that "$1" 'FILE *f = fopen("kernel.cl", "r"); int factor = 0; fscanf(f, "// %d", &factor); fclose(f);'
    edit "$1/host.c" 's/2 \* x/factor * x/'
    echo "// $2" >"$1/kernel.cl"
}

# The id, score and status of each record in a graded folder.
scores() { jq -r '[.student, .score, .status] | @tsv' "$1"/students/*/1-on-host.json | sort; }

record() { jq -r "$2" "out/students/$1/1-on-host.json"; }

@test "a class of 300 gets the expected scores from every source, and into every gradebook" {
    use_two_file_lab
    two_files answers/100 2
    two_files answers/0 3
    "$ROOT/tests/class/make-class.sh" class 300 1 1-on-host answers/100 answers/0 >expected
    [ "$(cut -f 7 expected | sort -u | wc -l)" -eq 20 ]
    column=0
    for source in folders canvas moodle blackboard gradescope; do
        column=$((column + 1))
        LC_ALL=C clkit 0 grade "class/$source.zip" --lab 1 --out "$source" --no-reports
        says "Read 300 submissions from a"
        never_says "not graded"
        scores "$source" | diff - <(cut -f "$column,6" expected | sed 's/$/\tgraded/' | sort)
        clkit 0 grade "class/$source" --lab 1 --out "$source" --no-reports
        says "Read 300 submissions from a"
        says "0 to grade, 300 unchanged"
    done
    for system in canvas:4 moodle:3 blackboard:3; do
        "$CLKIT" export "${system%:*}" --to "${system%:*}" --into "class/${system%:*}.csv" >upload.csv
        tail -n 300 upload.csv | cut -d, -f "${system#*:}" | tr -d '"' |
            diff - <(cut -f 6 expected | sed 's/$/.00/')
    done
}

@test "bad submissions wait for review, and the rest are graded" {
    use_tiny_course
    host_that class/right ''
    host_that class/torn ''
    host_that other 'y[0] = 0;'
    cp other/host.c 'class/torn/host (1).c'
    bsdtar -caf class/locked.zip --options zip:encryption=traditional --passphrase x -C other host.c
    bsdtar -caf - --format zip -C other host.c | head -c 100 >class/cut.zip
    truncate -s 257M other/zeros
    bsdtar -caf class/huge.zip --options zip:compression-level=1 -C other zeros host.c
    clkit 0 grade class --lab 1 --out out
    [ "$(record right .score)" = 100 ]
    [ "$(scores out | grep -c 'review$')" -eq 4 ]
    [[ $(record torn .review) == "host.c and host (1).c differ"* ]]
    [ "$(record locked .review)" = "locked.zip/host.c is encrypted" ]
    [ "$(record cut .review)" = "cut.zip is damaged or cut short" ]
    [ "$(record huge .review)" = "huge.zip expands past the limit of 256 MiB" ]
}

@test "a download that was cut short is refused, and nothing is written" {
    use_tiny_course
    host_that class/one ''
    bsdtar -caf whole.zip class
    head -c -10 whole.zip >download.zip
    clkit 2 grade download.zip --lab 1 --out out
    says "download.zip is damaged or cut short"
    [ ! -e out ]
}

@test "the graded folder may lie in the source" {
    use_tiny_course
    mkdir -p class/one class/two
    clkit 0 grade class --lab 1 --out class/graded --no-reports
    clkit 0 grade class --lab 1 --out class/graded --no-reports
    says "Read 2 submissions"
}

@test "another lab's download is refused by name, and nothing is written" {
    answer 09-transpose class/one
    answer 09-transpose class/two
    clkit 2 grade class --lab 4 --out out
    says "class is work for 09-transpose, not for 04-grid-rounding"
    [ ! -e out ]
}

@test "a Canvas group's renamed file and header are graded, and unread work waits for review" {
    use_tiny_course
    host_that work 'if (!READY) return;'
    mkdir class
    { echo '#include "own/mine.h"' && cat work/host.c; } >class/team_3_5101_880042_twice.c
    echo '#define READY 1' >class/team_3_5101_880043_mine-1.h
    echo PK >class/team_4_5102_880044_answer.docx
    clkit 0 grade class --lab 1 --out out --no-reports
    [ "$(record 5101 '[.name, .score, .status] | join(" ")')" = "team_3 100 graded" ]
    [ "$(record 5102 .status)" = review ]
    [[ $(record 5102 .review) == *answer.docx ]]
}
