#!/usr/bin/env bats
# shellcheck disable=SC2016 # $a is sed's
# A lab that is kernels alone, with the number 00, under each command that takes a lab.

load ../helpers/grader

new_lab() {
    export CLKIT_COURSE=$PWD
    mkdir labs
    clkit 0 new-lab 0-puzzles --kernels-alone
    LAB=labs/00-puzzles
}

# statuses_after SCRIPT: checks the solution as sed edits it, and leaves the statuses in $output.
statuses_after() {
    answer 00-puzzles work
    edit work/kernel.cl "$1"
    clkit 1 check 0 --from work --format json
    RECORD=$output
    output=$(jq -r '[.checks[].status] | join(" ")' <<<"$RECORD")
}

@test "a new one passes its audit, mutants included, and has no host's files" {
    new_lab
    [ "$(cd "$LAB" && echo *)" = "Makefile README.md kernel.cl lab.ini reference.c" ]
    CLKIT=$ROOT/build/clkit clkit 0 audit 00 --mutate --quick
    matches 'mistakes/no-guard [0-9]+ out-of-range-write'
    matches 'mutants/kernel.cl:[^ ]* caught'
}

@test "a puzzle that does not compile fails alone" {
    new_lab
    local script
    for script in 's/const size_t y = /double y = /' 's/const size_t y = /if (x) { &/' \
        's/const size_t y = /} &/' 's|const size_t y = |/* &|' 's/const size_t y = /"&/' \
        's/^kernel void flip(global/kernel void flip(globl/' 's/^kernel void flip/int half(\n&/' \
        's/^kernel void flip.*/kernel vo/' '$a }'; do
        statuses_after "$script"
        [ "$output" = "pass pass fail skip" ] || complain "after $script"
    done
    statuses_after 's/if (i < n)/& { \/\/ }/'
    [ "$output" = "fail skip pass pass" ]
    output=$RECORD
    says "kernel.cl does not compile: expected '}'"
    statuses_after 's/in\[/nothing[/'
    [ "$output" = "fail skip fail skip" ]
    statuses_after '1i nonsense;'
    [ "$output" = "fail skip skip skip" ]
}

@test "list, hint, count, trace and reset take it" {
    new_lab
    clkit 0 list
    matches '00-puzzles.*not started'
    cp solutions/00-puzzles/kernel.cl "$LAB"
    edit "$LAB/kernel.cl" 's/const size_t y = /if ( &/'
    clkit 0 hint
    says "the check flip fails"
    clkit 0 count 0 --kernel reverse --case n6
    clkit 2 count 0 --kernel flip --case 6x4
    says "does not compile"
    clkit 0 trace 0 --kernel reverse --out page.html
    says "Drew kernel reverse"
    clkit 0 reset 00
    cmp "$LAB/kernel.cl" "$LAB/.starter/kernel.cl"
}

@test "a class is graded, whatever its files are called" {
    new_lab
    answer 00-puzzles class/ana
    answer 00-puzzles class/ben/labs/00-puzzles no-guard
    answer 00-puzzles class/cy/lab0
    mv class/cy/lab0/kernel.cl "class/cy/lab0/Kernel (1).CL"
    run "$CLKIT" grade class --lab 0 --out graded
    [ "$status" -eq 0 ] || complain "expected status 0"
    output=$(cat graded/*.csv)
    matches 'ana,[^ ]*100.*ben,[^ ]*75.*cy,[^ ]*100'
}

@test "make runs each kernel on the device, or one of them" {
    new_lab
    cp -R "$ROOT/common" "$ROOT/harness" .
    mkdir build
    ln -s "$ROOT/build/probes" build/probes
    run make -s -C "$LAB" run KERNEL=flip SOURCE=../../solutions/00-puzzles
    [ "$status" -eq 0 ] || complain "expected status 0"
    says "== flip:width=6,height=4"
    never_says reverse
    run make -s -C "$LAB" run KERNEL=flop
    says 'There is no run of the kernel "flop". The runs are: reverse:n=6,local=4 flip:'
}

@test "lab.ini refuses what such a lab cannot have" {
    new_lab
    cp "$LAB/lab.ini" good.ini
    refused() {
        sed "$1" good.ini >"$LAB/lab.ini"
        clkit 2 check 0
        says "$2"
    }
    refused '$a [task all]\ncase one = n=1' "a task runs host code, but 'files' has no host.c"
    refused 's/^files = .*/& host.c/' "a lab of puzzles must have 'files = kernel.cl'"
    refused '$a [kernel more]\ncase one = n=1' "either every kernel has a 'puzzle', or none has"
    refused 's/^kernel = flip/& reverse/' "a check judges one kernel"
}
