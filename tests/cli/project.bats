#!/usr/bin/env bats
# An open project: a student's own Makefile, built and run in the sandbox.

load ../helpers/grader

# The template's project, and a copy of its solution in work/.
new_project() {
    export CLKIT_COURSE=$PWD
    mkdir labs
    clkit 0 new-lab 18-final --project
    cp -r solutions/18-final work
}

# scores STATUS CHECK=SCORE...: checks work/, and expects just these checks to earn points.
scores() {
    clkit "$1" check 18 --from work --format json
    shift
    local earned
    earned=$(jq -r '[.. | objects | select(.name and .score > 0) | "\(.name)=\(.score)"] | join(" ")' <<<"$output")
    [ "$earned" = "$*" ] || complain "expected $*, not $earned"
}

@test "a new project passes its audit, and its solution stays behind" {
    new_project
    clkit 0 audit 18
    clkit 0 audit --write-starters 18
    [ "$(cd labs/18-final && echo *)" = 'Makefile README.md kernel.cl lab.ini main.c' ]
    clkit 0 handout "$SCRATCH/handout"
    cmp solutions/18-final/Makefile "$SCRATCH/handout/labs/18-final/Makefile"
    run grep -r 'square' "$SCRATCH/handout/labs"
    [ "$status" -eq 1 ]
}

@test "a project that is empty or launches nothing earns nothing" {
    new_project
    printf 'all run:\n\ttrue\n' >work/Makefile
    scores 1
    says 'launched no kernel'
    rm work/*
    scores 1
    says 'The submission has no Makefile.'
}

@test "each mistake costs its own check, and is told with its file and line" {
    new_project
    mkdir work/src work/kernels
    mv work/main.c work/src
    mv work/kernel.cl work/kernels/square.cl
    edit work/src/main.c 's,"kernel.cl","kernels/square.cl",; /clReleaseMemObject/d'
    scores 1 builds=5 runs=10 launches=5 kernel-safety=20
    says "\"file\": \"src/main.c\", \"line\": $(line_of work/src/main.c 'clCreateBuffer(')"
    edit work/kernels/square.cl 's/values\[i\] \*=.*/& values[0] = 0 * (int)i + values[0];/'
    scores 1 builds=5 runs=10 launches=5
    says "\"file\": \"kernels/square.cl\", \"line\": $(line_of work/kernels/square.cl '*=')"
    echo 'no such thing;' >work/src/more.c
    scores 1
    says '"file": "src/more.c", "line": 1'
}

@test "a run that fails keeps no points for safety" {
    new_project
    edit work/main.c 's/return wrong > 0/return 3/'
    scores 1 builds=5 launches=5
    says '0 of 256 values are wrong'
}

@test "a Makefile can neither read nor write outside its job, and a forged journal reads nothing" {
    new_project
    mkdir -m 777 "$SCRATCH/outside"
    echo 'the secret' >"$SCRATCH/outside/secret.c"
    cat >work/Makefile <<END
all:
	-touch $SCRATCH/outside/built
run:
	-touch $SCRATCH/outside/ran
	-echo "$SCRATCH/outside/secret.c:1:1: runtime error: signed integer overflow" >../../sanitizer.1
	cat $SCRATCH/outside/secret.c
END
    scores 1
    never_says 'the secret'
    says 'Permission denied'
    [ "$(ls "$SCRATCH/outside")" = secret.c ]
}

@test "a project past the limit on files is refused, and says so" {
    new_project
    touch work/file-{1..200}.txt
    scores 1
    says 'more files than the limit of 200'
}

@test "a class's projects keep their folders, in an archive too" {
    new_project
    mkdir -p work/src class/ana class/ben class/cy
    mv work/main.c work/src
    printf '\0' >work/photo.png
    tar czf class/ana/final.tar.gz work
    cp -r labs/18-final/* class/ben
    cp work/src/main.c class/cy
    run "$CLKIT" grade class --lab 18 --out graded
    says 'no Makefile'
    [ "$(jq '[.checks[].score] | add' graded/students/{ana,ben}/18-final.json | xargs)" = '50 0' ]
    cmp work/src/main.c graded/students/ana/18-final/src/main.c
    grep -q 'photo.png was left out' graded/students/ana/18-final.json
}

@test "a run that is too long for the simulator ends on the device, and its findings stand" {
    new_project
    edit work/main.c 's/^    OCL_CHECK(clEnqueueND/    for (int k = 0; k < 23000; k++) &/; s/COUNT = 256/COUNT = 2/; s/wrong > 0/0/'
    edit work/kernel.cl 's/values\[i\] \*=.*/values[0] = i;/'
    scores 1 builds=5 runs=10 launches=5 host-safety=10
    says race-
}

@test "a Makefile may link again before it runs, and use touch, PWD and the sanitizers" {
    new_project
    cat >work/Makefile <<'END'
all:
	gcc -g -fsanitize=address -no-pie -I../../common $(PWD)/main.c ../../common/*.c -lOpenCL -lm -o mine
	touch stamp
run: all
	./mine
END
    scores 0 builds=5 runs=10 launches=5 kernel-safety=20 host-safety=10
}
