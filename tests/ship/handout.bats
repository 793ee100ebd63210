#!/usr/bin/env bats
# clkit handout: what travels, what stays behind, and what a second run may change.

load ../helpers/grader
load ../helpers/links

# A course that a test may edit, with solutions and three labs.
use_copied_course() {
    export CLKIT_COURSE="$SCRATCH/copied course"
    mkdir -p "$CLKIT_COURSE"/{labs,solutions}
    cp -R "$ROOT"/{VERSION,common,docs,grader,harness,scripts} "$CLKIT_COURSE"
    cp -R "$ROOT"/labs/0[124]-* "$CLKIT_COURSE/labs"
    cp -R "$ROOT"/solutions/0[124]-* "$CLKIT_COURSE/solutions"
    LAB=labs/02-vector-add
}

labs_in() { jq -r '[.labs[][:2]] | join(" ")' "$1/.clkit-handout"; }
snapshot() { (cd "$1" && find . -type f -exec cksum {} + | sort); }

@test "every link leads somewhere, and the instructor's pages stay behind" {
    clkit 0 handout out
    cd out
    links_lead_somewhere
    [ -f docs/trace.png ]
    [ ! -e docs/instructors.md ]
}

@test "only what is listed travels, and starters are pristine" {
    use_copied_course
    clkit 0 handout clean --labs 2
    cd "$CLKIT_COURSE"
    answer 02-vector-add "$LAB"
    mkdir kernels slides "$LAB/old"
    for stray in kernels/add.cl slides/02.md docs/answers.md grader/cli/main.c~ common/.#ocl.c \
        "$LAB"/{kernel.cl.orig,host.c~,answer.c,answer.h,answer.md,old/host.c,.starter/notes}; do
        cp "$LAB/host.c" "$stray"
    done
    ln -s ../solutions/02-vector-add/host.c common/linked.c
    ln -s ../solutions/02-vector-add grader/linked
    cd "$SCRATCH/my work"
    clkit 0 handout out --labs 2
    diff -r clean out
    cmp "out/$LAB/kernel.cl" "$ROOT/$LAB/.starter/kernel.cl"
}

@test "a lab brings its headers and pictures, and loses only its dead links" {
    use_copied_course
    cd "$CLKIT_COURSE/$LAB"
    echo '#include "shapes.h"' >>main.c
    echo ' #  include "sizes.h" // limits' >shapes.h
    touch sizes.h grid.png answer.cl
    # shellcheck disable=SC2016 # the backticks are Markdown
    code='`f[i](x)`'
    printf '%s\r\n' "![Grid](grid.png) [a](answer.cl) [next](../04-grid-rounding/#top) $code" >README.md
    cd "$SCRATCH/my work"
    clkit 0 handout out --labs 2
    ls "out/$LAB"/{shapes.h,sizes.h,grid.png}
    [ ! -e "out/$LAB/answer.cl" ]
    [ "$(cat "out/$LAB/README.md")" = "![Grid](grid.png) a next $code" ]
    clkit 0 handout out --labs 4
    grep -qF '[next](../04-grid-rounding/#top)' "out/$LAB/README.md"
}

@test "a course of labs alone borrows the rest from the program's own" {
    mkdir -p mine/labs
    cp -R "$ROOT/labs/02-vector-add" mine/labs/20-my-own
    CLKIT_COURSE=mine clkit 0 handout out
    [ "$(labs_in out)" = 20 ]
    ls out/{grader/cli/main.c,docs/students.md,.gitlab-ci.yml}
}

@test "a course's own templates replace the built-in ones, even those that name make/build.mk" {
    use_copied_course
    mkdir "$CLKIT_COURSE/templates"
    cp -R "$ROOT/grader/ship/templates/handout" "$CLKIT_COURSE/templates"
    echo '# Our labs' >"$CLKIT_COURSE/templates/handout/README.md"
    edit "$CLKIT_COURSE/templates/handout/Makefile" 's|scripts/make/|make/|'
    clkit 0 handout out --labs 2
    [ "$(cat out/README.md)" = '# Our labs' ]
    cmp out/Makefile "$ROOT/grader/ship/templates/handout/Makefile"
}

# The archive is what that release wrote for lab 02, less the manual and most of the grader.
@test "a handout of release ac2eb40 becomes one of today's, and keeps the student's work" {
    tar -xzf "$BATS_TEST_DIRNAME/fixtures/handout-by-ac2eb40.tar.gz"
    [ -f handout/make/build.mk ]
    [ -f handout/grader/lab/lab.h ]
    clkit 0 handout expected --labs 2
    for folder in {handout,expected}/labs/02-vector-add; do
        answer 02-vector-add "$folder"
        echo mine >"$folder/notes.txt"
    done
    clkit 0 handout handout --labs 2
    says "Kept the work in labs/02-vector-add/kernel.cl."
    never_says edited
    diff -r expected handout
}

@test "a run names its course, the labs that it changed, and the headers that stay behind" {
    use_copied_course
    touch "$CLKIT_COURSE/$LAB/helpers.h"
    clkit 0 handout out --labs 1,2
    says "Course: $CLKIT_COURSE."
    says "Left out $LAB/helpers.h."
    never_says Updated
    echo '#include "helpers.h"' >>"$CLKIT_COURSE/$LAB/host.h"
    clkit 0 handout out --labs 4
    says "Added 04-grid-rounding Updated 02-vector-add The handout"
    [ -f "out/$LAB/helpers.h" ]
}

@test "a starter that is a link, an answer or missing is refused" {
    use_copied_course
    starter=$CLKIT_COURSE/$LAB/.starter/kernel.cl
    cp "$CLKIT_COURSE/solutions/02-vector-add/kernel.cl" "$starter"
    clkit 2 handout out
    says ".starter/kernel.cl holds an answer"
    ln -sf ../kernel.cl "$starter"
    clkit 2 handout out
    says "kernel.cl is a symbolic link"
    rm "$starter"
    clkit 2 handout out
    says "cannot read $LAB/.starter/kernel.cl"
    [ ! -e out ]
}

@test "--labs takes numbers, names, ranges and repeats" {
    clkit 0 handout out --labs '4-8, 1,01' --labs transpose
    [ "$(labs_in out)" = "01 04 05 06 07 08 09" ]
    [ "$(echo out/labs/*/ | wc -w)" -eq 7 ]
    clkit 0 handout opening --labs 0-1
    [ "$(labs_in opening)" = "00 01" ]
    clkit 2 handout none --labs 1,99
    says "there is no lab '99'"
    clkit 2 handout none --labs 5-1
    says "runs backwards"
    clkit 2 handout none --labs 90-99
    says "no lab in the range 90-99"
    clkit 2 handout none --labs ,
    clkit 2 handout
    [ ! -e none ]
}

@test "a second run adds labs, refreshes the course's files and loses nobody's work" {
    use_copied_course
    touch "$CLKIT_COURSE/grader/cli/retired.c"
    clkit 0 handout out --labs 1,2
    [ -f out/grader/cli/retired.c ]
    for file in "$LAB"/{kernel.cl,notes.txt,main.c} README.md .gitlab-ci.yml common/mine.h; do
        echo "mine" >>"out/$file"
    done
    cp -R out before
    for file in "$LAB"/.starter/{kernel.cl,host.c} common/{ocl.h,mine.h} grader/ship/templates/handout/gitignore; do
        echo "// newer" >>"$CLKIT_COURSE/$file"
    done
    rm -r "$CLKIT_COURSE"/{grader/cli/retired.c,labs/01-device-query}

    clkit 0 handout out --labs 4
    [ "$(labs_in out)" = "02 04" ]
    diff -r before/labs/01-device-query out/withdrawn/01-device-query
    for file in "$LAB"/{kernel.cl,notes.txt} README.md .gitlab-ci.yml common/mine.h; do
        diff -r "before/$file" "out/$file"
    done
    for file in "$LAB"/{.starter/kernel.cl,host.c} common/ocl.h .gitignore; do
        grep -q newer "out/$file"
    done
    cmp "out/$LAB/main.c" "$ROOT/$LAB/main.c"
    cmp "out/.clkit/copies/handout.1/$LAB/main.c" "before/$LAB/main.c"
    [ ! -e out/grader/cli/retired.c ]
    says "Added 04-grid-rounding"
    says "Kept README.md, which was edited"
    says "Kept the work in $LAB/kernel.cl. Its starter has changed"
    says "$LAB/main.c belongs to the course and was edited"

    before=$(snapshot out)
    clkit 0 handout out
    says "is up to date"
    [ "$(snapshot out)" = "$before" ]
}

@test "CRLF and byte-order marks are not edits" {
    clkit 0 handout out --labs 2
    sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' out/{.clkit-handout,README.md,Makefile,labs/02*/kernel.cl}
    clkit 0 handout out --labs 2
    never_says "Kept"
    never_says "edited"
    cmp out/Makefile "$ROOT/grader/ship/templates/handout/Makefile"
    grep -q $'\r' out/labs/02*/kernel.cl
}

@test "a fresh clone is accepted, and its README is kept unless it is only a title" {
    mkdir -p bare/.git told
    echo '# labs' >bare/README.md
    printf '# labs\n\nOffice hours are on Monday.\n' | tee told/README.md >bare/LICENSE
    clkit 0 handout bare --labs 1
    grep -q 'make demo' bare/README.md
    clkit 0 handout told --labs 1
    says "Kept README.md, which was there before"
    cmp told/README.md bare/LICENSE
}

@test "other folders, the course, and links out of a handout are refused untouched" {
    use_copied_course
    mkdir busy && touch busy/thesis.tex file
    clkit 2 handout busy
    says "holds thesis.tex and is not a handout"
    [ "$(ls -A busy)" = thesis.tex ]
    clkit 2 handout file
    clkit 2 handout "$CLKIT_COURSE/labs/.."
    says "is the course itself"
    clkit 0 handout out --labs 1
    ln -s ../../busy out/labs/02-vector-add
    clkit 2 handout out
    says "must be a folder"
    [ "$(ls -A busy)" = thesis.tex ]
}

@test "a marker that is damaged, newer or points outside is refused" {
    mkdir out
    echo '{"format": 2}' >out/.clkit-handout
    clkit 2 handout out
    says "needs a newer clkit"
    for marker in '<<<<<<< HEAD' '{"format": 1, "labs": [], "files": {"../notes": "0"}}'; do
        echo "$marker" >out/.clkit-handout
        clkit 2 handout out
        says ".clkit-handout is damaged"
    done
    [ "$(ls -A out)" = .clkit-handout ]
}
