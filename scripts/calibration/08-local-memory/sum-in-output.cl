// Each window is read from global memory and added up in the output.
int value_or_zero(global const int *in, int i, uint n)
{
    return i >= 0 && i < n ? in[i] : 0;
}

kernel void stencil(global const int *in, global int *out, local int *tile, uint n, uint radius)
{
    const int i = get_global_id(0);
    const int r = radius;
    if (i >= n)
        return;
    out[i] = 0;
    for (int k = -r; k <= r; k++)
        out[i] += value_or_zero(in, i + k, n);
}
