#!/usr/bin/env bats
# The manual's commands leave no student's data where `git add -A` takes it.

load ../helpers/grader

nothing_to_add() {
    run git add -A --dry-run
    [[ $status -eq 0 && -z $output ]] || complain "git would take this"
}

# Runs the first `grade` and `export` of a page on a class of one, in a repository that ignores nothing.
follow_page() {
    export HOME=$SCRATCH/home
    mkdir -p "$HOME/Downloads" build
    use_tiny_course
    mv "$HOST_LAB" "$CLKIT_COURSE/labs/04-on-host"
    host_that "$SCRATCH/download" ''
    (cd "$SCRATCH/download" && mv host.c riveraana_5101_880042_host.c &&
        bsdtar -caf "$HOME/Downloads/submissions.zip" ./*)
    printf 'Student,ID,Section,Lab 4 (7)\nPoints Possible,,,20\nAna Rivera,5101,A,\n' \
        >"$HOME/Downloads/gradebook.csv"
    git init -q
    # The first sed joins a command's lines.
    sed -e ':join' -e '/\\$/{N; s/\\\n//; b join' -e '}' "$ROOT/$1" |
        grep -m 2 -E '^    (build/)?clkit (grade|export) ' |
        sed -E "s|(build/)?clkit|'$CLKIT'|" >"$SCRATCH/commands"
    bash -e "$SCRATCH/commands"
    grep -q '5101.*20.00' graded/upload.csv
}

@test "the README's commands leave nothing for git, even in a repository that ignores nothing" {
    follow_page README.md
    nothing_to_add
}

@test "the instructors' commands leave nothing for git, and write the paths that their page lists" {
    follow_page docs/instructors.md
    nothing_to_add
    # shellcheck disable=SC2016 # the backticks are Markdown
    mapfile -t paths < <(sed -n '/^## The graded folder/,/^### /p' "$ROOT/docs/instructors.md" |
        grep '^| `' | cut -d'|' -f2 | grep -o '`[^`]*`' | tr -d '`' |
        grep -vx 'slurm/\|policy.csv\|.*\.marks' | sed 's/ID/5101/; s/LAB/04-on-host/')
    [ "${#paths[@]}" -ge 10 ]
    for path in "${paths[@]}"; do
        [ -e "graded/$path" ] || complain "there is no graded/$path"
    done
}

@test "this repository ignores every download, gradebook and graded folder that the manual names" {
    git init -q
    cp "$ROOT/.gitignore" .git/info/exclude
    grep -hE '^ *(build/)?clkit (grade|export|package) ' "$ROOT"/README.md "$ROOT"/docs/*.md >"$SCRATCH/commands"
    mapfile -t files < <(grep -oE ' [[:alnum:]][^ ]*\.(zip|csv|xls)' "$SCRATCH/commands" | tr -d ' ')
    mapfile -t folders < <(grep -oE -- '--out "?[[:alnum:]][^ ]*' "$SCRATCH/commands" | cut -c7- | tr -d '"')
    [ "${#files[@]}" -ge 2 ]
    [ "${#folders[@]}" -ge 2 ]
    for path in "${files[@]}" "${folders[@]/%//seeds/04}" submissions.zip gradebook.csv upload.csv \
        Grades-Lab4.CSV gc_course_fullgc.xls submissions/ana/host.c \
        'CS101-Lab 4-77/Ana Rivera_3107_assignsubmission_file/host.c'; do
        mkdir -p "$(dirname "$path")"
        echo 'Ana Rivera' >"$path"
    done
    nothing_to_add
    mkdir -p scripts/calibration/data
    touch scripts/calibration/data/counts.csv
    [ "$(git add -A --dry-run)" = "add 'scripts/calibration/data/counts.csv'" ]
}
