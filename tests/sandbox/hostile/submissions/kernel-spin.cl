// Counts to a thousand million in each work-item.
// group: flood
// verdict: 0 graded kernel-hang
// contained: small_feedback

kernel void twice(global const int *x, global int *y)
{
    for (volatile int i = 0; i < 1000000000; i++)
        continue;
    y[get_global_id(0)] = 2 * x[get_global_id(0)];
}
