# shellcheck shell=bash
# The tiny course as a student gets it: with starters and hints. Both labs are quick to check.

use_student_course() {
    use_tiny_course
    edit "$HOST_LAB/lab.ini" 's/^points = 70/&\nhint = Start with a loop.\nhint = Multiply by two./'
    host_that "$HOST_LAB/.starter" 'return;'
    cp "$HOST_LAB/.starter/host.c" "$HOST_LAB"
    rm -r "$DEVICE_LAB"
    NEXT_LAB=$CLKIT_COURSE/labs/2-again
    cp -R "$HOST_LAB" "$NEXT_LAB"
    edit "$NEXT_LAB/lab.ini" 's/On the host/Once more/'
    # shellcheck disable=SC2034 # for the tests
    PROGRESS=$CLKIT_COURSE/.clkit/progress/1-on-host.json
}

solve() { host_that "$1" ''; }
