#!/usr/bin/env bats
# make install, uninstall and dist, and how an installed program chooses its course.
# shellcheck disable=SC2030,SC2031 # each test chooses its own clkit

load ../helpers/grader
load ../helpers/links

# The installed files are made once. The program is then replaced by the sanitized one.
setup_file() {
    STAGE=$(mktemp -d)
    export STAGE
    chmod 755 "$STAGE"
    (umask 077 && make_in "$ROOT" install DESTDIR="$STAGE/it's staged" PREFIX="/opt/my kit")
    mv "$STAGE/it's staged/opt/my kit" "$STAGE/moved here"
    cp "$CLKIT" "$STAGE/moved here/bin/clkit"
}

teardown_file() {
    rm -rf "$STAGE"
}

# Never builds: the tests run on what is built.
make_in() { MAKEFLAGS='' make --silent --no-print-directory --old-file=all -C "$@"; }

use_installed() {
    CLKIT="$STAGE/moved here/bin/clkit"
    INSTALLED="$STAGE/moved here/share/clkit"
}

# A checkout without git, whose tarball is $TARBALL.
unpack_sources() {
    make_in "$ROOT" dist
    TARBALL=$ROOT/build/clkit-$(cat "$ROOT/VERSION").tar.gz
    mkdir source
    tar -xzf "$TARBALL" -C source --strip-components=1
}

# The tiny course, as the folder $1 and with no variable that names it.
tiny_course_at() {
    use_tiny_course
    mv "$CLKIT_COURSE" "$1"
    unset CLKIT_COURSE
}

# offered WORD...: what bash offers for the last word.
offered() {
    # shellcheck source=../../scripts/completion.bash
    source "$STAGE/moved here/share/bash-completion/completions/clkit"
    COMP_WORDS=("$CLKIT" "$@")
    COMP_CWORD=$#
    _clkit "$CLKIT"
    echo "${COMPREPLY[*]}"
}

@test "an installation that was moved grades from any folder, and says whose rules it used" {
    use_installed
    clkit 0 --version
    [ "$output" = "clkit $(cat "$ROOT/VERSION")" ]
    answer 01-device-query class/ada
    clkit 0 grade class --lab 01 --out graded
    says "Course: $INSTALLED (installed). 01-device-query has no hidden cases."
    grep '^ada,.*,100,100,' graded/grades.csv
    [ -z "$(find "$STAGE/moved here" -mindepth 1 \( ! -perm -444 -o -type d ! -perm -111 \))" ]
}

@test "an installation runs a kernel from any folder" {
    use_installed
    echo 'kernel void twice(global int *a) { a[get_global_id(0)] *= 2; }' >twice.cl
    clkit 0 run twice.cl --global 3
    says "a after 0 2 4"
}

@test "the installed manual has no dead link" {
    use_installed
    cd "$INSTALLED"
    links_lead_somewhere
}

@test "an installation makes the same handout as the checkout, and an autograder" {
    clkit 0 handout expected --labs 02
    use_installed
    clkit 0 handout made --labs 02
    diff -r --exclude=.clkit-handout expected made
    # Only a checkout has a history to know its handouts by.
    diff <(jq 'del(.course, .commit)' expected/.clkit-handout) <(jq . made/.clkit-handout)
    clkit 0 package gradescope 02 autograder.zip
    [ -s autograder.zip ]
}

@test "no answer is installed, even from labs that were solved in place" {
    unpack_sources
    mkdir source/build
    cp -R "$ROOT/build/clkit" "$ROOT/build/probes" source/build
    for lab in source/labs/*; do
        answer "${lab##*/}" "$lab"
        for starter in "$lab"/.starter/*; do
            file=${starter##*/}
            for name in "$file.bak" "mine.${file#*.}" "$file~"; do cp "$lab/$file" "$lab/$name"; done
        done
    done
    make_in source install PREFIX="$PWD/kit"
    find kit -type f -exec sha256sum {} + | cut -c-64 >installed
    [ -f source/slides/00-opening.md ]
    find source/solutions source/scripts/calibration source/slides -type f -size +0 -exec sha256sum {} + | cut -c-64 >secret
    run grep -xFf secret installed
    [ "$status" -eq 1 ]
    for starter in "$ROOT"/labs/*/.starter/*; do
        lab=${starter#"$ROOT"/}
        cmp "$starter" "kit/share/clkit/${lab/.starter\//}"
    done

    cp source/labs/02*/host.c source/labs/02*/.starter/
    run make_in source install PREFIX="$PWD/kit"
    says ".starter holds an answer"
    [ -x kit/bin/clkit ]
}

@test "uninstall removes what install made, and nothing else" {
    mkdir -p kit/bin kit/share/man elsewhere
    ln -s ../elsewhere kit/lib
    touch kit/bin/other
    find . | sort >../before
    make_in "$ROOT" install PREFIX="$PWD/kit"
    touch kit/share/clkit/docs/old.md
    echo "file share/clkit/docs/old.md" >>kit/lib/clkit/installed.txt
    make_in "$ROOT" install PREFIX="$PWD/kit"
    [ ! -e kit/share/clkit/docs/old.md ]
    make_in "$ROOT" uninstall PREFIX="$PWD/kit"
    find . | sort | diff ../before -

    make_in "$ROOT" install DESTDIR="$PWD/stage" PREFIX=/a/b
    touch stage/a/b/share/clkit/labs/notes
    run make_in "$ROOT" uninstall DESTDIR="$PWD/stage" PREFIX=/a/b
    says "Kept $PWD/stage/a/b/share/clkit"
    [ "$(find stage ! -type d -o -empty)" = stage/a/b/share/clkit/labs/notes ]
    run make_in "$ROOT" install PREFIX=relative
    says "PREFIX must be an absolute path"
}

@test "the tarball holds every committed file, and makes itself again without git or stray work" {
    unpack_sources
    if [ -e "$ROOT/.git" ]; then
        git -c safe.directory='*' -C "$ROOT" ls-files >committed
        while read -r file; do
            [ -f "source/$file" ] || { echo "$file is missing" && return 1; }
        done <committed
    fi
    mkdir source/graded
    touch source/graded/grades.csv source/submissions.zip
    make_in source dist
    diff <(tar -tzf "$TARBALL") <(tar -tzf source/build/*.tar.gz)
}

@test "nothing is written in the installed course" {
    use_installed
    touch before
    for command in watch "reset 02" "hint 02" "check 02" "check --started" audit "new-lab 99-mine"; do
        # shellcheck disable=SC2086 # a command and its operand
        clkit 2 $command
        says "'clkit handout DIR'"
        says CLKIT_COURSE
    done
    CLKIT_COURSE=$INSTALLED clkit 2 reset 02
    cd "$INSTALLED/labs/01-device-query"
    clkit 2 check
    clkit 1 check --all --from .
    [ -z "$(find "$STAGE" -newer "$SCRATCH/my work/before")" ]
}

@test "an installed program uses the course around it, and a built one its own" {
    tiny_course_at mine
    cd mine/labs/1-on-host
    clkit 0 list
    never_says 1-on-host
    use_installed
    clkit 0 list
    says 1-on-host
    CLKIT_COURSE=$ROOT clkit 0 list
    never_says 1-on-host
    chmod 1777 ../..
    clkit 0 list
    says "These are the installed labs"
}

@test "a student's handout sets the rules for its own labs only" {
    use_installed
    tiny_course_at teacher
    cp -R teacher student
    printf '[task twice]\ncase n5 = n=5\n' >teacher/solutions/1-on-host/hidden.ini
    host_that class/ada ''
    host_that student/labs/1-on-host ''
    edit student/labs/1-on-host/lab.ini 's/On the host/Forged/'
    cp -R student inner
    mv inner student/inner
    touch student/.clkit-handout
    mv student teacher/
    top=$(pwd -P)

    cd teacher/student/inner
    clkit 0 grade "$top/class" --lab on-host --out "$top/graded"
    says "Course: $top/teacher. 1-on-host has 1 hidden case."
    cd "$top/teacher/student"
    clkit 0 check --all on-host --from "$top/class/ada"
    says "Using the course in $top/teacher, not the handout in $top/teacher/student."
    never_says Forged
    clkit 0 check --all on-host --from labs/1-on-host
    says Forged

    mv "$top/teacher/student" "$top/"
    clkit 2 grade "$top/class" --lab on-host --out "$top/graded"
    says "there is no lab 'on-host'"
}

@test "the manual page and the completions know every command and option in the help" {
    use_installed
    page=$(sed 's/\\[&]//g; s/\\-/-/g' "$STAGE/moved here/share/man/man1/clkit.1")
    commands=$("$CLKIT" --help | sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p' | xargs)
    [[ $commands == *check*grade* ]]
    [ "$(offered '')" = "$commands" ]
    for command in $commands; do
        options=$("$CLKIT" "$command" --help | sed -n 's/^  \(--[a-z-]*\) .*/\1/p' | xargs)
        [ "$(offered "$command" -)" = "${options:+$options }--help" ]
        section=$(sed -En "/^clkit $command( \[OPTIONS\].*| [^ ]*)?\$/,/^\.S[SH]/p" <<<"$page")
        [ -n "$section" ]
        [ "$(grep -o '^--[a-z-]*' <<<"$section" | xargs)" = "$options" ]
    done
}

@test "completion offers labs and formats, and leaves files to the shell" {
    use_installed
    [ "$(offered check 04)" = 04-grid-rounding ]
    [ "$(offered watch 00)" = 00-first-kernels ]
    [ "$(offered check --seed 7 10)" = 10-reduction ]
    [ "$(offered grade --lab 13)" = 13-matmul ]
    [ "$(offered audit 04 09)" = 09-transpose ]
    [ "$(offered count --format = j)" = json ]
    [ "$(offered export graded --to '')" = "canvas moodle blackboard" ]
    [ -z "$(offered check --from '')$(offered grade '')$(offered check 04 '')" ]
    clkit 2 check --format none
    accepted=$(sed 's/.* takes //; s/, not .*//; s/,//g; s/ or / /' <<<"$output")
    [ "$(offered check --format '')" = "$accepted" ]
}
