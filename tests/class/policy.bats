#!/usr/bin/env bats
# The policy over a term: adjustments, teams, late days, and the totals on the class's page.

load ../helpers/grader

# record LAB ID SCORE [TIME] [MORE JSON]
record() {
    mkdir -p "out/students/$2"
    echo '{"format": 1}' >out/clkit.json
    cat >"out/students/$2/$1.json" <<END
{"format": 1, "lab": "$1", "seed": 1, "student": "$2", ${4:+\"submitted\": \"$4\",} ${5:+$5,}
 "checks": [{"name": "all", "status": "${STATUS:-fail}", "score": $3, "max_score": 100}]}
END
}

rules() { printf '%s\n' rule,lab,student,value,reason "$@" >out/policy.csv; }

# cells SYSTEM [OPTION...]: exports into book.csv. $cells has the rows below the header on one line.
cells() {
    "$CLKIT" export out --to "$1" --into book.csv "${@:2}" >got.csv 2>remarks || { cat remarks && false; }
    output=$(cat remarks)
    cells=$(tail -n +2 got.csv | paste -sd ' ')
    echo "$cells"
}

# The text of a student's row in the totals, with a dropped grade in brackets.
total() {
    sed -n '/class="totals"/,/<\/table>/p' out/index.html | grep "row\">$1<" |
        sed 's/<del>/[/g; s/<\/del>/]/g; s/<td[^>]*>/|/g; s/<[^>]*>//g'
}

# Lab 22 is due before lab 21, and lab 23 last.
DEADLINES=('penalty,,,10%,' 'due,22,,2026-03-02,' 'due,21,,2026-03-09,' 'due,23,,2026-03-16,')

a_term() {
    printf '%s\n' 'Student,ID,Section,Lab 21 (1),Quiz (9),Lab 22 (2),Lab 23 (3)' \
        'Points Possible,,,100,5,100,20' A,1,,,4,, B,2,,,,, C,3,,,,, D,4,,EX,,, >book.csv
    record 22-b 1 90 2026-03-04T10:00:00 # 2 days late
    record 21-a 1 80 2026-03-12T10:00:00 # 3 days late
    record 23-c 1 70 2026-03-16T10:00:00
    record 22-b 2 100 2026-03-06T10:00:00 # 4 days late
    record 21-a 2 60 2026-03-10T10:00:00  # 1 day late
    record 22-b 3 50 2026-03-01T10:00:00
    record 23-c 3 95 2026-03-17T10:00:00 # 1 day late
    record 22-b 4 40 2026-03-01T10:00:00
    rules "${DEADLINES[@]}" late-days,,,3, 'late-days,,2,5 days,ill' team,23,2,red, team,23,3,red, \
        'adjust,21,1,-5,names say nothing' 'adjust,21,1,+2.5,a fine answer' \
        'adjust,23,3,20,did most of it' weight,,,1, weight,23,,2, drop-lowest,,,1,
}

@test "one export fills every lab, and each column is what exporting it alone gives" {
    a_term
    cells canvas
    # A: 2 late days on 22, and 1 on 21, where 80 - 20 - 5 + 2.5 is left. B: all 5 are gone by 23,
    # so the team's 95 is 85. C spends 1 on it, and 95 + 20 stops at 100.
    [ "$cells" = 'Points Possible,,,100,100,20 A,1,,57.50,90.00,14.00 B,2,,60.00,100.00,17.00 C,3,,,50.00,20.00 D,4,,EX,40.00,' ]
    says "21-a: 1 (A) is 3 days late, with 1 late day used and 0 left: 80 becomes 60; is adjusted by -5"
    says "23-c: 2 (B) gets the grade of 3, for the team red"
    [ "$(grep -c 'late policy' remarks)" -eq 1 ]
    cp got.csv all.csv
    for lab in 1 2 3; do
        rm -r out/gradebooks
        cells canvas --lab "2$lab"
        cut -d, -f "1-3,$((lab + 3))" all.csv | cmp - got.csv
    done
}

@test "a lab with no column is named, and Moodle takes one lab at a time" {
    a_term
    printf '%s\n' 'Username,Lab 22 [Total Pts: 10] |2,Lab 23 [Total Pts: 10] |3,Essay' 1,,,x >book.csv
    cells blackboard
    [ "$cells" = 1,9.00,7.00,x ]
    says "21-a is left out, since no one column is certainly its own"
    clkit 2 export out --to moodle --into book.csv
    says "Moodle's worksheet is for one assignment"
    clkit 2 export out --to blackboard --into book.csv --points 5
    says "--column and --points are for one lab"
}

@test "the class's page has the totals, follows the policy, and outlives a bad one" {
    a_term
    use_tiny_course
    host_that class/1 ''
    echo weight,1,,0, >>out/policy.csv
    clkit 0 grade class --lab 1 --out out
    cells canvas
    [ "$(total 1)" = '1|A|76.67|3 of 3|90*|[57.5]*|70|100' ] # (90 + 2 * 70) / 3
    [ "$(total 2)" = '2|B|90|5 of 5|100*|[60]*|85*|missing' ]
    [ "$(total 3)" = '3|C|83.33|1 of 3|50|[missing]|100*|missing' ]
    [ "$(total 4)" = '4|D|40|0 of 3|40|excused|[missing]|missing' ]
    grep -q '4 (D)</bdi>: the total is under 60, and nothing is handed in for 23-c' out/index.html
    grep -q '<b>1</b> falling behind' out/index.html

    sed -i /drop-lowest/d out/policy.csv
    cells canvas --lab 22
    [ "$(total 3)" = '3|C|62.5|1 of 3|50|missing|100*|missing' ]
    cp out/index.html renewed.html
    clkit 0 grade --lab 1 --out out
    cmp out/index.html renewed.html

    # One who joins late is not in the gradebooks of the earlier exports.
    record 22-b 5 80 2026-03-01T10:00:00
    echo E,5,,,,, >>book.csv
    cells canvas --lab 23
    [ "$(total 5)" = '5|E|20|0 of 3|80|missing|missing|missing' ]

    rules weight,21,,2, weight,1,,0,
    clkit 0 grade --lab 1 --out out
    says "policy.csv:2: there are weights, but 22-b has none"
    rules '<b>,,,1,'
    clkit 0 grade --lab 1 --out out
    grep -q "policy.csv:2: unknown rule " out/index.html
    [ "$(grep -c 'unknown rule.*<b>' out/index.html)" -eq 0 ]
    grep -q 'id="lab-22-b"' out/index.html
}

@test "two members who hand in different work get nothing until a rule chooses" {
    printf '%s\n' 'Username,Lab 21 [Total Pts: 100] |1' a, b, c, z, >book.csv
    record 21-a a 70 2026-03-11T10:00:00 '"fingerprint": "x"'
    record 21-a b 90 2026-03-09T10:00:00 '"fingerprint": "y"'
    record 21-a z 10
    team=('penalty,,,10%,' 'due,,,2026-03-09,' 'team,,a,Red,' 'team,,b,red,' 'team,,c,red,')
    rules "${team[@]}"
    cells blackboard
    [ "$cells" = 'a, b, c, z,10.00' ]
    says "c is in the team Red, which has work with different files or marks from a and b"

    rules "${team[@]}" work,21,red,a, 'extension,21,b,1 day,' 'adjust,21,red,-1,no tests' 'adjust,21,c,-4,absent'
    cells blackboard
    [ "$cells" = 'a,49.00 b,59.00 c,45.00 z,10.00' ]
    never_says "did nothing"
    rules "${team[@]}" work,21,red,a, submitted,21,a,2026-03-10, 'override,21,c,5,left' 'adjust,21,c,1,tidy'
    cells blackboard
    [ "$cells" = 'a,60.00 b,60.00 c,5.00 z,10.00' ]
    says "the adjustment on line 10 does not count beside an override"

    # The same files from both count once, at the earlier time.
    record 21-a a 90 2026-03-11T10:00:00 '"fingerprint": "y"'
    rules "${team[@]}"
    cells blackboard
    [ "$cells" = 'a,90.00 b,90.00 c,90.00 z,10.00' ]
    rules team,,a,z, team,,b,z,
    clkit 2 export out --to blackboard --into book.csv
    says "policy.csv:2: 'z' is a student's id"
}

@test "Moodle: a team's time is in the row of the member who handed in first" {
    printf '%s\n' 'Identifier,Full name,Grade,Maximum Grade,Last modified (submission)' \
        'Participant 1,A,,100,2026-03-12 10:00' 'Participant 2,B,,100,2026-03-10 10:00' \
        'Participant 3,C,,100,-' >book.csv
    record 21-a 1 90 '' '"fingerprint": "x"'
    record 21-a 2 90 '' '"fingerprint": "x"'
    rules penalty,,,10%, due,,,2026-03-09, team,,1,red, team,,2,red, team,,3,red,
    cells moodle
    [ "$(grep -c ,80.00, got.csv)" -eq 3 ]
}

@test "work under a team's name is the team's" {
    printf '%s\n' 'Student,ID,Section,Lab 21 (1)' ,,,100 Ana,1,, Bo,2,, >book.csv
    record 21-a 1 70 '' '"name": "team_3"'
    rules 'team,,1,Team 3,' 'team,,2,Team 3,'
    cells canvas
    [ "$cells" = ',,,100 Ana,1,,70.00 Bo,2,,70.00' ]
    never_says "does not match"
}

@test "work that waits for a mark is not exported, but spends its late days" {
    a_term
    STATUS=waiting record 22-b 1 0 2026-03-04T10:00:00
    cells canvas
    grep -qx 'A,1,,57.50,,14.00' got.csv
    says "22-b: 1 (A) has no grade (status unmarked)"
}

@test "late days are not spent past a lab whose lateness is unknown" {
    a_term
    record 22-b 1 90 '' '"late": true'
    cells canvas
    grep -qx 'A,1,,,,14.00' got.csv
    says "21-a: 1 (A) is late, but nothing says how many late days 22-b took"
}

@test "Moodle: late days follow a student whose number changes from one worksheet to the next" {
    worksheet() {
        printf '%s\n' 'Identifier,Full name,Grade,Maximum Grade,Last modified (submission)' \
            "Participant $1,Ana Rivera,,100,\"$2\"" >book.csv
    }
    record 22-b 11 90 '' '"name": "Ana Rivera"'
    record 21-a 47 80 '' '"name": "Ana Rivera"'
    rules "${DEADLINES[@]:0:3}" late-days,,,3,
    worksheet 47 'Thursday, 12 March 2026, 9:14 PM'
    clkit 2 export out --to moodle --into book.csv --lab 21
    says "only its own worksheet says when 22-b was handed in; export that lab first"
    worksheet 11 'Wednesday, 4 March 2026, 9:14 PM'
    cells moodle --lab 22
    grep -q ,90.00, got.csv
    worksheet 47 'Thursday, 12 March 2026, 9:14 PM'
    cells moodle --lab 21
    grep -q ,60.00, got.csv
    echo '{' >out/gradebooks/22-b.json
    clkit 2 export out --to moodle --into book.csv --lab 21
    says "22-b.json is damaged"
}

@test "a value with two readings, or in the wrong place, is named with its line" {
    a_term
    while IFS='|' read -r row complaint; do
        rules late-days,,,3, weight,21,,20%, "$row"
        clkit 2 export out --to canvas --into book.csv
        says "policy.csv:4: $complaint"
    done <<'END'
adjust,21,1,-5,|an adjustment needs a reason in words
adjust,,1,-5,untidy|'adjust' needs a lab
adjust,21,,-5,untidy|'adjust' needs a student
adjust,21,1,-0.05,untidy|'-0.05' could be a fraction or points
adjust,21,1,--5,untidy|'--5' is not a number
team,,1,,|'' is no name for a team
late-days,21,,1,|'late-days' is for the whole term
late-days,,1,+2,|'+2' could be extra days or all of them
late-days,,1,2,|2 is less than everyone's 3 late days
late-days,,1,4.5,|'4.5' is not a whole number of days
late-days,,1,48 hours,|'48 hours' is not a whole number of days
weight,22,,0.2,|of this weight and that on line 3, only one has a % sign
drop-lowest,,,10%,|'10%' is not a whole number of labs
END
}
