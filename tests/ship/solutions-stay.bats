#!/usr/bin/env bats
# No solution leaves the course by any route that students may get: a handout, an autograder or an
# installation. A Debian package is a packed installation.

load ../helpers/grader

squeezed() { sed 's,//.*,,; s/[[:space:]]//g'; }

# The fenced lines that students are not given anyway, less the idioms that the lessons teach.
answer_lines() {
    {
        cat "$ROOT"/labs/*/{.starter/*,main.c,reference.c} "$ROOT"/labs/14-images/launch.h "$ROOT"/common/*
        echo 'OCL_CHECK_CODE(error, "clCreateImage"); OCL_CHECK_CODE(error, "clCreateSampler");'
        echo 'barrier(CLK_LOCAL_MEM_FENCE); const size_t i = get_global_id(0);'
        echo 'return CL_OUT_OF_HOST_MEMORY; return launch; return image; const cl_int error ='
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

# Writes the folders handout, autograder and installation from the course in $1.
ship_by_every_route() {
    CLKIT_COURSE=$1 clkit 0 handout handout
    CLKIT_COURSE=$1 clkit 0 package gradescope 04 autograder.zip
    mkdir autograder
    bsdtar -xf autograder.zip -C autograder --strip-components=1 kit
    run "$1/scripts/copy-course.sh" installation installation
    [ "$status" -eq 0 ] || complain "the course was not copied"
}

digests_in() { find "$@" -type f -size +0 -exec sha256sum {} + | cut -c-64; }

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
    cp "$ROOT/solutions/04-grid-rounding/host.c" out/grader/cli/extra.c
    run leaks_in out
    [ "${#lines[@]}" -eq $((planted + 1)) ] || complain "expected $planted pages and a source"
}

@test "no file that answers a lab leaves, and a lab has the same files by every route" {
    ship_by_every_route "$ROOT"
    digests_in "$ROOT"/{solutions,scripts/calibration,kernels,slides} >secret
    rm autograder/solutions/04-grid-rounding/hidden.ini
    run grep -xFf secret <(digests_in handout autograder installation)
    [ "$status" -eq 1 ] || complain "a file with this digest left the course"
    [ ! -e installation/scripts/calibration ]

    diff -r -x README.md handout/labs installation/labs
    diff -r -x README.md {handout,autograder}/labs/04-grid-rounding
    diff -r -x templates {handout,installation}/grader
    for file in 16-cuda-port/original.cu 17-mersenne/{tools/factor.c,exact.h}; do
        cmp "$ROOT/labs/$file" "handout/labs/$file"
    done
}

@test "an answer that lies about in the course, or is linked to, leaves by no route" {
    "$ROOT/scripts/copy-course.sh" installation course
    cd course
    lab=labs/04-grid-rounding
    mkdir -p solutions/04 scripts/calibration kernels slides tests graded "$lab/old"
    for stray in solutions/04/host.c scripts/calibration/{add.cl,add.sh} kernels/add.cl slides/02.md \
        tests/add.c graded/host.c answer.c {common,harness,grader/cli}/{add.cl,main.c~} \
        "$lab"/{host.c,kernel.cl,host.c.bak,mine.c,mine.h,mine.md,mine.png,old/host.c,.starter/notes}; do
        echo "planted-$$" >"$stray"
    done
    ln -s ../solutions/04/host.c common/linked.c
    ln -s ../solutions/04/host.c docs/linked.md
    ln -s ../solutions/04 grader/linked
    ln -s ../../solutions/04 "$lab/tools"
    echo '#include "shapes.h"' >>"$lab/main.c"
    echo ' #  include "a-size.h"' >"$lab/shapes.h"
    echo '![Grid](Grid.PNG)' >>"$lab/README.md"
    touch "$lab"/{a-size.h,Grid.PNG}
    cd "$SCRATCH/my work"

    ship_by_every_route "$PWD/course"
    says "Left out $lab/mine.h."
    says "Left out common/linked.c, which is reached through a symbolic link."
    run grep -Rl "planted-$$" handout autograder installation
    [ "$status" -eq 1 ] || complain "these files hold the answer"
    ls {handout,autograder,installation}/"$lab"/{shapes.h,a-size.h,Grid.PNG}
}
