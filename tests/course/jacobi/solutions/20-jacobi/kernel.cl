// Lab 20: the kernels.
#include "sweep.cl"

// *largest holds the bits of a float that is not negative. Raises it to the largest distance
// between before[i] and after[i], if that is more. Both arrays hold exactly n finite elements.
//
// The launch has one dimension, any local size, and any global size from n up.
kernel void residual(global const float *before, global const float *after, global uint *largest,
                     uint n)
{
    // SOLUTION BEGIN
    //> // TODO (task 2): raise *largest to this work-item's distance, if it has one.
    // Floats that are not negative have the same order as their bits.
    const size_t i = get_global_id(0);
    if (i < n)
        atomic_max(largest, as_uint(fabs(after[i] - before[i])));
    // SOLUTION END
}
