#!/usr/bin/env bats
# What the commands do and record when layers of the sandbox are missing.

load ../helpers/grader

@test "a record names the protections in force" {
    use_tiny_course
    host_that right ''
    CLKIT_SANDBOX_WITHOUT=landlock,user,namespaces clkit 0 check 1 --from right --format json
    [ "$(jq -c '[.protections, .weak_sandbox]' <<<"$output")" = '[["limits","seccomp","broker"],null]' ]
}

@test "in a weak sandbox check warns and goes on, and grade needs a flag" {
    use_tiny_course
    host_that class/right ''
    export CLKIT_SANDBOX_WITHOUT=landlock,broker

    clkit 0 check --all 1 --from class/right
    says "Warning: the sandbox is weak"

    clkit 3 grade class --lab 1 --out out
    says "--allow-weak-sandbox"
    [ ! -e out/students/right/1-on-host.json ]

    clkit 0 grade class --lab 1 --out out --allow-weak-sandbox
    [ "$(jq -c '[.score, .weak_sandbox]' out/students/right/1-on-host.json)" = '[100,true]' ]
}

@test "in a weak sandbox quiz needs the flag too" {
    answer 04-grid-rounding ana
    CLKIT_SANDBOX_WITHOUT=landlock,broker clkit 3 quiz 04 --from ana --out quiz
    says "--allow-weak-sandbox"
    [ ! -e quiz ]

    CLKIT_SANDBOX_WITHOUT=landlock,broker clkit 0 quiz 04 --from ana --out quiz --allow-weak-sandbox --seed 1
    [ -s quiz/sheets/04-grid-rounding/ana.html ]
}
