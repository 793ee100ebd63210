// Kernels for causes.c. Most are right or wrong by the arguments and the grid that they get.
#define I get_global_id(0)

typedef struct {
    float mass;
    float2 speed;
} body;

struct point {
    float x, y, z;
};

typedef struct {
    int age;
    bool is_alive;
} cell;

kernel void bodies(global body *all)
{
    all[I].mass += 1;
}

kernel void points(global struct point *all)
{
    all[I].z = 1;
}

kernel void triples(global float3 *all, uint n)
{
    all[I] = n;
}

kernel void flags(global bool *all)
{
    all[I] = true;
}

kernel void cells(global cell *all)
{
    all[I].is_alive = true;
}

kernel void fill(global float *out, float value, uint n)
{
    if (I < n)
        out[I] = value;
}

kernel void fill_rows(global int *out)
{
    out[get_global_id(1) * get_global_size(0) + I] = 1;
}

kernel void reverse(global const int *from, global int *to)
{
    to[I] = from[get_global_size(0) - 1 - I] + 1;
}

kernel void add(global const int *a, global const int *b, global int *sum)
{
    sum[I] = a[I] + b[I];
}

kernel void shift(global int *out, int count)
{
    out[I] = 5 << count;
}

kernel void choose(global int4 *out, int truth)
{
    const int4 condition = truth;
    out[I] = select((int4)2, (int4)3, condition);
    out[I] += condition ? (int4)2 : (int4)3;
    out[I] += any(condition);
    out[I] -= condition < 0;
}

kernel void shared_pair(global int *out)
{
    local int pair[2];
    for (int k = 0; k < 2; k++)
        pair[k] = 0;
    for (int k = 0; k < 4; k++)
        pair[k % 2] += I;
    out[I] = pair[0] * pair[1];
}

kernel void shared_sum(global int *out)
{
    local int sum;
    sum = 0;
    for (int k = 0; k < 4; k++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += I;
    }
    out[I] = sum;
}

// The group does mean to share this one.
kernel void group_total(global int *out)
{
    local int total;
    total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    total += I;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[I] = total;
}

kernel void product(global ulong *out, uint a)
{
    out[I] = (ulong)a * a;
    out[I] += a * a + 1;
}

kernel void count_below(global int4 *out, int limit)
{
    const int4 lanes = (int4)(0, 1, 2, 3);
    const int4 is_below = lanes < limit;
    out[I] = (lanes & is_below) - is_below;
    out[I] += is_below;
}
