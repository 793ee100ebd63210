// Lab @NUMBER@: the kernel.

// Fills `out` with the elements of `in`, last first. Both hold exactly n elements.
//
// The launch has one dimension, any local size, and any global size from n up.
kernel void reverse(global const float *in, global float *out, uint n)
{
    // SOLUTION BEGIN
    //> // TODO (task 1): fill this work-item's element of out, if it has one.
    const size_t i = get_global_id(0);

    // The grid is rounded up, so the last work-items may have no element.
    if (i < n)
        out[i] = in[n - 1 - i];
    // SOLUTION END
}
