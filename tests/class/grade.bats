#!/usr/bin/env bats
# clkit grade: a class in, grades.csv and records out.

load ../helpers/grader

has_row() { grep -qF -- "$1" out/grades.csv || { cat out/grades.csv && false; }; }

@test "every student gets a row and a record, and --jobs changes nothing" {
    use_tiny_course
    host_that class/right ''
    host_that 'class/=1+1' 'y[n] = 0;'
    host_that 'class/last, "first"' 'no such thing'
    mkdir class/empty class/linked class/.git
    ln -s ../right/host.c class/linked/host.c
    touch class/notes.txt

    clkit 0 grade class --lab 1 --out out --seed 5 --jobs 2
    says "notes.txt is a file or a link"
    [[ $(head -n 1 out/grades.csv) == student,name,lab,score,max_score,status* ]]
    [ "$(wc -l <out/grades.csv)" -eq 6 ]
    has_row "right,right,1-on-host,100,100,graded"
    has_row "'=1+1,'=1+1,1-on-host,0,100,graded,host-out-of-range"
    has_row '"last, ""first""","last, ""first""",1-on-host,0,100,graded,host-compile-error'
    has_row "empty,empty,1-on-host,0,100,graded,missing-file"
    has_row "linked,linked,1-on-host,,100,review,missing-file"
    grep -q "symbolic link" out/students/linked/1-on-host.txt
    grep -q '"student": "=1+1"' 'out/students/=1+1/1-on-host.json'
    grep -q '^  "score": 100,' out/students/right/1-on-host.json

    clkit 0 grade class --lab 1 --out serial --seed 5 --jobs 1
    diff -r out serial
    [ -z "$(ls -A "$TMPDIR")" ]
}

@test "grading again replaces a grade, and another lab adds rows" {
    use_tiny_course
    mkdir -p class/one
    clkit 0 grade class --lab 1 --out out
    has_row "one,one,1-on-host,0,"
    clkit 0 grade class --lab 2 --out out
    host_that class/one ''
    clkit 0 grade class --lab 1 --out out
    has_row "one,one,1-on-host,100,"
    has_row "one,one,2-on-device,0,"
    [ "$(wc -l <out/grades.csv)" -eq 3 ]
}

@test "a machine without clang gives no score, not a low one" {
    use_tiny_course
    mkdir -p class/one
    CLKIT_CLANG=/nonexistent clkit 0 grade class --lab 2 --out out
    has_row "one,one,2-on-device,,100,incomplete"
    says "1 submission could not be graded"
}

@test "someone else's grades.csv is not overwritten" {
    use_tiny_course
    mkdir -p class/one out
    echo precious >out/grades.csv
    clkit 2 grade class --lab 1 --out out
    says "clkit did not write"
    [ "$(cat out/grades.csv)" = precious ]
}

@test "a wrong call exits with 2 and writes nothing" {
    use_tiny_course
    mkdir class
    clkit 2 grade class --lab 1
    says "--out DIR"
    clkit 2 grade nowhere --lab 1 --out out
    says nowhere
    clkit 2 grade class --lab 1 --out out
    says "one for each student"
    mkdir class/one
    clkit 2 grade class --lab 1 --out out --jobs 0
    says "--jobs takes a whole number"
    clkit 2 grade class --lab 9 --out out
    says "there is no lab '9'"
    [ ! -e out ]
}
