// Each work-item takes many neighbouring elements, as a CPU thread would.
kernel void saxpy(float alpha, global const float *x, global float *y, uint n)
{
    const uint chunk = (n - 1) / get_global_size(0) + 1;
    const uint first = get_global_id(0) * chunk;
    for (uint i = first; i < first + chunk && i < n; i++)
        y[i] = alpha * x[i] + y[i];
}
