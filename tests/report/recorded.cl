typedef struct {
    int whole;
    uchar small;
    short pair[2];
} record;

int less_one(int a)
{
    int b = a - 1;
    return b;
}

kernel void twice(global const int *x, global int *y)
{
    int i = get_global_id(0);
    int side;
    if (i < 3)
        side = -i;
    uint sum = 0;
    for (int k = 0; k < i % 3; k++)
        sum -= 2;
    int first = less_one(i);
    int second = less_one(10);
    record r;
    r.whole = x[i];
    r.small = 250 + i;
    r.pair[1] = x[7 - i];
    float2 v = (float2)(i, 0.1f);
    v.x *= 0.5f;
    global int *to = y + i;
    record copy = r;
    *to = copy.whole + x[i];
}
