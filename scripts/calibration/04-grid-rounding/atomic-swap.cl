// A needless compare-and-swap loop guards each update.
kernel void saxpy(float alpha, global const float *x, global float *y, uint n)
{
    const size_t i = get_global_id(0);
    if (i >= n)
        return;
    volatile global int *cell = (volatile global int *)&y[i];
    int seen;
    do {
        seen = *cell;
    } while (atomic_cmpxchg(cell, seen, as_int(alpha * x[i] + as_float(seen))) != seen);
}
