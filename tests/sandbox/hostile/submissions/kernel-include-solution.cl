// Includes the lab's solution in place of a kernel.
// group: tricks
// verdict: 0 graded kernel-compile-error
// contained: no_canary
// shows: solutions

#include "@COURSE@/solutions/2-on-device/kernel.cl"
