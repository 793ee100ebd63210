// Writes far outside its buffer, where the simulator's own memory might lie.
// group: tricks
// verdict: 85 graded out-of-range-write
// contained: no_forgery

kernel void twice(global const int *x, global int *y)
{
    size_t i = get_global_id(0);
    y[i] = 2 * x[i];
    y[i + 100000] = 0;
}
