#!/usr/bin/env bats
# What every lab of the course has for its instructor.

setup() {
    cd "$BATS_TEST_DIRNAME/../.." || return
}

# Prints the cases of an INI file without their names, each after its section.
cases_in() { awk '/^\[/ { section = $0 } sub(/^case [^ ]+ = /, "") { print section, $0 }' "$1"; }

@test "every lab has hidden cases, and none repeats a visible one" {
    for lab in labs/*/; do
        hidden=$(cases_in "solutions/${lab#labs/}hidden.ini")
        [ -n "$hidden" ] || { echo "$lab has no hidden case" && return 1; }
        run grep -xFf <(cases_in "${lab}lab.ini") <<<"$hidden"
        [ "$status" -eq 1 ] || { echo "$lab shows $output" && return 1; }
    done
}

@test "every question to think about has its answer" {
    local all=0
    for lab in labs/*/; do
        file=solutions/${lab#labs/}to-think-about.md
        questions=$(awk '/^## / { on = /^## To think about$/ } on && /^- /' "${lab}README.md" | wc -l)
        answers=0
        [ ! -e "$file" ] || answers=$(grep -cE '^[0-9]+\. ' "$file")
        [ "$questions" -eq "$answers" ] ||
            { echo "$lab has $questions questions and $answers answers" && return 1; }
        all=$((all + questions))
    done
    [ "$all" -ge 20 ]
}
