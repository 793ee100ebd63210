// Kernels for launch.c. Each is right unless an option takes one barrier out.

#ifndef WITHOUT
#define WITHOUT 0
#endif
#ifndef OPERATION
#define OPERATION(x) (x)
#endif

#define UNLESS(option)                                                                             \
    if (WITHOUT != (option))                                                                       \
    barrier(CLK_LOCAL_MEM_FENCE)

// Squares an 8 x 8 matrix, in tiles of 4 x 4. It needs 64 work-items in groups of 16.
kernel void matmul(global const int *in, global int *out, local int *scratch, uint n)
{
    local int a[4][4], b[4][4];
    const int x = get_local_id(0) % 4, y = get_local_id(0) / 4;
    const int column = get_group_id(0) % 2 * 4 + x, row = get_group_id(0) / 2 * 4 + y;
    int sum = 0;
    for (int tile = 0; tile < 8; tile += 4) {
        a[y][x] = in[row * 8 + tile + x];
        b[y][x] = in[(tile + y) * 8 + column];
        UNLESS(1);
        for (int k = 0; k < 4; k++)
            sum += a[y][k] * b[k][x];
        UNLESS(2);
    }
    out[row * 8 + column] = sum;
}

kernel void scan(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint id = get_local_id(0);
    scratch[id] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = 1; step < get_local_size(0); step *= 2) {
        const int before = id >= step ? scratch[id - step] : 0;
        UNLESS(1);
        scratch[id] += before;
        UNLESS(2);
    }
    out[get_global_id(0)] = scratch[id];
}

kernel void copy(global const int *in, global int *out, local int *scratch, uint n)
{
    scratch[0] = 0;
    if (get_global_id(0) < n)
        out[get_global_id(0)] = in[get_global_id(0)];
}

// Takes more steps than a lab allows a work-item.
kernel void long_loop(global const int *in, global int *out, local int *scratch, uint n)
{
    uint sum = 0;
    for (uint i = 0; i < 200000; i++)
        sum += i;
    out[0] = sum;
}

kernel void endless(global const int *in, global int *out, local int *scratch, uint n)
{
    while (in[0] != 0)
        out[0] = 1;
}

// Ends, but only after hours.
kernel void very_long(global const int *in, global int *out, local int *scratch, uint n)
{
    for (ulong i = 0; i < (ulong)1 << 40; i++)
        out[0] = (int)i;
}

kernel void greets(global const int *in, global int *out, local int *scratch, uint n)
{
    printf("cell %d holds %d\n", 4, in[4]);
    out[0] = 1;
}

// in[99] is 100.
kernel void arithmetic(global const int *in, global int *out, local int *scratch, uint n)
{
    out[0] = OPERATION(in[99]);
}
