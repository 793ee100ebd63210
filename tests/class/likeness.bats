#!/usr/bin/env bats
# The class's page points out work that is alike, and nothing else does.

load ../helpers/grader

long_answer() { for i in $(seq 30); do printf '(void)(%s + %s);%s' "$1" "$i" "$2"; done; }

@test "copies are named on the class's page alone, and keep their scores" {
    use_tiny_course
    host_that class/first "$(long_answer 1 '')"
    host_that 'class/copy & co' "$(long_answer 1 ' /* mine */ ')"
    host_that class/own "$(long_answer 2 '')"
    host_that class/finder "$(long_answer 3 '')"
    cp class/finder/host.c "$CLKIT_COURSE/solutions/1-on-host/host.c"
    clkit 0 grade class --lab 1 --out out

    grep 'Same as each other' out/index.html >pair
    grep -q '2 students.*host.c.*>copy &#38; co<.*href="students/first/1-on-host.html"' pair
    grep -q 'Same as the solution.*1 student<.*>finder<' out/index.html
    [ "$(grep -c ',100,100,graded,' out/grades.csv)" -eq 4 ]
    [ "$(grep -rlE 'Same as|alike' out)" = out/index.html ]

    printf '%s\n' rule,lab,student,value,reason 'team,,first,red,' 'team,1,copy & co,Red,' >out/policy.csv
    clkit 0 grade --lab 1 --out out
    [ "$(grep -o 'Same as [a-z ]*' out/index.html)" = 'Same as the solution' ]

    echo 'no policy' >out/policy.csv
    clkit 0 grade --lab 1 --out out
    grep -q 'Same as each other' out/index.html

    host_that class/first "$(long_answer 4 '')"
    rm "$CLKIT_COURSE/solutions/1-on-host/host.c"
    clkit 0 grade class --lab 1 --out out
    [ "$(grep -c 'Same as' out/index.html)" -eq 0 ]
}
