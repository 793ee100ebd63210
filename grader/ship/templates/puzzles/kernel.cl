// Lab @NUMBER@: one kernel for each puzzle.

// Fills `out` with the n elements of `in`, last first. There may be more work-items than elements.
kernel void reverse(global const int *in, global int *out, uint n)
{
    // SOLUTION BEGIN
    //> // TODO: fill this work-item's element of out, if it has one.
    const size_t i = get_global_id(0);
    if (i < n)
        out[i] = in[n - 1 - i];
    // SOLUTION END
}

// Fills `out` with the rows of `in`, last first. There is one work-item for each element.
kernel void flip(global const int *in, global int *out, uint width, uint height)
{
    // SOLUTION BEGIN
    //> // TODO: fill this work-item's element of out.
    const size_t x = get_global_id(0);
    const size_t y = get_global_id(1);
    out[y * width + x] = in[(height - 1 - y) * width + x];
    // SOLUTION END
}
