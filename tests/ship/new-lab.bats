#!/usr/bin/env bats
# clkit new-lab, and the script that makes patches.

load ../helpers/grader

# A course with only the folders named, which need not hold labs.
course_with() {
    export CLKIT_COURSE=$PWD
    mkdir -p labs "$@"
}

# refuses NAME TEXT: says why, and leaves the course as it was.
refuses() {
    local before
    before=$(find . | sort)
    clkit 2 new-lab -- "$1"
    says "$2"
    [ "$(find . | sort)" = "$before" ]
}

@test "a new lab passes its audit, mutants included" {
    course_with
    clkit 0 new-lab 18-box-blur
    says 'clkit audit 18 --mutate'
    never_says Warning
    [ ! -e solutions/.gitignore ]
    grep -qx 'title = Box blur' labs/18-box-blur/lab.ini
    run grep -rE 'SOLUTION|@[A-Z]+@' labs
    [ "$status" -eq 1 ]

    CLKIT=$ROOT/build/clkit clkit 0 audit box-blur --mutate --quick
    says 'kernel.cl matches the solution'
    says 'alternatives/scatter 100'
    matches 'mistakes/plain-copy [0-9]+ order-kept'
    matches 'mutants/host.c:[^ ]* caught'
    matches 'mutants/kernel.cl:[^ ]* caught'
}

@test "a name without a number gets the one after the highest, on either side" {
    course_with
    clkit 0 new-lab first
    [ -f labs/01-first/lab.ini ]
    mkdir solutions/07-draft labs/20d-notes
    clkit 0 new-lab 2d-blur
    [ -f labs/08-2d-blur/lab.ini ]
    clkit 0 new-lab 3-gap
    [ -f solutions/03-gap/mistakes/no-guard.patch ]
}

@test "bad names are refused" {
    course_with
    for name in Blur 'box blur' ../blur 18_blur blür $'a\nb'; do
        refuses "$name" 'only the small letters'
    done
    for name in '' 18 18- 18-19; do
        refuses "$name" 'needs a word'
    done
    for name in -blur blur- 18--blur; do
        refuses "$name" 'between two words'
    done
    refuses "$(printf 'a%.0s' {1..41})" 'more than 40 characters'
    refuses 100-blur 'at most 99'
    refuses 99999999999999999999999-blur 'at most 99'
    clkit 2 new-lab
    says 'name the new lab'
}

@test "taken names and numbers are refused" {
    course_with labs/04-grid solutions/99-Last
    refuses 04-grid "the name 'grid' is taken by labs/04-grid"
    refuses last "the name 'last' is taken by solutions/99-Last"
    refuses 4-blur 'the number 04 is taken by labs/04-grid'
    refuses blur 'give a free one'
}

@test "a write that fails half way leaves nothing behind" {
    course_with
    ln -s nowhere solutions
    refuses blur 'cannot make'
}

@test "a course's own template is used, even if saved on Windows" {
    course_with templates scripts
    cp -r "$ROOT/grader/ship/templates/lab" templates/
    cp "$ROOT/scripts/make-patch.sh" scripts/
    printf '\xef\xbb\xbf# Week @NUMBER@\r\n' >templates/lab/README.md
    clkit 0 new-lab blur
    [ "$(cat labs/01-blur/README.md)" = '# Week 01' ]
    edit templates/lab/kernel.cl '/SOLUTION END/d'
    refuses other 'this fence has no'
}

@test "in a handout, git takes the lab and not its answers" {
    clkit 0 handout . --labs 01
    git init -q .
    export CLKIT_COURSE=$PWD
    clkit 0 new-lab blur
    says 'solutions/ must not reach students'
    clkit 0 new-lab sharpen
    says 'solutions/ must not reach students'

    # Next week's labs must still find their numbers free.
    made=(labs/*-blur)
    for lab in "$ROOT"/labs/[0-9]*; do
        [[ ${made[0]#labs/} > ${lab##*/} ]]
    done
    run git ls-files --others --exclude-standard
    says "${made[0]}/.starter/kernel.cl"
    never_says solutions/

    echo '!*.cl' >>solutions/.gitignore
    refuses emboss 'could let git give the answers to students'
}

@test "the installed program writes in the handout that it is run in, and never in its own course" {
    prefix=$SCRATCH/prefix
    mkdir -p "$prefix"/{bin,lib/clkit,share}
    cp "$CLKIT" "$prefix/bin/clkit"
    "$ROOT/scripts/copy-course.sh" installation "$prefix/share/clkit"
    ln -s "$ROOT/build/probes" "$prefix/lib/clkit/probes"
    clkit 0 handout students --labs 01
    CLKIT=$prefix/bin/clkit

    refuses blur 'is the installed one'
    cd students/labs
    clkit 0 new-lab 18-blur
    says 'solutions/ must not reach students'
    [ -f 18-blur/lab.ini ]
    [ -x ../scripts/make-patch.sh ]
    [ ! -e "$prefix/share/clkit/solutions" ]
}

@test "make-patch.sh writes the description and diagnoses, whatever the line endings" {
    course_with copy
    clkit 0 new-lab blur
    sed 's/i < n/i <= n/; s/$/\r/' solutions/01-blur/kernel.cl >copy/kernel.cl
    scripts/make-patch.sh solutions/01-blur copy 'One too many.' out-of-range-write \
        out-of-range-read >solutions/01-blur/mistakes/one-more.patch
    [ "$(grep -c '^Diagnosis: \|^[-+] ' solutions/01-blur/mistakes/one-more.patch)" -eq 4 ]
    clkit 0 audit 01 --only one-more --quick
}

@test "make-patch.sh refuses a copy that is missing, unchanged or not text" {
    mkdir copy
    run "$ROOT/scripts/make-patch.sh" "$ROOT/grader/ship/templates/lab" copy
    [ "$status" -eq 2 ]
    says 'there is no C file, header or kernel file in copy'
    cp "$ROOT/grader/ship/templates/lab/host.c" copy/
    run "$ROOT/scripts/make-patch.sh" "$ROOT/grader/ship/templates/lab" copy
    [ "$status" -eq 2 ]
    says 'nothing in copy differs'
    iconv -t UTF-16 "$ROOT/grader/ship/templates/lab/kernel.cl" >copy/kernel.cl
    run "$ROOT/scripts/make-patch.sh" "$ROOT/grader/ship/templates/lab" copy
    [ "$status" -eq 2 ]
    says 'save it as UTF-8'
}
