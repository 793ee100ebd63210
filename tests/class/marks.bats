#!/usr/bin/env bats
# Marks by hand: a manual check, the sheet that goes out, and the copies that come back.

bats_require_minimum_version 1.5.0
load ../helpers/grader

HEADER='student,attempt,style points,style comment,version'

has_row() { grep -qF -- "$1" out/grades.csv || { cat out/grades.csv && false; }; }
grade() { clkit 0 grade "$@" --lab 1 --out out; }
marks() { clkit "$1" marks out --lab 1 "${@:2}"; }
new_sheet() { "$CLKIT" marks out --lab 1 >"$1" 2>/dev/null; }

# sheet FILE ROW...
sheet() { printf '%s\n' "$HEADER" "${@:2}" >"$1"; }

# 80 points are automatic, and 20 are for style.
use_marked_lab() {
    use_tiny_course
    edit "$HOST_LAB/lab.ini" 's/points = 70/points = 50/; s/^files = .*/& answers.md/'
    printf '%s\n' '[check style]' 'kind = manual' 'points = 20' 'rubric = Names say what things are.' \
        'rubric = The answer gives a reason.' >>"$HOST_LAB/lab.ini"
    printf '%s\n' 'Why double?' '// SOLUTION BEGIN' 'The model answer.' '// SOLUTION END' \
        >"$CLKIT_COURSE/solutions/1-on-host/answers.md"
}

hand_in() {
    host_that "$1" ''
    echo "${2:-Because.}" >"$1/answers.md"
}

graded_class() {
    use_marked_lab
    for student in "$@"; do hand_in "class/$student"; done
    grade class
}

@test "a manual check waits in every format, and fails nothing" {
    use_marked_lab
    hand_in "$HOST_LAB"
    clkit 0 check 1
    says "WAIT style ?/20"
    says "Score: 80/100, with 20 points waiting for a mark"
    clkit 0 list
    says "done, waiting for a mark"
    clkit 0 hint 1
    says "passes every automatic check"
    clkit 0 check 1 --all
    says "Rubric: Names say what things are. The answer gives a reason."
    [ "$("$CLKIT" check 1 --format json | jq -c '[.status, .checks[2].status]')" = '["graded","waiting"]' ]
    clkit 0 check 1 --format junit
    says 'failures="0" errors="0" skipped="1"'
    [ "$("$CLKIT" check 1 --format gradescope | jq -c '.tests[2] | [.name, .status, .score]')" = \
        '["style: waiting for a mark (worth 20)",null,null]' ]
    rm "$HOST_LAB/answers.md"
    clkit 0 check 1
    says "The submission has no answers.md. Without it"
}

@test "a manual check needs a rubric, and no check can need it" {
    use_marked_lab
    cp "$HOST_LAB/lab.ini" good.ini
    edit "$HOST_LAB/lab.ini" '/^rubric/d'
    clkit 2 check 1
    says "a manual check needs a 'rubric'"
    { cat good.ini && printf '%s\n' '[check more]' 'kind = program-output' 'task = twice' 'needs = style' 'points = 1'; } \
        >"$HOST_LAB/lab.ini"
    clkit 2 check 1
    says "no check can need 'style'"
}

@test "the audit allows for a manual check, and answers.md is handed out without its answer" {
    use_marked_lab
    clkit 0 audit --write-starters 1
    clkit 0 audit --quick 1
    [ "$(cat "$HOST_LAB/.starter/answers.md")" = 'Why double?' ]
    echo 'My words.' >"$HOST_LAB/answers.md"
    clkit 0 reset 1
    [ "$(cat "$HOST_LAB/answers.md")" = 'Why double?' ]
}

@test "answers.md comes in under a download's name, and an answer in another form is reviewed" {
    use_marked_lab
    hand_in class/ana
    mv class/ana/answers.md 'class/ana/Answers (1).md'
    host_that class/ben ''
    echo words >class/ben/answers.pdf
    grade class
    says "answers.md is missing, and the answer may be in answers.pdf"
    [ "$(cat out/students/ana/1-on-host/answers.md)" = Because. ]
    clkit 0 autograde 1 class/ana --out results.json
    [ "$(jq -c '[.score, .extra_data.standing]' results.json)" = '[80,"graded"]' ]
}

@test "however rows are dealt among copies and runs, each student gets their own mark" {
    graded_class s{1..8}
    for seed in 1 2 3; do
        RANDOM=$seed
        rm -f out/students/*/*.marks
        for copy in 0 1 2; do sheet $copy.csv; done
        wanted=()
        for n in {1..8}; do
            points=$((RANDOM % 20)).$((RANDOM % 9 + 1))
            wanted+=("s$n,1-on-host,$((80 + ${points%.*})).${points#*.},")
            for copy in $((RANDOM % 3)) $((RANDOM % 3)); do echo "s$n,1,$points,,0" >>"$copy.csv"; done
        done
        marks 0 --from $((RANDOM % 3)).csv
        marks 0 --from 2.csv --from 0.csv --from 1.csv
        for row in "${wanted[@]}"; do has_row "$row"; done
    done
}

@test "two markers' copies are stored, and reach the reports" {
    graded_class ana ben =cy
    has_row "ana,ana,1-on-host,,100,unmarked"
    cmp class/ana/answers.md out/students/ana/1-on-host/answers.md
    new_sheet blank.csv
    grep -qF "'=cy," blank.csv
    grep -qF "my%20work/out/students/ana/1-on-host.html,,,,0" blank.csv
    sed '/^ana/s/,,,,0/,17.5,"Host.c:2: say why\nhost.c:999: too far",,0/' blank.csv >a.csv
    sed "/^'=cy/s/,,,,0/,20,=1+1,,0/" blank.csv >b.csv
    marks 0 --from a.csv --from b.csv
    says "Stored 2 marks. Unmarked, 1 of 3: ben."
    has_row "ana,ana,1-on-host,97.5,100,graded"
    has_row "=cy,1-on-host,100,100,graded"
    grep -qF '<b>1</b> unmarked' out/index.html
    output=$(cat out/students/ana/1-on-host.txt)
    says "17.5/20"
    says "Comment: host.c:2: say why Comment: host.c:999: too far"
    new_sheet again.csv
    grep -qF ",20,'=1+1,,1" again.csv
    marks 0 --from again.csv --from a.csv --from blank.csv
    says "Stored 0 marks."
    sheet erase.csv 'ana,1,erase,,1'
    marks 0 --from erase.csv
    has_row "ana,ana,1-on-host,,100,unmarked"
}

@test "a sheet is read as spreadsheets save it" {
    graded_class 05102 Ana 007 7 123456789012
    printf '\xef\xbb\xbfMarks, week 1;;\r\n;;\r\nSTYLE POINTS (of 20);Attempt;Student;Mine;Name\r\n' >a.csv
    printf '12,25;1;5102;x\r\n0;1,0;ana\r\n5;1;7;;007\r\n;;nobody\r\n' >>a.csv
    marks 0 --from a.csv
    has_row "05102,1-on-host,92.25,"
    has_row "Ana,1-on-host,80,"
    has_row "007,1-on-host,85,"
    has_row "7,7,1-on-host,,"
    sheet b.csv 7,1,3,,0
    marks 1 --from b.csv
    says "'7' could be 007 or 7"
    new_sheet c.csv
    edit c.csv '/^123456789012,/{s/^[0-9]*/1.23457E+11/; s/,,,,0/,4,,,0/}'
    marks 0 --from c.csv
    has_row "123456789012,1-on-host,84,"
}

@test "bad rows are named and the rest are stored, but a bad sheet stores nothing" {
    graded_class ana ben
    sheet a.csv ana,1,21,,0 zed,1,5,,0 ana,2,5,,0 ana,1,good,,0 ana,1,7,5,,0 'ana,1,5,#NAME?,0' ben,1,10,,0
    echo 'student,attempt,style points (of 10)' >old.csv
    echo 'student,attempt,style points,stlye comment' >typo.csv
    marks 2 --from a.csv --from old.csv
    says "style is now worth 20 points"
    marks 2 --from a.csv --from typo.csv
    says "no such manual check"
    [ ! -e out/students/ben/1-on-host.marks ]
    marks 1 --from a.csv
    says "a.csv:2: ana, style: 21 is over the maximum of 20"
    says "a.csv:3: no student 'zed'"
    says "a.csv:4: ana has no attempt '2'"
    says "a.csv:5: ana, style: 'good' is not a number"
    says "a.csv:6: the row has more cells than the header"
    says "a.csv:7: ana, style: the comment is #NAME?"
    has_row "ana,1-on-host,,"
    has_row "ben,1-on-host,90,"
}

@test "copies that disagree, and an old copy, change nothing" {
    graded_class ana
    sheet a.csv ana,1,10,fine,0
    sheet b.csv ana,1,12,,0
    marks 1 --from a.csv --from b.csv
    says "b.csv:2: ana, style: 12 conflicts with 10 in a.csv:2"
    [ ! -e out/students/ana/1-on-host.marks ]
    marks 0 --from a.csv
    marks 1 --from b.csv
    says "12 would undo 10, which was stored from a.csv:2"
    sheet untouched.csv ana,1,10,fine,1
    sheet edited.csv ana,1,15,fine,1
    marks 0 --from untouched.csv --from edited.csv
    marks 1 --from untouched.csv --replace
    says "10 would undo 15"
    has_row "ana,1-on-host,95,"
    marks 0 --from b.csv --replace
    has_row "ana,1-on-host,92,"
}

@test "a mark outlasts a regrade, a resubmission and a change of points" {
    graded_class ana
    sheet a.csv ana,1,10,,0
    marks 0 --from a.csv
    grade --seed 5
    has_row "ana,1-on-host,90,"
    hand_in class/ana 'A better answer.'
    grade class
    has_row "ana,1-on-host,,100,unmarked"
    sheet b.csv ana,1,11,,1
    marks 1 --from b.csv
    says "the mark is kept for attempt 1, but attempt 2 counts now"
    says "ana (style had 11 of 20 for attempt 1)"
    clkit 0 attempts out ana --lab 1 --choose 1
    has_row "ana,1-on-host,91,"
    edit "$HOST_LAB/lab.ini" 's/points = 50/points = 40/; s/points = 20/points = 30/'
    grade
    has_row "ana,1-on-host,,100,unmarked"
    marks 0
    says "style had 11 of 20"
}

@test "an unmarked lab is not exported, and damaged marks are not passed over" {
    graded_class ana ben
    sheet a.csv ana,1,7.5,,0
    marks 0 --from a.csv
    printf '%s\n' 'Student,ID,SIS Login ID,Lab 1 (7)' 'Points Possible,,,100' A,1,ana, B,2,ben, >book.csv
    clkit 0 export out --to canvas --into book.csv
    says "A,1,ana,87.5"
    says "unmarked"
    grep -qx 'B,2,ben,' <<<"$output"
    echo '{' >out/students/ana/1-on-host.marks
    clkit 2 export out --to canvas --into book.csv
    says "1-on-host.marks is damaged"
    marks 2 --from a.csv
    [ "$(cat out/students/ana/1-on-host.marks)" = '{' ]
}

@test "a model answer behind a misspelt fence is not handed out" {
    use_marked_lab
    printf '%s\n' 'Why double?' '<!-- SOLUTION BEGIN -->' 'The model answer.' '<!-- SOLUTION END -->' \
        >"$CLKIT_COURSE/solutions/1-on-host/answers.md"
    clkit 2 audit --write-starters 1
    says "answers.md:2: '<!-- SOLUTION BEGIN -->' is no fence"
    run -1 grep -r 'model answer' "$HOST_LAB"
}

@test "a lab that was renumbered after grading does not count twice" {
    graded_class ana
    mv "$CLKIT_COURSE"/labs/{1,5}-on-host
    clkit 2 grade class --lab 5 --out out
    says "out has this lab as 1-on-host"
    [ ! -e out/students/ana/5-on-host ]
    mkdir aside
    mv out/seeds/1-on-host aside/seed
    mv out/students/*/1-on-host* aside
    clkit 0 grade class --lab 5 --out out
    [ "$(grep -c on-host out/grades.csv)" = 1 ]
}

@test "a folder of release ac2eb40 takes marks, and returns them as feedback" {
    use_marked_lab
    tar -xpzf "$BATS_TEST_DIRNAME/fixtures/graded-by-ac2eb40.tar.gz"
    grade
    new_sheet blank.csv
    sed '/^ana/s/,,,,0/,12.5,Well named,,0/' blank.csv >a.csv
    marks 0 --from a.csv
    printf '%s\n' rule,lab,student,value,reason 'adjust,1,ana,-2,no tests' >out/policy.csv
    printf '%s\n' 'Student,ID,SIS Login ID,Lab 1 (7)' 'Points Possible,,,100' 'Ana Sample,1,ana,' >book.csv
    clkit 0 export out --to canvas --into book.csv --feedback back.zip
    says "Ana Sample,1,ana,90.5"
    output=$(bsdtar -xOf back.zip)
    says "Well named"
    says "no tests"
}
