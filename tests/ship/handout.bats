#!/usr/bin/env bats
# clkit handout: what travels, what stays behind, and what a second run may change.

load ../helpers/grader

# A course that a test may edit, with solutions and three labs.
use_copied_course() {
    export CLKIT_COURSE="$SCRATCH/copied course"
    mkdir -p "$CLKIT_COURSE"/{labs,solutions}
    cp -R "$ROOT"/{VERSION,common,docs,grader,harness,make,scripts,templates} "$CLKIT_COURSE"
    cp -R "$ROOT"/labs/0[124]-* "$CLKIT_COURSE/labs"
    cp -R "$ROOT"/solutions/0[124]-* "$CLKIT_COURSE/solutions"
    LAB=labs/02-vector-add
}

labs_in() { jq -r '[.labs[][:2]] | join(" ")' "$1/.clkit-handout"; }
snapshot() { (cd "$1" && find . -type f -exec cksum {} + | sort); }
squeezed() { sed 's,//.*,,; s/[[:space:]]//g'; }

# The fenced lines that students are not given anyway, less the idioms that the lessons teach.
answer_lines() {
    {
        cat "$ROOT"/labs/*/{.starter/*,main.c,reference.c} "$ROOT"/labs/14-images/launch.h "$ROOT"/common/*
        echo 'OCL_CHECK_CODE(error, "clCreateImage"); OCL_CHECK_CODE(error, "clCreateSampler");'
        echo 'barrier(CLK_LOCAL_MEM_FENCE); const size_t i = get_global_id(0);'
        echo 'return CL_OUT_OF_HOST_MEMORY;'
    } | squeezed >"$SCRATCH/given"
    cat "$ROOT"/solutions/*/{host.c,kernel.cl} | sed -n '/SOLUTION BEGIN/,/SOLUTION END/p' | squeezed |
        awk 'NR == FNR { given = given "\n" $0; next } length >= 12 && !index(given, $0)' \
            "$SCRATCH/given" -
}

# Prints the files in $1 that give something away. The grader's C calls OpenCL too, so it may share
# two lines of a file with the answers by chance. Anywhere else, one line is a leak.
leaks_in() {
    answer_lines >"$SCRATCH/secrets"
    grep -h '^case' "$ROOT"/solutions/*/hidden.ini | squeezed >>"$SCRATCH/secrets"
    rm -rf "$SCRATCH/squeezed" && cp -R "$1" "$SCRATCH/squeezed"
    find "$SCRATCH/squeezed" -type f -exec sed -i 's/[[:space:]]//g' {} +
    (cd "$SCRATCH/squeezed" && LC_ALL=C grep -raoFf "$SCRATCH/secrets" .) | sort -u | awk -F: '
        ++found[$1] == ($1 ~ /^\.\/grader\/.*\.[ch]$/ ? 3 : 1) { print substr($1, 3) }'
}

@test "a handout and an installation hold a lab's further programs" {
    clkit 0 handout out --labs 16,17
    "$ROOT/scripts/copy-course.sh" installed
    for file in 16-cuda-port/original.cu 17-mersenne/{tools/factor.c,exact.h}; do
        cmp "$ROOT/labs/$file" "out/labs/$file"
        cmp "$ROOT/labs/$file" "installed/labs/$file"
    done
}

@test "a handout holds no answer and no hidden case, and the search would find each" {
    clkit 0 handout out
    [ "$(answer_lines | wc -l)" -gt 200 ]
    run leaks_in out
    [ -z "$output" ] || complain "these files give something away"
    [ -z "$(find out -name '*.patch' -o -name 'hidden*' -o -name equivalent.ini -o -type l)" ]

    planted=0
    for file in "$ROOT"/solutions/*/{host.c,kernel.cl,hidden.ini}; do
        grep -q 'SOLUTION BEGIN\|^case' "$file" || continue
        planted=$((planted + 1))
        grep -v SOLUTION "$file" | sed 's/^ */\t/' >"out/docs/notes-$planted.md"
    done
    cp "$ROOT/solutions/02-vector-add/host.c" out/grader/cli/extra.c
    run leaks_in out
    [ "${#lines[@]}" -eq $((planted + 1)) ] || complain "expected $planted pages and a source"
}

# shellcheck disable=SC2016 # the backticks are Markdown
@test "every link leads somewhere, and the instructor's pages stay behind" {
    clkit 0 handout out
    count=0
    while read -r page; do
        while read -r target; do
            [ -e "$(dirname "$page")/$target" ] || complain "$page links to $target"
            count=$((count + 1))
        done < <(sed '/^```/,/^```/d; /^    /d; s/`[^`]*`//g' "$page" |
            grep -o '\]([^)#]*[)#]' | sed 's/^..//; s/.$//' | grep -v '^http\|^$')
    done < <(find out -name '*.md')
    [ "$count" -gt 20 ]
    [ -f out/docs/trace.png ]
    [ ! -e out/docs/instructors.md ]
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
    clkit 0 handout out --labs 1,2
    for file in "$LAB"/{kernel.cl,notes.txt,main.c} README.md .gitlab-ci.yml common/mine.h; do
        echo "mine" >>"out/$file"
    done
    cp -R out before
    for file in "$LAB"/.starter/{kernel.cl,host.c} common/{ocl.h,mine.h} templates/handout/gitignore; do
        echo "// newer" >>"$CLKIT_COURSE/$file"
    done
    rm -r "$CLKIT_COURSE"/{grader/cli/hint.c,labs/01-device-query}

    clkit 0 handout out --labs 4
    [ "$(labs_in out)" = "01 02 04" ]
    for file in "$LAB"/{kernel.cl,notes.txt} README.md .gitlab-ci.yml common/mine.h labs/01-device-query; do
        diff -r "before/$file" "out/$file"
    done
    for file in "$LAB"/{.starter/kernel.cl,host.c} common/ocl.h .gitignore; do
        grep -q newer "out/$file"
    done
    cmp "out/$LAB/main.c" "$ROOT/$LAB/main.c"
    cmp "out/.clkit/copies/handout.1/$LAB/main.c" "before/$LAB/main.c"
    [ ! -e out/grader/cli/hint.c ]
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
