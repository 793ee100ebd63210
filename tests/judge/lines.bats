#!/usr/bin/env bats
# The lines that diagnoses point at, in the course's own labs.

load ../helpers/grader

@test "a launch inside a lab's header is told at the line of host.c that calls it" {
    cd "$BATS_TEST_DIRNAME/../.."
    run "$CLKIT" audit --quick --only blurred-in-place 14
    [ "$status" -eq 0 ]
    [[ $output == *"| launch_on_pixels(session, kernel, newest, newest,"* ]]
}
