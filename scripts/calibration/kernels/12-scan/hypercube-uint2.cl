// A hypercube exchange that carries the prefix and the total in a uint2.
kernel void scan_groups(global const uint *in, global uint *out, global uint *totals,
                        local uint *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    uint v = i < n ? in[i] : 0;
    uint2 s = (uint2)(0, v);
    for (uint d = 1, side = 0; d < size; d *= 2, side = size - side) {
        scratch[side + l] = s.y;
        barrier(CLK_LOCAL_MEM_FENCE);
        uint other = scratch[side + (l ^ d)];
        s += (uint2)(l & d ? other : 0, other);
    }
    uint before = s.x;
    if (i < n)
        out[i] = before;
    if (l == size - 1)
        totals[get_group_id(0)] = before + v;
}
