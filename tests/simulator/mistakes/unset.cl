// Uses of values that nothing has set. right/unset.cl has the controls.

kernel void accumulator(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    int sum;
    for (uint j = 0; j < 3; j++)
        sum += in[j];
    if (i < n)
        out[i] = sum;
}

kernel void local_tail(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    const uint l = get_local_id(0);
    if (i < n)
        scratch[l] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = 16; step > 0; step /= 2) {
        if (l < step)
            scratch[l] += scratch[l + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (l == 0)
        out[get_group_id(0)] = scratch[0];
}

kernel void adds_to_output(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    if (i < n)
        out[i] += in[i];
}

kernel void bins_not_cleared(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint l = get_local_id(0);
    atomic_inc(&scratch[l % 4]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_global_id(0) < 4)
        out[l] = scratch[l];
}

kernel void in_a_condition(global const int *in, global int *out, local int *scratch, uint n)
{
    if (scratch[get_local_id(0)] > 0)
        out[0] = 1;
}

kernel void as_an_index(global const int *in, global int *out, local int *scratch, uint n)
{
    uint at;
    out[get_global_id(0) % 2] = in[at % n];
}

int doubled(int value)
{
    return 2 * value;
}

kernel void through_a_function(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    int4 lanes;
    lanes.xy = (int2)(1, 2);
    if (i < n)
        out[i] = max(doubled(lanes.z), lanes.x);
}
