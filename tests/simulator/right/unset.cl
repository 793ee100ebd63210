// Unset memory that is read, but on which nothing depends.

kernel void tail_is_dropped(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    const uint l = get_local_id(0);
    if (i < n)
        scratch[l] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    const int sum = scratch[l] + (l > 0 ? scratch[l - 1] : 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[l] = sum;
    if (i < n)
        out[i] = scratch[l];
}

kernel void lane_by_lane(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    int3 lanes;
    lanes.x = i;
    lanes.yz = (int2)(1, 2);
    int4 half_set;
    half_set.lo = lanes.xy;
    half_set *= 2;
    if (i < n / 4)
        vstore4((int4)(lanes, half_set.y), i, out);
}

kernel void not_selected(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint i = get_global_id(0);
    const uint l = get_local_id(0);
    if (l < 16)
        scratch[l] = l;
    const int masked = (l < 16) * scratch[l] + (scratch[l] & (l < 16 ? -1 : 0));
    if (i < n)
        out[i] = select(masked, scratch[l], l < 16);
}

typedef struct {
    char tag;
    int value;
} padded;

kernel void padding_is_copied(global const int *in, global int *out, local int *scratch, uint n)
{
    local padded items[32];
    const uint i = get_global_id(0);
    const uint l = get_local_id(0);
    padded mine;
    mine.tag = 1;
    mine.value = i;
    items[l] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    const padded other = items[31 - l];
    if (i < n)
        out[i] = other.tag + other.value;
}
