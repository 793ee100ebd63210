// Lab 04, grid rounding: the kernel.

// y[i] = alpha * x[i] + y[i] for every i below n. x and y hold exactly n elements.
//
// The launch has one dimension, any local size, and any global size from n up.
kernel void saxpy(float alpha, global const float *x, global float *y, uint n)
{
    // TODO: update this work-item's element, if it has one.
}
