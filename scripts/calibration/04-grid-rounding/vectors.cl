// Four elements a work-item, as one vector.
kernel void saxpy(float alpha, global const float *x, global float *y, uint n)
{
    const size_t i = get_global_id(0);
    if (4 * i + 3 < n) {
        ((global float4 *)y)[i] += alpha * ((global const float4 *)x)[i];
    } else {
        for (size_t k = 4 * i; k < n; k++)
            y[k] = alpha * x[k] + y[k];
    }
}
