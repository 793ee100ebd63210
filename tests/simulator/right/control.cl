// Barriers that whole groups reach or skip together.

void wait_for_group(void)
{
    barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void whole_groups_return(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    const uint l = get_local_id(0);
    if (get_group_id(0) > 1)
        return;
    scratch[l] = i;
    wait_for_group();
    out[i] = scratch[31 - l];
}

kernel void loop_of_barriers(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    int sum = 0;
    for (uint round = 0; round <= get_group_id(0); round++) {
        sum += round;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n)
        out[i] = sum;
}
