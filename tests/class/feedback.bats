#!/usr/bin/env bats
# clkit export --feedback: who gets which page, what it holds, and Moodle's comments.

load ../helpers/grader

# record ID NAME SCORE [MORE JSON]: a student's record, without files, for lab 04 or for $LAB.
record() {
    local lab=${LAB:-04-grid-rounding}
    mkdir -p "out/students/$1"
    echo '{"format": 1}' >out/clkit.json
    cat >"out/students/$1/$lab.json" <<END
{"format": 1, "lab": "$lab", "seed": 1, "student": "$1", "name": "$2", ${4:+$4,}
 "checks": [{"name": "all", "status": "fail", "score": $3, "max_score": 100}]}
END
}

# upload NAME STATEMENTS: a file of a Canvas download.
upload() {
    host_that made "$2"
    mkdir -p "$(dirname "$1")"
    mv made/host.c "$1"
}

# returns SYSTEM [OPTION...]
returns() {
    "$CLKIT" export out --to "$1" --into book.csv --feedback back.zip "${@:2}" >got.csv 2>remarks ||
        { cat remarks && false; }
    output=$(cat remarks)
}

holds() {
    output=$(LC_ALL=C.UTF-8 bsdtar -tf "$1" | LC_ALL=C sort)
    [ "$output" = "$(printf '%s\n' "${@:2}")" ] || complain "expected: ${*:2}"
}

page() { output=$(LC_ALL=C.UTF-8 bsdtar -xOf "$1" "$2" | sed '/<style>/,/<\/style>/d'); }

@test "Canvas: pages go to the latest upload, and hold nothing of others, hidden cases or the solution" {
    use_tiny_course
    edit "$CLKIT_COURSE/solutions/1-on-host/host.c" 's|(void)s;|& // of the solution|'
    printf '[hidden]\nformat = 1\n[task twice]\ncase unseen = n=7919\n' \
        >"$CLKIT_COURSE/solutions/1-on-host/hidden.ini"
    upload old/riveraana_5101_880001_host.c '// first try'
    upload new/riveraana_5101_880042_host.c '// second try'
    upload old/okaforben_5102_880002_host.c 'if (n > 99) { printf("%zu", n); y[n] = 1; } // </ol><img>'
    upload old/team_3_LATE_5103_880003_host.c '// ours'
    upload old/foxjo_5105_880005_host.c '// first try'
    clkit 0 grade old --lab 1 --out out
    clkit 0 grade new --lab 1 --out out
    clkit 0 attempts out 5101 --lab 1 --choose 1
    printf '%s\n' 'Student,ID,Section,Lab 1 (7)' 'Points Possible,,,20' '"Rivera, Ana",5101,A,' \
        '"Okafor, Ben",5102,A,' '"Chen, Wei",5103,A,' '"Diaz, Eva",5104,A,' '"Fox, Jo",5105,A,EX' \
        '"Gray, Al",5106,A,' >book.csv
    printf '%s\n' rule,lab,student,value,reason work,1,5103,team_3, work,1,5104,team_3, \
        'override,1,5106,50,shown in person' >out/policy.csv
    returns canvas
    says "to hand back yourself, for 5106 (Gray, Al)"
    holds back.zip okaforben_5102_880002_feedback.html riveraana_5101_880042_feedback.html \
        team_5103_880003_feedback.html
    holds back-by-hand.zip '5106_Gray, Al_feedback.html'
    [ "$(stat -c %a back.zip)" = 600 ]
    page back.zip 'rivera*'
    matches '<title>Rivera, Ana: feedback on 1-on-host.*first try.*"exported">20.00'
    page back.zip 'okafor*'
    matches 'Fail.*a hidden case.*<li class="faulty"> if \(n &#62; 99\)'
    for secret in 7919 unseen '<img' Rivera 5101 'first try' 'of the solution' 'in person'; do
        never_says "$secret"
    done
    page back.zip 'team*'
    matches '<title>team_3: .*// ours.*"exported">20.00'
    page back.zip '*'
    never_says Fox

    echo 'override,1,5104,35,was away' >>out/policy.csv
    returns canvas
    page back.zip 'team*'
    says "// ours"
    for secret in 'was away' exported Diaz Chen; do never_says "$secret"; done
    page back-by-hand.zip '5104_*'
    matches 'Diaz, Eva: feedback.*// ours.*was away.*"exported">7.00'
    never_says Chen
    page back-by-hand.zip '5103_*'
    never_says "was away"

    # A member whose cell is left would see the team's page too.
    sed -i '$d' out/policy.csv
    echo 'work,1,5105,team_3,' >>out/policy.csv
    returns canvas
    page back.zip 'team*'
    never_says exported

    # Members who are graded individually share their upload.
    rm out/policy.csv
    edit out/students/5102/1-on-host.attempts/list.json s/880002/880042/g
    returns canvas
    says "graded apart"
    holds back.zip '5101_Rivera, Ana_feedback.html' '5102_Okafor, Ben_feedback.html'
    [ ! -e back-by-hand.zip ]
}

@test "Moodle: a comment is added to what is there, once, and only where the grade is filled" {
    record 3107 'Zoë a_9_b' 85
    record 3108 Ben 40 '"review": "the same id as Zoë"'
    record 3109 Cy 40 '"review": "the same id as Zoë"'
    printf '%s\r\n' 'Identifier,Full name,Grade,Maximum Grade,Feedback comments' \
        $'Participant 3107,Zoë a_9_b,,20," <p>Say ""hi"",\r\nZoë</p>"' \
        'Participant 3108,Ben,,20,See me' 'Participant 3109,Cy,,20' >book.csv
    printf '%s\n' rule,lab,student,value,reason 'override,04,3109,50,<b>oral</b> [/clkit]' >out/policy.csv
    returns moodle
    holds back.zip Cy_3109_assignsubmission_file/feedback-04-grid-rounding.html \
        'Zoë a 9 b_3107_assignsubmission_file/feedback-04-grid-rounding.html'
    page back.zip 'Cy*'
    matches '&#60;b&#62;oral.*"exported">10.00'
    never_says Zoë
    grep -qF '," <p>Say ""hi"",'$'\r' got.csv
    grep -qF 'Zoë</p><p>[clkit] Grade: 17.00 out of 20. [/clkit]</p>"' got.csv
    grep -qx $'Participant 3108,Ben,,20,See me\r' got.csv
    grep -qF '&#60;b&#62;oral' got.csv
    cp got.csv book.csv
    returns moodle
    cmp got.csv book.csv
    # As after an edit in Moodle, and a download that drops the tags.
    edit book.csv 's|<p>\(\[clkit\] Grade: 17.*\)</p>|\1 Well done.|'
    record 3107 'Zoë a_9_b' 90
    returns moodle
    grep -qF 'Zoë</p>[clkit] Grade: 18.00 out of 20. [/clkit] Well done."' got.csv
    edit book.csv 's/Feedback comments/Palaute/'
    returns moodle
    says "give that with --comment-column"
    returns moodle --comment-column palaute
    grep -qF 'Grade: 18.00' got.csv
    clkit 2 export out --to moodle --into book.csv --feedback back.zip --comment-column Grade
}

@test "Moodle: a team gets one page under its group's number, and never a participant's" {
    record 2 Red 80
    record 3 Blue 60
    record 'Default group' 'Default group' 10
    printf '%s\n' 'Identifier,Full name,Group,Grade,Maximum Grade,Feedback comments' \
        'Participant 1,Ana,Red,,100,' 'Participant 3,Ben,Red,,100,' 'Participant 2,Cy,Blue,,100,' \
        'Participant 4,Di,Blue,,100,' 'Participant 5,Ed,Default group,,100,' >book.csv
    printf '%s\n' rule,lab,student,value,reason 'override,04,4,5,was away' >out/policy.csv
    returns moodle
    holds back.zip {Blue_3,Red_2}_assignsubmission_file/feedback-04-grid-rounding.html
    holds back-by-hand.zip {2_Cy,4_Di,5_Ed}_feedback.html
    page back.zip 'Red*'
    says '"exported">80.00'
    page back.zip 'Blue*'
    never_says exported
    never_says "was away"
    [ "$(grep 'was away' got.csv | cut -d, -f2)" = Di ]
}

@test "Blackboard gets a page a student, and no file but earlier feedback is replaced" {
    record ana 'Ana Rivera' 85
    printf '%s\n' 'Last Name,First Name,Username,Lab 4 [Total Pts: 20] |1' Rivera,Ana,ana, >book.csv
    bsdtar -caf back.zip book.csv
    cp back.zip before.zip
    clkit 2 export out --to blackboard --into book.csv --feedback back.zip
    says "back.zip is not feedback that clkit wrote"
    cmp back.zip before.zip
    clkit 2 export out --to blackboard --into book.csv --feedback book.csv
    says "ends in .zip"
    clkit 2 export out --to blackboard --into book.csv --feedback none/back.zip
    mv back.zip back-by-hand.zip
    returns blackboard
    returns blackboard
    page back.zip 'ana_*_feedback.html'
    says '"exported">17.00'
    cmp back-by-hand.zip before.zip
}

@test "an export of several labs writes an archive for each, with each change and its reason" {
    LAB=03-work-item-ids record ana 'Ana Rivera' 50
    record ana 'Ana Rivera' 85 '"submitted": "2026-03-03T10:00:00"'
    printf '%s\n' 'Last Name,First Name,Username,Lab 3 [Total Pts: 10] |1,Lab 4 [Total Pts: 20] |2' \
        Rivera,Ana,ana,, >book.csv
    printf '%s\n' rule,lab,student,value,reason due,04,,2026-03-02, penalty,04,,10%, \
        'adjust,04,ana,-5,names say nothing' >out/policy.csv
    returns blackboard
    [ ! -e back.zip ]
    page back-03-work-item-ids.zip '*'
    says '"exported">5.00'
    page back-04-grid-rounding.zip '*'
    matches '<td>85 .*Late penalty.*1 day.*<td>-10 .*names say nothing</span><td>-5 .*<td>70 .*"exported">14.00'
}

@test "a folder that kept no attachment ids says what to do, and a page has the student's header" {
    use_tiny_course
    upload class/riveraana_5101_880001_host.c '#include "mine.h"'
    echo '// my header' >class/riveraana_5101_880002_mine.h
    printf '%s\n' 'Student,ID,Section,Lab 1 (7)' 'Points Possible,,,20' '"Rivera, Ana",5101,A,' >book.csv
    clkit 0 grade class --lab 1 --out out
    rm -r out/students/5101/1-on-host.attempts
    returns canvas
    says "grade that download again"
    holds back.zip '5101_Rivera, Ana_feedback.html'
    clkit 0 grade class --lab 1 --out out
    echo '// left here by the instructor' >out/students/5101/1-on-host/model.c
    returns canvas
    page back.zip riveraana_5101_880002_feedback.html
    says "// my header"
    never_says "left here"
}
