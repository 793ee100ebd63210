// Lab @NUMBER@: your kernels. You may add files, and give them any names.

// SOLUTION BEGIN
//> // TODO: write your kernels.
kernel void square(global int *values)
{
    const size_t i = get_global_id(0);
    values[i] *= values[i];
}
// SOLUTION END
