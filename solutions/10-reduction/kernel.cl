// Lab 10: four kernels, each of which reduces a work-group's inputs to one value.
//
// They share one contract:
//   - Work-item i brings in[i], or nothing if i >= n. n is at least 1.
//   - Group g stores its result in partial[g], which starts unset. Every group does so, even one
//     that lies wholly beyond n.
//   - `scratch` has one cell for each work-item of the group, and starts unset.
//   - The global size is any multiple of the local size from n up.

// The sum of each group's inputs. The local size is any power of two, from 1 up.
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    // SOLUTION BEGIN
    //> // TODO: fill scratch, add it up as a tree, and store the group's sum.
    const size_t i = get_global_id(0);
    const size_t lid = get_local_id(0);

    // A work-item beyond n cannot leave: the tree reads its cell, and the barriers wait for it.
    scratch[lid] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    // Each round adds the upper half of the live cells to the lower half.
    for (size_t stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        if (lid < stride)
            scratch[lid] += scratch[lid + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    // The first work-item is left holding the sum.
    if (lid == 0)
        partial[get_group_id(0)] = scratch[lid];
    // SOLUTION END
}

// The same for floats, added in any order. The local size is any power of two.
kernel void reduce_float(global const float *in, global float *partial, local float *scratch,
                         uint n)
{
    // SOLUTION BEGIN
    //> // TODO
    const size_t i = get_global_id(0);
    const size_t lid = get_local_id(0);

    scratch[lid] = i < n ? in[i] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);

    // An input passes through only log2(local size) additions, so little rounding builds up.
    for (size_t stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        if (lid < stride)
            scratch[lid] += scratch[lid + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (lid == 0)
        partial[get_group_id(0)] = scratch[lid];
    // SOLUTION END
}

// The least of each group's inputs, which may be any ints. A group with no inputs stores the
// identity of min. The local size is any power of two.
kernel void reduce_min(global const int *in, global int *partial, local int *scratch, uint n)
{
    // SOLUTION BEGIN
    //> // TODO
    const size_t i = get_global_id(0);
    const size_t lid = get_local_id(0);

    // min(x, INT_MAX) is x for every int, as x + 0 is.
    scratch[lid] = i < n ? in[i] : INT_MAX;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (size_t stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        if (lid < stride)
            scratch[lid] = min(scratch[lid], scratch[lid + stride]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (lid == 0)
        partial[get_group_id(0)] = scratch[lid];
    // SOLUTION END
}

// The sum of each group's inputs, for any local size at all.
kernel void reduce_any(global const int *in, global int *partial, local int *scratch, uint n)
{
    // SOLUTION BEGIN
    //> // TODO
    const size_t i = get_global_id(0);
    const size_t lid = get_local_id(0);

    scratch[lid] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    // Halving rounds up, so the middle cell of an odd count sits out a round and stays live.
    size_t live = get_local_size(0);
    while (live > 1) {
        const size_t kept = (live + 1) / 2;
        if (lid + kept < live)
            scratch[lid] += scratch[lid + kept];
        barrier(CLK_LOCAL_MEM_FENCE);
        live = kept;
    }

    if (lid == 0)
        partial[get_group_id(0)] = scratch[lid];
    // SOLUTION END
}
