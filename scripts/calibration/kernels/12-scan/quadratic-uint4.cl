// Every work-item adds all the earlier cells, four at a time.
kernel void scan_groups(global const uint *in, global uint *out, global uint *totals,
                        local uint *scratch, uint n)
{
    uint l = get_local_id(0), size = get_local_size(0), i = get_global_id(0);
    uint v = i < n ? in[i] : 0;
    scratch[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint4 s = 0;
    for (uint j = 0; j < l / 4; j++)
        s += vload4(j, scratch);
    for (uint j = l & ~3u; j < l; j++)
        s.x += scratch[j];
    uint before = s.x + s.y + s.z + s.w;
    if (i < n)
        out[i] = before;
    if (l == size - 1)
        totals[get_group_id(0)] = before + v;
}
