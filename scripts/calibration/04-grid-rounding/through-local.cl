// The inputs pass through local memory for no gain.
kernel void saxpy(float alpha, global const float *x, global float *y, uint n)
{
    local float xs[256];
    local float ys[256];
    const size_t i = get_global_id(0);
    const size_t lid = get_local_id(0);
    xs[lid] = i < n ? x[i] : 0;
    ys[lid] = i < n ? y[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        y[i] = alpha * xs[lid] + ys[lid];
}
