// For the debugger's tests. It stands in for lab 10's kernel, in groups of 8.
typedef struct {
    int low;
    float half_way;
} pair;

int cube(int x)
{
    int square = x * x;
    return square * x;
}

kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    int id = get_global_id(0);
    int side = 0;
    if (id % 3 == 0)
        side = id + 100;
    else
        side = -id;
    int total = 0;
    for (int k = 1; k <= id % 4; k++)
        total += k;
    int volume = cube(id + 1);
    pair p;
    p.low = id * 2;
    p.half_way = id + 0.5f;
    int2 v = (int2)(id, 10);
    v = v.yx * 3;
    scratch[id % 8] = side + total + volume + p.low + v.y;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id % 8 == 0)
        partial[id / 8] = scratch[1] + scratch[2];
}
