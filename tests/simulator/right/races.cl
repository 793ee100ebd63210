// Sharing that is safe, some of it close to a race.

kernel void reduction(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    const uint l = get_local_id(0);
    scratch[l] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = 16; step > 0; step /= 2) {
        if (l < step)
            scratch[l] += scratch[l + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (l == 0)
        out[get_group_id(0)] = scratch[0];
}

kernel void global_fence(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    if (i < 32)
        out[i] = i;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (i < 32)
        out[32 + i] = out[31 - i];
}

kernel void histogram(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint l = get_local_id(0);
    const uint i = get_global_id(0);
    scratch[l] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n)
        atomic_inc(&scratch[in[i] & 31]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_group_id(0) == 1)
        out[l] = scratch[l];
}

kernel void same_value(global const int *in, global int *out, local int *scratch, uint n)
{
    local int size;
    const uint i = get_global_id(0);
    size = get_local_size(0);
    if (i < n - 1)
        out[i] = size;
    out[n - 1] = 1;
}

kernel void neighbouring_bytes(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    ((global uchar *)out)[i] = i;
}

kernel void neighbouring_lanes(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    global int2 *pairs = (global int2 *)out;
    if (i < n && i % 2 == 0)
        pairs[i / 2].x = 1;
    else if (i < n)
        pairs[i / 2].y = 2;
}

kernel void swap_loop(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint l = get_local_id(0);
    if (l == 0)
        scratch[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    int old;
    do {
        old = scratch[0];
    } while (atomic_cmpxchg(&scratch[0], old, old + l) != old);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0)
        out[get_group_id(0)] = scratch[0];
}

kernel void peek_then_maximum(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint l = get_local_id(0);
    if (l == 0)
        scratch[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (in[l] > scratch[0])
        atomic_max(&scratch[0], in[l]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l == 0)
        out[get_group_id(0)] = scratch[0];
}

kernel void copies(global const int *in, global int *out, local int *scratch, uint n)
{
    if (get_group_id(0) > 0)
        return;
    event_t copy = async_work_group_strided_copy(scratch, in, 32, 3, 0);
    wait_group_events(1, &copy);
    scratch[get_local_id(0)] += 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    copy = async_work_group_copy(out, scratch, 32, 0);
    wait_group_events(1, &copy);
}
