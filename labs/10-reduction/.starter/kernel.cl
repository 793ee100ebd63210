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
    // TODO: fill scratch, add it up as a tree, and store the group's sum.
}

// The same for floats, added in any order. The local size is any power of two.
kernel void reduce_float(global const float *in, global float *partial, local float *scratch,
                         uint n)
{
    // TODO
}

// The least of each group's inputs, which may be any ints. A group with no inputs stores the
// identity of min. The local size is any power of two.
kernel void reduce_min(global const int *in, global int *partial, local int *scratch, uint n)
{
    // TODO
}

// The sum of each group's inputs, for any local size at all.
kernel void reduce_any(global const int *in, global int *partial, local int *scratch, uint n)
{
    // TODO
}
