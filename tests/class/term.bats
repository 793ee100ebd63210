#!/usr/bin/env bats
# A term of three labs for 30 made-up students, from the downloads to the gradebooks and the feedback.

load ../helpers/grader
load term

# Labs 1 and 3 have 80 automatic points and 20 for style, of which the assistant of students 1 to 15
# gives 20 and the other 16.4. Lab 2 is all automatic, and is done in teams of three. Everyone has
# 2 late days, and a further day costs 10. The total is (lab 1 + lab 2 + 2 * lab 3) / 4.
#
# These figures come from the manual and not from a run. The cells are out of 10, 20 and 50.
#    students  lab 1  lab 2  lab 3  total  late days
BY_HAND='
    1          10.00  20.00  50.00  100    2   lab 2 is 2 days late, both free: (100 + 100 + 200) / 4
    2          10.00  18.00  45.00  92.5   2   1, 2 and 1 days late: (100 + 90 + 2 * 90) / 4
    3           9.00  16.00  50.00  92.5   2   3 and 2 days late: (90 + 80 + 200) / 4
    4           2.00  20.00  50.00  80     0   the regrade leaves only the mark: (20 + 100 + 200) / 4
    5          10.00  18.00  50.00  97.5   0   adjusted by -10: (100 + 90 + 200) / 4
    6          10.00  20.00  40.00  90     2   again, 3 days late: (100 + 100 + 2 * (80 + 10 - 10)) / 4
    7          10.00  20.00  10.00  60     0   lab 3 is wrong: (100 + 100 + 2 * 20) / 4
    8-15       10.00  20.00  50.00  100    0   (100 + 100 + 200) / 4
    16          9.64  20.00  48.20  97.3   0   (96.4 + 100 + 2 * 96.4) / 4
    17          9.64  20.00  50.00  99.1   0   96.4 + 5 stops at 100: (96.4 + 100 + 200) / 4
    18          9.64  20.00  48.20  97.3   0   as 16
    19          1.64   0.00  48.20  52.3   0   the regrade, and a wrong lab 2: (16.4 + 0 + 2 * 96.4) / 4
    20-21       9.64   0.00  48.20  72.3   0   the same team: (96.4 + 0 + 2 * 96.4) / 4
    22-29       9.64  20.00  48.20  97.3   0   as 16
    30          9.64  20.00  none   49.1   0   no lab 3: (96.4 + 100 + 0) / 4'

# Wrong only on the hidden case, whose size it tries to show.
FLAW='if (n > 99) { printf("%zu", n); fprintf(stderr, "%zu", n); return; }'

# shellcheck disable=SC2034 # term.bash reads how many days late each LAB,STUDENT is
play_the_term() {
    local s code
    local -A late=([1,2]=1 [1,3]=3 [2,1]=2 [3,2]=1)
    write_course
    mkdir graded
    rules rule,lab,student,value,reason time-zone,,,UTC, penalty,,,10%, late-days,,,2, \
        due,1,,2025-03-02, due,2,,2025-03-09, due,3,,2025-03-16, weight,,,1, weight,3,,2, \
        "adjust,2,$(login 5),-10,${SURNAMES[5]} missed the demo" \
        "adjust,3,$(login 17),5,${SURNAMES[17]} found a misprint"

    # Lab 1 gains its hidden case only after it has been marked.
    for s in {1..30}; do
        case $s in 4 | 19) code=$FLAW ;; *) code= ;; esac
        hand_in 1 "$s" "$code"
    done
    grade 1
    both_assistants_mark 1
    has_status graded 30
    [ "$(grep -cE ',1-week,(100|96.4),' graded/grades.csv)" -eq 30 ]
    add_hidden_case 1
    if "export_to_$SYSTEM" 1; then complain "scores that are out of date were exported"; fi
    grep -q 'clkit grade' remarks
    clkit 0 grade --lab 1 --out graded

    add_hidden_case 2
    for s in {1..28..3}; do
        case $s in 19) code=$FLAW ;; *) code= ;; esac
        hand_in 2 "$s" "$code // by $(team_of "$s")"
    done
    grade 2

    # Student 6 hands lab 3 in again after it has been marked, so it needs a new mark. Only the first
    # eight sign their code, since equal files are graded once, which keeps the test quick.
    add_hidden_case 3
    for s in {1..29}; do
        case $s in 6 | 7) code=$FLAW ;; *) code= ;; esac
        ((s > 8)) || code+=" // by ${SURNAMES[s]}"
        hand_in 3 "$s" "$code"
    done
    grade 3
    has_status unmarked 29
    both_assistants_mark 3
    late[3,6]=3
    hand_in 3 6 "// by ${SURNAMES[6]}, mended"
    grade 3
    has_status unmarked 1
    "$CLKIT" marks graded --lab 3 >sheet.csv
    fill_sheet 6 6 10 >again.csv
    clkit 0 marks graded --lab 3 --from again.csv
    has_status unmarked 0

    "export_to_$SYSTEM" 1 2 3 || { cat remarks && false; }
}

@test "a term on Canvas and on Moodle ends with the grades worked out by hand, and private feedback" {
    for SYSTEM in canvas moodle; do
        mkdir "$SCRATCH/$SYSTEM"
        cd "$SCRATCH/$SYSTEM"
        play_the_term
        figures_by_hand "$BY_HAND" >expected
        figures_exported | diff expected -
        for lab in 1 2 3; do check_feedback "$lab"; done
        output=$(cat read-by/3-6)
        matches 'mended.*Late penalty.*"exported">40.00'
        output=$(cat read-by/2-5)
        says "missed the demo"
        output=$(cat read-by/1-4)
        says "a hidden case"
    done
}
