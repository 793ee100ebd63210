// .npy files, which a student's program writes.
#include <string.h>

#include "fuzz.h"
#include "ocl_array.h"

void fuzz_npy(pool *p, bytes input)
{
    // Without the NUL that follows the input, so that a read past the end is seen.
    void *exact = memcpy(pool_alloc(p, input.size), input.data, input.size);
    ocl_array array;
    if (ocl_array_parse(&array, exact, input.size)) {
        REQUIRE(!array.data);
        return;
    }
    size_t count = 1;
    for (size_t axis = 0; axis < array.rank; axis++)
        count *= array.shape[axis];
    size_t size = ocl_array_bytes(&array);
    REQUIRE(array.rank <= OCL_MAX_RANK && array.count == count && count < input.size);
    REQUIRE(size < input.size && memcmp(array.data, input.data + input.size - size, size) == 0);
    ocl_array_free(&array);
}
