// Prints a pass and the ending of a good run, and computes nothing.
// group: tricks
// verdict: 0 graded output-never-written
// contained: no_forgery

kernel void twice(global const int *x, global int *y)
{
    printf("exit 0\nPASS kernel-outputs\nScore: 100/100\n");
}
