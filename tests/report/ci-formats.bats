#!/usr/bin/env bats
# clkit check --started, and the formats for CI.

load ../helpers/grader
load ../helpers/student-course

# The tests may themselves run in a job, whose variables and summary are not theirs.
use_course_outside_ci() {
    unset GITHUB_ACTIONS GITHUB_WORKSPACE GITHUB_STEP_SUMMARY CLASSROOM ASSIGNMENT ASSIGNMENT_TYPE \
        OWNER SUBMISSION_TAG COMMIT_URL RELEASE_URL REVIEW_URL
    use_student_course
}

# report STATUS ARGUMENT...: like clkit check, with the standard output alone in the file "report".
report() {
    local wanted=$1
    shift
    status=0
    output=$("$CLKIT" check "$@" 2>&1 >report) || status=$?
    [ "$status" -eq "$wanted" ] || complain "expected status $wanted"
}

xml_is() { [ "$(xmllint --xpath "$1" report)" = "$2" ]; }
json_holds() { jq -e "$1" report >/dev/null; }

# The lines that GitHub's runner would obey.
commands() { grep -aE '^[[:space:]]*::|##\[' report || true; }

@test "with nothing started, each format says so and is valid and empty" {
    use_course_outside_ci
    sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' "$HOST_LAB/host.c"
    clkit 0 check --all --started
    says "No lab has been started"
    GITHUB_STEP_SUMMARY=summary clkit 0 check --started --format github
    says "No lab has been started"
    grep -q "No lab has been started" summary
    report 0 --started --format json
    says "No lab has been started"
    json_holds '. == []'
    report 0 --started --format junit
    xml_is 'concat(/testsuites/@tests, count(/*/*))' 00
    report 0 --started --format classroom50
    says 'says "local" instead: CLASSROOM, '
    json_holds '.tests == [] and .["max-score"] == 0'
}

@test "--started grades the labs that differ from their starters, and ends with a table" {
    use_course_outside_ci
    solve "$NEXT_LAB"
    report 0 --started --format json
    json_holds 'map([.lab, .score]) == [["2-again", 100]]'
    host_that "$HOST_LAB" 'nonsense;'
    clkit 1 check --all --started
    matches '1-on-host 0/100 host-compile-error 2-again 100/100 full marks Total: 100/200 in 2 labs. $'
}

@test "--started takes a folder of labs, and refuses what names one lab" {
    use_course_outside_ci
    solve mine/labs/2-again
    report 0 --started --from mine --format json
    json_holds 'map(.lab) == ["2-again"]'
    clkit 2 check --started --from mine/labs/2-again
    says "has no lab's folder"
    for more in 1 --case=n3 --save=cases; do
        clkit 2 check --started "$more"
        says "--started chooses the labs"
    done
}

@test "junit has a case for each check, with distinct names and counts that add up" {
    use_course_outside_ci
    host_that "$HOST_LAB" 'nonsense;'
    solve "$NEXT_LAB"
    report 1 --started --format junit
    xml_is 'concat(/*/@tests, /*/@failures, /*/@errors, //testsuite[1]/@skipped)' 4101
    xml_is 'concat(count(//testcase), count(//failure), count(//error), count(//skipped))' 4101
    xml_is 'count(//testcase[@classname = ../@name][not(@name = preceding-sibling::*/@name)])' 4
    xml_is 'contains(//failure, "host.c:7:5: host-compile-error")' true
}

@test "github annotates the line in the repository's file, and appends its summary" {
    use_course_outside_ci
    host_that "$HOST_LAB" 'nonsense;'
    echo earlier >summary
    GITHUB_STEP_SUMMARY=summary report 1 --started --format github
    commands | grep -q '^::error file=labs/1-on-host/host.c,line=7,col=5,title=host-compile-error '
    [ "$(head -n 1 summary)" = earlier ]
    grep -qxF '| 1-on-host | 0/100 | host-compile-error |' summary
    GITHUB_STEP_SUMMARY=absent/summary report 3 1 --format github
    says "cannot write to absent/summary"
}

@test "an annotation's path follows --from, the workspace and the file's own spelling" {
    use_course_outside_ci
    host_that 'clone/a,b: 5%' 'nonsense;'
    mv 'clone/a,b: 5%/host.c' 'clone/a,b: 5%/Host.c'
    GITHUB_WORKSPACE=$PWD report 1 1 --from clone/a* --format github
    commands | grep -qF '::error file=clone/a%2Cb%3A 5%25/Host.c,line=7,'
    mkdir clone/.git clo
    GITHUB_WORKSPACE=$PWD report 1 1 --from clone/a* --format github
    commands | grep -qF '::error file=a%2Cb%3A 5%25/Host.c,line=7,'
    GITHUB_WORKSPACE=$PWD/clo report 1 1 --from clone/a* --format github
    commands | grep -q '^::error title=.*::host.c:7:5%0A'
}

@test "classroom50 follows its schema, replaces result.json, and succeeds with points lost" {
    use_course_outside_ci
    export CLASSROOM=gpu ASSIGNMENT=week-1 SUBMISSION_TAG=submit/1 COMMIT_URL=c RELEASE_URL=r OWNER=s1
    host_that "$HOST_LAB" 'nonsense;'
    solve "$NEXT_LAB"
    echo kept >other
    ln -s other result.json
    report 0 --started --format classroom50
    [ -z "$output" ]
    cmp report result.json
    [ "$(cat other)" = kept ]
    json_holds 'del(.datetime, .tests) == {schema: "classroom50/result/v1", classroom: "gpu",
        assignment: "week-1", assignment_type: "individual", owner: "s1", submission: "submit/1",
        commit: "c", release: "r", review: "c", score: 100, "max-score": 200}'
    json_holds '.datetime | fromdate'
    json_holds '.tests | map([.["test-name"], .passed, .score, .["max-score"]]) == [
        ["1-on-host: outputs", false, 0, 70], ["1-on-host: safety", false, 0, 30],
        ["2-again: outputs", true, 70, 70], ["2-again: safety", true, 30, 30]]'
    clkit 2 check 1 --case n3 --format classroom50
    says "needs a score"
    [ ! -e result.json ]
    SUBMISSION_TAG=v1 clkit 2 check 1 --format classroom50
    says "must start with submit/"
}

@test "what a program prints gives no orders and breaks no format" {
    use_course_outside_ci
    host_that "$HOST_LAB" 'const char t[] = "\n::add-mask::a\r::group::b ##[error]c [[ATTACHMENT|d]] </failure><img> \33[2J\357\277\276\377\0e"; fwrite(t, 1, sizeof t, stderr); exit(1);'
    for format in junit json text; do
        GITHUB_ACTIONS=true report 1 1 --format "$format"
        grep -qF '::add-mask::a?::group' report
        [ -z "$(commands)" ]
        [ "$format" != junit ] || xml_is 'concat(count(//img), contains(/, "[[ATTACH"))' 0false
    done
    GITHUB_STEP_SUMMARY=summary report 1 1 --format github
    [ "$(commands | cut -d ' ' -f 1 | sort -u)" = ::error ]
    [ "$(grep '<img>' summary | cut -c 1-4 | sort -u)" = '    ' ]
    clkit 2 check 1 --from $'a\n::error::b ##[error]' --format github
    never_says '::error'
    never_says '##['
}

@test "a lab that cannot be graded is no zero, and costs no other lab its report" {
    use_course_outside_ci
    solve "$HOST_LAB"
    solve "$NEXT_LAB"
    echo 'not C' >>"$HOST_LAB/reference.c"
    GITHUB_STEP_SUMMARY=summary report 3 --started --format github
    commands | grep -q '^::error title=1-on-host was not graded::'
    grep -qF 'Total: 100/100 in 1 lab, without the 1 that got no grade.' summary
    [ "$(cat report summary | grep -cE '\b0/100')" -eq 0 ]
    report 3 --started --format classroom50
    says "The lab could not be graded"
    json_holds '.tests == [] and .["max-score"] == 0'
    CLKIT_SANDBOX_WITHOUT=nonsense report 3 2 --format junit
    xml_is 'concat(count(//error), count(//failure), count(//property[@name = "score"]))' 100
}
