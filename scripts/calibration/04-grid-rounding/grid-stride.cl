// A small grid steps through the arrays.
kernel void saxpy(float alpha, global const float *x, global float *y, uint n)
{
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
        y[i] = alpha * x[i] + y[i];
}
