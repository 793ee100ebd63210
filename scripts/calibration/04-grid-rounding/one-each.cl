// One element a work-item.
kernel void saxpy(float alpha, global const float *x, global float *y, uint n)
{
    const size_t i = get_global_id(0);
    if (i < n)
        y[i] = alpha * x[i] + y[i];
}
