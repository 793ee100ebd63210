#!/usr/bin/env bats
# clkit export: the instructor's own gradebook comes back with only the grades changed.

load ../helpers/grader

# record ID SCORE [MORE JSON]: a student's record for lab 04, or for $LAB.
record() {
    local lab=${LAB:-04-grid-rounding}
    mkdir -p "out/students/$1"
    echo '{"format": 1}' >out/clkit.json
    cat >"out/students/$1/$lab.json" <<END
{"format": 1, "lab": "$lab", "seed": 1, "student": "$1", ${3:+$3,}
 "checks": [{"name": "all", "status": "fail", "score": $2, "max_score": 100}]}
END
}

# gives SYSTEM BEFORE AFTER [OPTION...]: both are formats for printf.
gives() {
    # shellcheck disable=SC2059
    printf "$2" >book.csv && printf "$3" >wanted.csv
    "$CLKIT" export out --to "$1" --into book.csv "${@:4}" >got.csv 2>remarks || { cat remarks && false; }
    output=$(cat remarks)
    cmp got.csv wanted.csv || { cat -A got.csv && false; }
}

CANVAS='Student,ID,SIS Login ID,Section,Notes,Lab 3 (7730),Lab 4 (7731),Current Score\n'
CANVAS+=',,,,,,Manual Posting,\n    Points Possible,,,,,10.00,20.00,(read only)\n'

@test "Canvas: grades are scaled, no other grades come along, and both sides' strays are named" {
    record 5101 85
    record bokafor 100
    record 5103 40 '"review": "two files"'
    record 5104 70
    record 9999 50 '"name": "No Such"'
    book=$CANVAS'"Rivera, Ana",5101,ar,A,ill,9.00,,90\nOkafor,5102,BOkafor,A,,8,"3",1\n'
    book+='"Chen, Wei",5103,,A,,3,1.50,0\nDiaz,5104,,A,,,EX,0\n"Fox, ""Jo""",5105,,A,,,7,0\n'
    upload='Student,ID,SIS Login ID,Section,Lab 4 (7731)\n,,,,Manual Posting\n'
    upload+='    Points Possible,,,,20.00\n"Rivera, Ana",5101,ar,A,17.00\nOkafor,5102,BOkafor,A,"20.00"\n'
    upload+='"Chen, Wei",5103,,A,1.50\nDiaz,5104,,A,EX\n"Fox, ""Jo""",5105,,A,7\n'
    gives canvas "$book" "$upload"
    never_says "late policy"
    says "9999 (No Such) handed work in but is not in the gradebook"
    says '5105 (Fox, "Jo") is in the gradebook but handed nothing in'
    says "5103 (Chen, Wei) has no grade (status review)"
    says "5104 (Diaz) is excused"
    says "5102 (Okafor) had 3, which becomes 20.00"
    says "filled in 2 of 5 rows of 'Lab 4 (7731)'"
}

@test "a byte-order mark, semicolons, decimal commas, CRLF, titles, blank and short rows stay" {
    record 5101 85
    top='\xef\xbb\xbfsep=;\r\nMy class;;\r\n\r\nLastName;FirstName;ID;Section;Lab 4 (1)\r\n'
    top+='Points Possible;;;;12,50\r\n;;;;\r\n'
    gives canvas "$top"'M\xfcller;Ana;5101' "$top"'M\xfcller;Ana;5101;;10,63'
    top='Student,ID,Section,Lab 4 (1)\n,,,"12,50"\n'
    gives canvas 'Lab 4 (1),ID,Student\n20,,\n,5101,Ana' 'Lab 4 (1),ID,Student\n20,,\n17.00,5101,Ana'
    gives canvas "$top"'Ana,5101,A,\n\n' "$top"'Ana,5101,A,"10,63"\n\n'
}

@test "Moodle: in English by itself, and in another language with --column" {
    record 3107 100
    top='\xef\xbb\xbfIdentifier,"Full name",Status,Grade,"Maximum Grade","Feedback comments"\n'
    gives moodle "$top"'"Participant 3107",Ana,x,,7.77777,"two\nlines"\n' \
        "$top"'"Participant 3107",Ana,x,7.77,7.77777,"two\nlines"\n'
    top='Identifier;Due date;Grade;Maximum Grade\nParticipant 1;Monday, 2 March 2026, 9:14 PM;;7,50\n'
    gives moodle "${top}Participant 3107;-;;7,50\n" "${top}Participant 3107;-;7,50;7,50\n"
    top='ID,"Vollständiger Name",Bewertung,Bestwertung,"Bewertung kann geändert werden"\n'
    gives moodle "$top"'Teilnehmer/in3107,Ana,,"20,00",Ja\n' \
        "$top"'Teilnehmer/in3107,Ana,"20,00","20,00",Ja\n' --column bewertung
    clkit 2 export out --to moodle --into book.csv
    says "say with --column"
    says "Bestwertung"
}

@test "Blackboard: tab-separated UTF-16 comes back as it came" {
    record arivera 50
    table() {
        printf '\xff\xfe'
        printf '"Last Name"\t"Username"\t"Total [Total Pts: up to 40 Score] |1"\t%s\r\n%s\t"%s"\r\n' \
            '"Lab 4 [Total Pts: 20 Score] |123456"' $'"李"\t"arivera"\t"0"' "$1" |
            iconv -f UTF-8 -t UTF-16LE
    }
    table 'Needs Grading' >book.xls
    "$CLKIT" export out --to Blackboard --into book.xls | cmp - <(table 10.00)
}

SIMPLE='Student,ID,Section,Lab 4 (1)\nPoints Possible,,,100\n'

@test "the policy: grace, a penalty a day, its cap, extensions and overrides" {
    at() { record "$1" 90 "\"submitted\": \"$2\""; }
    at 1 2026-03-02T23:59:00
    at 2 2026-03-03T00:14:59
    at 3 2026-03-03T00:15:00
    at 4 2026-03-03T23:00:00Z
    at 5 2026-04-01T00:00:00
    at 6 2026-03-05T12:00:00
    at 7 2026-03-06T00:30:00
    record 8 90 '"late": true'
    record 9 90 '"late": true'
    record 10 10 '"review": "two files"'
    cp -r out/students before
    printf '%s\r\n' $'\xef\xbb\xbfRule;Lab;Student;Value;Reason' 'time zone;;;Europe/Berlin;' ';;;;' \
        'due;4;;02.03.2026 23:59;' 'due;02;;2020-01-01;' 'grace;;;15 minutes;' 'penalty;;;50%;' \
        'Penalty;04;;7,5 %;' 'max-penalty;;;30;' 'extension;04;6;March 5, 2026;ill' \
        'extension;04;7;2 days;' 'submitted;04;9;2026-03-03 10:00;' 'override;04;10;85;seen' \
        'override;04;11;60;on paper' 'extension;04;nobody;1 day;' >out/policy.csv
    gives canvas "$SIMPLE$(printf 'S,%s,A,\\n' {1..11})" "$SIMPLE$(printf 'S,%s,A,%s\\n' \
        1 90.00 2 90.00 3 82.50 4 75.00 5 60.00 6 90.00 7 75.00 8 '' 9 82.50 10 85.00 11 60.00)"
    says "3 (S) is 1 day late: 90 becomes 82.5"
    says "8 (S) is marked late, but nothing says by how much"
    says "11 (S) is set to 60: on paper"
    says "Canvas applies the course's own late policy to imported grades, on top of"
    says "policy.csv:15: nobody is not in the gradebook"
    diff -r before out/students
}

@test "a rule finds its one student, however a spreadsheet has saved the id" {
    record 5101 90 '"submitted": "2026-03-03T12:00:00"'
    top='Student,ID,SIS User ID,Lab 4 (1)\nPoints Possible,,,100\n'
    book="${top}A,5101,a,\nB,5102,b,\nC,5103,c,\nD,5104,05103,\n"
    rules() { printf '%s\n' rule,student,value,reason,Notes "$@" >out/policy.csv; }
    rules 'override,"5,102",70,seen,x' override,5104.0,60,seen due,,2026-03-02 penalty,,10% \
        extension,a,2025-03-09
    gives canvas "$book" "${top}A,5101,a,80.00\nB,5102,b,70.00\nC,5103,c,\nD,5104,05103,60.00\n"
    says "the extension on line 6 ends before the deadline"
    rules override,5103,70,seen
    clkit 2 export out --to canvas --into book.csv
    says "policy.csv:2: '5103' could be 5103 (C) or 5104 (D)"
    rules override,5102,70,seen override,b,80,seen
    clkit 2 export out --to canvas --into book.csv
    says "policy.csv:3: line 2 has already set this"
    rules time-zone,,UTC time-zone,,Europe/Berlin
    clkit 2 export out --to canvas --into book.csv
    says "policy.csv:3: a policy has one time zone"
}

@test "--column means one column" {
    record 1 90
    top='Student,ID,Lab 14 (1),Lab 4 (2),X,X\n,,5,10,5,5\nS,1,,'
    gives canvas "$top" 'Student,ID,Lab 4 (2)\n,,10\nS,1,9.00' --column 4
    clkit 2 export out --to canvas --into book.csv --column X
    says "more than one column 'X'"
}

@test "Moodle's own time of handing in is used" {
    record 3107 100
    printf 'rule,value\ndue,2026-03-02 21:00\npenalty,10%%\n' >late.csv
    top='Identifier,Full name,Grade,Maximum Grade,Last modified (submission)\nParticipant 3107,Ana,'
    gives moodle "$top"',20.00,"Monday, 2 March 2026, 9:14 PM"\n' \
        "$top"'18.00,20.00,"Monday, 2 March 2026, 9:14 PM"\n' --policy late.csv
    edit book.csv 's/Last modified/Zuletzt/'
    clkit 2 export out --to moodle --into book.csv --policy late.csv
    says "has no column 'Last modified (submission)'"
}

@test "what is ambiguous or wrong in a policy is named with its line" {
    record 1 90
    # shellcheck disable=SC2059
    printf "${SIMPLE}S,1,A,\n" >book.csv
    while IFS='|' read -r row complaint; do
        printf 'rule,lab,student,value,reason\n\n%s\n' "$row" >out/policy.csv
        clkit 2 export out --to canvas --into book.csv
        says "policy.csv:3: $complaint"
        never_says "Points Possible"
    done <<'END'
due,04,,3/2/2026 23:59,|'3/2/2026 23:59' could have the day or the month first
due,04,,46083.99,|'46083.99' is not a date
due,04,,2026-03-02,|a deadline needs a 'penalty' rule
penalty,04,,0.1,|'0.1' could be a fraction or points
override,04,1,1,seen|'1' could be a fraction or points
penalty,04,,7,5%|'7' seems to go on in the next cell
extension,04,1,2026-03-05, 12:00|'2026-03-05' seems to go on in the next cell
due,04,,Mon. 3/2/2026,|'Mon. 3/2/2026' could have the day or the month first
due,04,,Monday 3 March 2026,|'Monday 3 March 2026' names a day of the week that is not
grace,04,,15:00,|'15:00' could be hours or minutes
extension,04,5.1E+09,1 day,|a spreadsheet has rounded the id '5.1E+09'
time-zone,,1,UTC,|a policy has one time zone
grace,04,,15,|'15' needs a unit
override,04,1,80,|an override needs a reason
override,04,1,80,5,seen|this row has more cells than the header
override,04,,80,why|'override' needs a student
override,99,1,80,why|there is no lab '99'
bonus,04,1,5,|unknown rule 'bonus'
format,,,2,|this clkit reads format 1
time-zone,,,Mars/Olympus,|'Mars/Olympus' is no time zone
END
}

@test "what is ambiguous or wrong in a gradebook is named, and nothing is printed" {
    record 1 90
    while IFS='|' read -r book complaint; do
        printf '%b' "$book" >book.csv
        clkit 2 export out --to canvas --into book.csv
        says "$complaint"
        [ -z "$("$CLKIT" export out --to canvas --into book.csv 2>/dev/null)" ]
    done <<'END'
|book.csv is empty
PK\x03\x04|is a workbook
Identifier,Grade\n|no header row with Canvas's columns
Student,ID,Section,A (1),B (2)\n,,,5,5\nS,1,A,,\n|say with --column which column
Student,ID,Section,Lab 4 (1)\n,,,"1,000"\nS,1,A,\n|could have a decimal mark or a thousands mark
Student,ID,Section,Lab 4 (1)\nS,1,A,\n|Give them with --points
Student,ID,Section,Lab 4 (1)\nS,1,A,3\nAverage,,,3\n|Give them with --points
Student,ID,Section,Pre-Lab 4 (1),Lab 4 Quiz (2)\n,,,5,5\nS,1,A,4,3\n|04-grid-rounding: Pre-Lab 4 (1) Lab 4 Quiz (2)
Student,ID,Section,Lab 4 (1)\n,,,5\nS,1,A,\nT,2,A,Complete\n|is graded as complete/incomplete
Student,ID,Section,Lab 3 (1)\n,,,5\nS,1,A,4\n|say with --column which column
Student,ID,Section,Lab 4 (1)\n,,,5\nS,1,A, B,\nT,2,A,\n|book.csv:3: this row has more cells
Student,ID,Section,Lab 4 (1)\n,,,5\nS,2,A,\n|no grade could be filled in
Student,ID,Section,Lab 4 (1)\n,,,5\nS,1,A,\nT,1,A,\n|on line 3 or on line 4
Student,ID,Section,Lab 4 (1)\n,,,5\n"S,1,A,\n|book.csv:3: a quote is never closed
END
}

@test "--lab picks one of several labs, and an alias finds a student" {
    record 77 90 '"aliases": ["ana@example.edu"]'
    LAB=10-reduction record 77 30 '"aliases": ["ana@example.edu"]'
    top='Student,ID,Mail,Lab 1 (1),Lab 10 (2)\nAna,5,Ana@example.edu,,'
    gives canvas "$top" 'Student,ID,Mail,Lab 10 (2)\nAna,5,Ana@example.edu,1.50' \
        --lab 10 --id-column mail --points 5
    clkit 2 export out --to canvas --into book.csv --points 5
    says "04-grid-rounding, 10-reduction"
}

# named ID NAME SCORE
named() { record "$1" "$3" "\"name\": \"$2\""; }

# grades SYSTEM COLUMN WANTED: that column of book.csv once filled in, with "-" for an empty cell.
grades() {
    "$CLKIT" export out --to "$1" --into book.csv >got.csv 2>remarks || { cat remarks && false; }
    output=$(cat remarks)
    got=$(grep -v '^Points' got.csv | tail -n +2 | cut -d, -f "$2" | sed 's/^$/-/' | xargs)
    [ "$got" = "$3" ] || complain "got $got"
}

@test "a Moodle team's grade reaches its members, not the participant with the group's number" {
    use_tiny_course
    host_that 'class/Team A_3_assignsubmission_file' ''
    host_that 'class/R D B_1_assignsubmission_file' 'return;'
    host_that 'class/Default group_assignsubmission_file' ''
    host_that 'class/Team Eve_5_assignsubmission_file' ''
    clkit 0 grade class --lab 1 --out out --no-reports
    printf '%s\n' 'Identifier,Full name,Group,Grade,Maximum Grade' 'Participant 1,Ana Rivera,Team A,,20' \
        'Participant 2,Ben Okafor,Team A,,20' 'Participant 3,Wei Chen,R_D: B,,20' \
        'Participant 4,Jo Fox,Default group,,20' 'Participant 5,Eve Diaz,Team C,,20' >book.csv
    grades moodle 4 "20.00 20.00 0.00 20.00 -"
    says "5 (Team Eve) has the id of 'Eve Diaz' on line 6, but the name does not match"
    printf 'rule,student,value,reason\noverride,3,50,seen\n' >out/policy.csv
    grades moodle 4 "20.00 20.00 10.00 20.00 -"
    echo '// mended' >>out/students/3/1-on-host/host.c
    grades moodle 4 "- - 10.00 20.00 -"
}

@test "groups that cannot be told apart get nothing, and names that are hidden still match" {
    named 1 'Team A' 10
    named 2 'team a' 20
    named 3 Twins 30
    named 4 Twins 40
    named 5 Gone 50
    printf '%s\n' 'Identifier,Group,Grade,Maximum Grade' 'Participant 1,team a,,100' \
        'Participant 2,Team A,,100' 'Participant 3,Twins,,100' 'Participant 5,Team E,,100' >book.csv
    grades moodle 3 "20.00 10.00 - -"
    says "3 could have the work of 3 (Twins) or of 4 (Twins)"
    rm -r out
    named 1 Participant 10
    named 2 'Ben Okafor' 20
    printf '%s\n' 'Identifier,Status,Grade,Maximum Grade' 'Participant '{1,2}',Submitted,,100' >book.csv
    grades moodle 3 "10.00 20.00"
    printf '%s\n' 'Identifier,Full name,Grade,Maximum Grade' 'Participant 1,Ana Rivera,,100' \
        'Participant 2,Participant 2,,100' >book.csv
    grades moodle 3 "10.00 20.00"
}

@test "a Canvas group reaches nobody until 'work' rules name its members" {
    use_tiny_course
    host_that work ''
    mkdir class
    cp work/host.c class/team_3_5101_880042_host.c
    cp work/host.c class/mllerwei_5103_880043_host.c
    clkit 0 grade class --lab 1 --out out --no-reports
    printf '%s\n' 'Student,ID,Section,Lab 1 (7)' 'Points Possible,,,20' 'Ana Rivera,5101,A,' \
        'Ben Okafor,5102,A,' 'Wei Müller,5103,A,' 'Jo Fox,3,A,' >book.csv
    grades canvas 4 "- - 20.00 -"
    says "5101 (team_3) has the id of 'Ana Rivera' on line 3, but the name does not match"
    printf 'rule,student,value\nwork,5101,team_3\nwork,5102,5101\n' >out/policy.csv
    grades canvas 4 "20.00 20.00 20.00 -"
    says "5102 (Ben Okafor) gets the grade of 5101 (team_3)"
    never_says "does not match"
    echo work,3,team_4 >>out/policy.csv
    clkit 2 export out --to canvas --into book.csv
    says "policy.csv:4: no work in the graded folder has the id or name 'team_4'"
}

@test "half a name is enough beside a username, and too little beside a bare number" {
    named 1 'Ben Rivera' 10
    named bsmith 'Bob Smith' 20
    named jfox 'Wei Chen' 30
    printf '%s\n' 'Last Name,First Name,Username,Lab 4 [Total Pts: 100] |1' Rivera,Ana,1, \
        Smith,Robert,bsmith, Fox,Jo,jfox, >book.csv
    grades blackboard 4 "- 20.00 -"
    says "bsmith (Robert Smith) handed in as 'Bob Smith'"
    says "jfox (Jo Fox) shares only an id with jfox (Wei Chen); the cell is left as it is"
}

@test "Moodle's extensions and due dates are honoured, and drafts and locked grades are held back" {
    day() { echo "$1 March 2026, 11:59 PM"; }
    row() {
        record "$1" 100
        printf 'Participant %s,,100,%s,"%s","%s","Thursday, 5 March 2026, 9:14 PM"\n' "$@"
    }
    extended='Submitted for grading - Extension granted until:'
    {
        echo 'Identifier,Grade,Maximum Grade,Grade can be changed,Status,Due date,Last modified (submission)'
        row 1 Yes 'Submitted for grading - 2 days 21 hours late' "$(day 'Monday, 2')"
        row 2 Yes "$extended $(day 'Thursday, 5')" -
        row 3 Yes 'Submitted for grading' "$(day 'Friday, 6')"
        row 4 Yes "$extended $(day 'Wednesday, 4')" "$(day 'Tuesday, 3')"
        row 5 Yes 'Draft (not submitted)' ''
        row 6 Yes 'Draft (not submitted)' ''
        row 7 No 'Submitted for grading' ''
        row 8 Yes 'Submitted for grading' "$(day 'Sunday, 1')"
        row 9 Yes Reopened ''
    } >book.csv
    printf '%s\n' rule,student,value 'due,,2026-03-02 23:59' penalty,,10% 'extension,4,2 days' \
        submitted,6,2026-03-03 >out/policy.csv
    grades moodle 2 "70.00 100.00 100.00 90.00 - 90.00 - 70.00 -"
    says "2 is on time; the gradebook gives them a later deadline"
    says "5 has only a draft in Moodle; to count its score of 100, add a 'submitted' rule"
    says "7 has a locked grade"
    edit book.csv 's/until: Thursday, 5 March/until: Donnerstag, 5. März/'
    clkit 2 export out --to moodle --into book.csv
    says "book.csv:3: the extension, 'Donnerstag"
}

@test "a German worksheet's groups, drafts and locked grades are known too" {
    named 1 'Gruppe Ä' 50
    named 2 'Gruppe B' 70
    top='ID,Name,Status,Gruppe,Bewertung,Bestwertung,Änderbar\n'
    rest='Teilnehmer/in3,Wei,Abgegeben,Gruppe Ä,,20,Nein\n'
    rest+='Teilnehmer/in1,Jo,Entwurf (nicht abgegeben),Gruppe B,,20,Ja\n'
    gives moodle "${top}Teilnehmer/in2,Ana,Abgegeben,Gruppe Ä,,20,Ja\n$rest" \
        "${top}Teilnehmer/in2,Ana,Abgegeben,Gruppe Ä,10.00,20,Ja\n$rest" --column Bewertung
    says "3 (Wei) has a locked grade"
    says "1 (Jo) has only a draft"
}
