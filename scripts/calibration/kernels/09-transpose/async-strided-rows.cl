// Copies each row to a column with asynchronous copies, waiting after each.
#ifndef TILE
#define TILE 16
#endif

kernel void transpose(global const float *in, global float *out, uint width, uint height)
{
    uint x = get_local_id(0), y = get_local_id(1);
    uint bx = get_group_id(0) * TILE, by = get_group_id(1) * TILE;
    local float row[TILE];
    uint w = min((uint)TILE, width - bx);
    for (uint r = by; r < min(by + TILE, height); r++) {
        event_t e = async_work_group_copy(row, in + r * width + bx, w, 0);
        wait_group_events(1, &e);
        barrier(CLK_LOCAL_MEM_FENCE);
        e = async_work_group_strided_copy(out + bx * height + r, row, w, height, 0);
        wait_group_events(1, &e);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
