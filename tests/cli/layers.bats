#!/usr/bin/env bats
# The grader's includes point one way.

setup() {
    cd "$BATS_TEST_DIRNAME/../.." || return
}

# What a folder may include besides its own headers. A folder that is not listed gets nothing.
allowed_for() {
    local grading='base/|course/|run/|judge/|result/'
    case $1 in
    course) echo 'base/|ocl_array\.h|case_format\.h' ;;
    sandbox | result) echo 'base/' ;;
    run) echo 'base/|course/|sandbox/' ;;
    judge) echo 'base/|course/|result/|run/evidence\.h' ;;
    report) echo 'base/|result/|ocl_array\.h' ;;
    class) echo "$grading|report/|class/[a-z]*/" ;;
    audit) echo "$grading" ;;
    quiz) echo "$grading|audit/|report/html\.h" ;;
    ship) echo 'base/|course/' ;;
    simulator) echo 'base/|simulator/[a-z]*/' ;;
    cli) echo "$grading|report/|class/|class/[a-z]*/|audit/|quiz/|ship/|ocl_error\.h" ;;
    *) echo "$1/" ;;
    esac
}

# Prints each include that a folder of the tree in $1 may not have.
stray_includes() {
    local folder layer
    for folder in "$1"/*/; do
        layer=$(basename "$folder")
        [ "$layer" != probes ] || continue
        grep -rnE '^ *# *include *"' --exclude-dir=templates "$folder" |
            grep -vE "include *\"($layer/|$(allowed_for "$layer"))[^/]*\"" || true
    done
}

@test "each layer includes only those below it" {
    run stray_includes grader
    echo "$output"
    [ -z "$output" ]
}

@test "docs/architecture.md describes each folder of grader/" {
    for folder in grader/*/; do
        grep -qF "| \`$(basename "$folder")/\` |" docs/architecture.md
    done
}

@test "the judge starts no process and opens no file" {
    run nm --undefined-only build/obj/grader/judge/*.o
    [ "$status" -eq 0 ]
    [[ $output == *pool_alloc* ]]
    run grep -wE 'fork|exec[lv]p?|posix_spawnp?|system|popen|fopen|open|file_read.*|command_run' <<<"$output"
    [ "$status" -eq 1 ]
}

@test "an include that points upward would be caught" {
    tree=$(mktemp -d)
    mkdir "$tree/report"
    printf '#include "%s"\n' base/text.h course/lab.h base/../cli/cli.h >"$tree/report/page.c"
    run stray_includes "$tree"
    rm -r "$tree"
    [ "${#lines[@]}" -eq 2 ]
}

@test "probes include only their own headers, the common helper, base and two interfaces" {
    while IFS='"' read -r place header _; do
        echo "$place$header"
        [[ $header != *..* ]]
        [[ -f $(dirname "${place%%:*}")/$header || -f common/$header ||
            $header == case_format.h || ($place == */simulated/* && $header == reference_calls.h) ||
            ($header == probes/* && -f grader/$header) ||
            $header == base/* || $header == simulator/simulator.h ||
            ($place == */simulated/* && $header == simulator/run/pixels.h) ||
            ($place == */compiler/* && $header == sandbox/server.h) ]]
    done < <(grep -rE '^ *# *include *"' grader/probes)
}

@test "the course material includes nothing from the grader" {
    layers=$(cd grader && printf '%s|' */)
    run grep -rnE "include *\"(${layers}[./]*grader/)" common harness
    [ "$status" -eq 1 ]
}

# A forked child's _exit() ends only that child.
@test "only cli/ and probes/ call exit()" {
    run grep -rnE '^[^/"]*\b(exit|quick_exit|errx?) *\(' grader --exclude-dir=cli --exclude-dir=probes
    echo "$output"
    [ "$status" -eq 1 ]
}
