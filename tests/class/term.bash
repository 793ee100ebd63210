# shellcheck shell=bash disable=SC2154 # term.bats sets $SYSTEM and $late
# Stands in for Canvas, Moodle and two assistants in term.bats. Students are numbered from 1 to 30,
# and each system's ids for them end in that number. Lab 2 is done in teams.

SURNAMES=('' Mock{a..f}{a,e,i,o,u})
TEAMS=('' Crew{a..j})
POINTS=('' 10 20 50)

login() { echo "${SURNAMES[$1],}@example.edu"; }
team_of() { echo "${TEAMS[($1 + 2) / 3]}"; }
members_of() { seq $((3 * $1 - 2)) $((3 * $1)); }
rules() { printf '%s\n' "$@" >>graded/policy.csv; }
grade() { clkit 0 grade "download$1" --lab "$1" --out graded --seed 1; }
has_status() { [ "$(grep -c ",$1," graded/grades.csv)" -eq "$2" ] || complain "expected $2 $1"; }

write_course() {
    local lab
    export CLKIT_COURSE=$PWD/course
    for lab in {1,2,3}-week; do
        HOST_LAB=course/labs/$lab
        mkdir -p "$HOST_LAB"
        write_given_files "$HOST_LAB" NULL
        write_host_lab "course/solutions/$lab"
        edit "course/solutions/$lab/host.c" 's|SOLUTION BEGIN|&\n// the model answer|'
        [ "$lab" != 2-week ] || continue
        edit "$HOST_LAB/lab.ini" 's/points = 70/points = 50/'
        printf '%s\n' '[check style]' 'kind = manual' 'points = 20' 'rubric = Clear names.' >>"$HOST_LAB/lab.ini"
    done
}

add_hidden_case() {
    printf '%s\n' '[hidden]' 'format = 1' '[task twice]' 'case unseen = n=7919' >"course/solutions/$1-week/hidden.ini"
}

# time_of LAB STUDENT: the labs are due on 2, 9 and 16 March.
time_of() { printf '2025-03-%02d 10:00' $((7 * $1 - 5 + ${late[$1,$2]:-0})); }

# hand_in LAB STUDENT STATEMENTS
hand_in() {
    host_that made "$3"
    mkdir -p "download$1"
    "upload_to_$SYSTEM" "$1" "$2"
}

# Canvas gives no times and no members, so the instructor writes them in the policy.
upload_to_canvas() {
    local name=${SURNAMES[$2],}sam days=${late[$1,$2]:-} s
    if [ "$1" = 2 ]; then
        name=$(team_of "$2")
        for s in $(members_of $((($2 + 2) / 3))); do rules "team,2,$((5100 + s)),$name,"; done
    fi
    [ -z "$days" ] || rules "submitted,$1,$((5100 + $2)),$(time_of "$1" "$2"),"
    attachment=$((${attachment:-880000} + 1))
    rm -f "download$1/"*"_$((5100 + $2))_"*
    mv made/host.c "download$1/${name,}${days:+_LATE}_$((5100 + $2))_${attachment}_host.c"
}

upload_to_moodle() {
    local folder="download$1/Sam ${SURNAMES[$2]}_$((1000 * $1 + 100 + $2))_assignsubmission_file"
    [ "$1" != 2 ] || folder=download2/$(team_of "$2")_$((($2 + 2) / 3))_assignsubmission_file
    mkdir -p "$folder"
    mv made/host.c "$folder"
}

# fill_sheet FIRST LAST POINTS: a copy of sheet.csv in which those students are marked.
fill_sheet() {
    awk -F, -v OFS=, -v first="$1" -v last="$2" -v points="$3" -v names="${SURNAMES[*]}" '
        BEGIN { split(names, surname, " ") }
        NR > 1 && $1 % 100 >= first && $1 % 100 <= last {
            $(NF - 3) = points
            $(NF - 2) = "host.c:7: A note for " surname[$1 % 100]
        }
        { print }' sheet.csv
}

# The second assistant sorts the rows, and writes a decimal comma.
both_assistants_mark() {
    "$CLKIT" marks graded --lab "$1" >sheet.csv
    fill_sheet 1 15 20 >first.csv
    { head -1 sheet.csv && fill_sheet 16 30 '"16,4"' | tail -n +2 | sort -r; } >second.csv
    clkit 0 marks graded --lab "$1" --from first.csv --from second.csv
}

# export_to_SYSTEM LAB...: leaves each lab's column in cells-LAB, and its pages in feedback-LAB-week*.zip.
export_to_canvas() {
    local s lab
    {
        printf '%s\n' 'Student,ID,SIS Login ID,Section,Lab 1 (71),Lab 2 (72),Lab 3 (73)' 'Points Possible,,,,10,20,50'
        for s in {1..30}; do echo "\"${SURNAMES[s]}, Sam\",$((5100 + s)),${SURNAMES[s],}@example.edu,A,,,"; done
    } >book.csv
    "$CLKIT" export graded --to canvas --into book.csv --feedback feedback.zip >upload.csv 2>remarks || return
    for lab; do tail -n +3 upload.csv | cut -d, -f $((5 + lab)) >"cells-$lab"; done
}

export_to_moodle() {
    local lab
    for lab; do
        worksheet "$lab" >book.csv
        "$CLKIT" export graded --to moodle --lab "$lab" --into book.csv --feedback "feedback-$lab-week.zip" \
            >"upload-$lab.csv" 2>remarks || return
        tail -n +2 "upload-$lab.csv" | cut -d, -f 4 >"cells-$lab"
    done
}

worksheet() {
    local s group='' title='' time
    [ "$1" != 2 ] || title=Group,
    echo "Identifier,Full name,Email address,Grade,Maximum Grade,${title}Last modified (submission),Feedback comments"
    for s in {1..30}; do
        time=$(time_of "$1" "$s")
        [ "$1" != 2 ] || group=$(team_of "$s"), time=$(time_of 2 $((s - (s - 1) % 3)))
        [ "$1,$s" != 3,30 ] || time=-
        echo "Participant $((1000 * $1 + 100 + s)),Sam ${SURNAMES[s]},${SURNAMES[s],}@example.edu,,${POINTS[$1]},$group$time,"
    done
}

# Both of these print a line for each student: their number, three cells, total and late days.
figures_by_hand() {
    awk 'NF { n = split($1, range, "-"); for (s = range[1]; s <= range[n]; s++) print s, $2, $3, $4, $5, $6 }' <<<"$1"
}

figures_exported() {
    local s
    sed -n '/class="totals"/,/<\/table>/ { s/<td[^>]*>/|/g; s/<[^>]*>//g; s/ of 2|/|/; p }' graded/index.html >totals
    for s in {1..30}; do grep "${SURNAMES[s]}" totals | cut -d'|' -f3,4; done |
        paste -d'|' <(seq 30) cells-{1,2,3} - | sed 's/||/|none|/; s/|/ /g'
}

# canvas_delivers LAB PATH: who gets the file, by infer_comment_context_from_filename in Canvas's
# app/models/abstract_assignment.rb. The first two numbers are a user and one of their current files.
canvas_delivers() {
    local name=${2##*/} parts part numbers=()
    IFS=_ read -ra parts <<<"$name"
    [[ $name != ._* && ${parts[0]} != anon && ${parts[-1]} != link* ]] || return
    for part in "${parts[@]}"; do [[ ! $part =~ ^[0-9]+$ ]] || numbers+=("$part"); done
    compgen -G "download$1/*_${numbers[0]}_${numbers[1]}_host.c" >/dev/null || return
    if [ "$1" = 2 ]; then members_of $(((numbers[0] - 5100 + 2) / 3)); else echo $((numbers[0] - 5100)); fi
}

# moodle_delivers LAB PATH: who gets the file, by Moodle's mod/assign/feedback/file/importziplib.php.
# The second piece is a participant, or a group if the assignment is for teams, and a plugin follows.
moodle_delivers() {
    local id kind plugin
    IFS=_ read -r _ id kind plugin _ <<<"${2%%/*}"
    [[ ${2##*/} != [.~]* && $id =~ ^[0-9]+$ && ${kind}_$plugin = assignsubmission_file ]] || return
    if [ "$1" = 2 ]; then members_of "$id"; else echo $((id - 1000 * $1 - 100)); fi
}

# check_page LAB FILE READER...: it has its readers' work and their grade, and nothing of anyone else.
check_page() {
    local lab=$1 page=$2 own=() s grade
    shift 2
    [ $# -gt 1 ] || own=("${SURNAMES[$1]}" $((5100 + $1)) $((1000 * lab + 100 + $1)))
    [ "$lab" != 2 ] || own+=("$(team_of "$1")")
    output=$(grep -oiE 'mock..|crew.|\b[1235]1[0-3][0-9]\b|7919|unseen|model answer|SOLUTION BEGIN' "$page" |
        grep -vixF "${own[@]/#/-e}" || true)
    [ -z "$output" ] || complain "$page holds what is not its readers'"
    output=$(sed '/<style>/,/<\/style>/d' "$page")
    if ((lab == 2 || (lab == 3 && $1 <= 8))); then
        [[ $output = *"// by ${own[lab == 2 ? -1 : 0]}"* ]] || complain "$page lacks the code"
    fi
    [[ $lab = 2 || $output = *"A note for ${own[0]}"* ]] || complain "$page lacks the assistant's note"
    [[ $output =~ \"exported\"\>([0-9.]+) ]] && grade=${BASH_REMATCH[1]}
    for s; do
        echo "$output" >>"read-by/$lab-$s"
        [ -z "${grade:-}" ] || echo "$s $grade" >>told
    done
}

# check_feedback LAB: everyone with a grade is told that grade and no other, and gets one upload.
check_feedback() {
    local lab=$1 page readers
    mkdir -p read-by "uploaded$lab" "by-hand$lab"
    : >told
    : >reached
    bsdtar -xf "feedback-$lab-week.zip" -C "uploaded$lab"
    while read -r page; do
        readers=$("${SYSTEM}_delivers" "$lab" "$page") || complain "$SYSTEM would ignore $page"
        echo "$readers" >>reached
        # shellcheck disable=SC2086 # a word for each reader
        check_page "$lab" "uploaded$lab/$page" $readers
    done < <(find "uploaded$lab" -type f -printf '%P\n')

    # Only the two teams whose members' grades differ need pages of their own.
    if [ "$lab" = 2 ]; then
        bsdtar -xf feedback-2-week-by-hand.zip -C by-hand2
        [ "$(find by-hand2 -type f | wc -l)" -eq 6 ]
        for page in by-hand2/*; do
            readers=${page#*/}
            check_page 2 "$page" $((${readers%%_*} % 100))
        done
    else
        [ ! -e "feedback-$lab-week-by-hand.zip" ]
    fi
    cut -d' ' -f "1,$((lab + 1))" expected | grep -v none >graded-students
    sort -n told | diff graded-students -
    sort -n reached | diff <(cut -d' ' -f1 graded-students) -
    [ "$SYSTEM" = canvas ] || check_comments "$lab"
}

# Each row of Moodle's worksheet names one student, and its comment has that row's grade.
check_comments() {
    tail -n +2 "upload-$1.csv" | awk -F, '
        { rest = tolower($0); gsub(tolower(substr($2, 5)), "", rest) }
        rest ~ /mock|7919|unseen/ || ($4 == "" ? /clkit/ : !index($0, "Grade: " $4 " out of")) { print; bad = 1 }
        END { exit bad }'
}
