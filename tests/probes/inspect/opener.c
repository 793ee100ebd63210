// Opens the library that its argument names, and leaks a context on a CPU device.
#include <dlfcn.h>
#include <string.h>

#include "ocl_api.h"

int main(int argc, char **argv)
{
    void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    void *address = library ? dlsym(library, "clCreateContextFromType") : NULL;
    __typeof__(clCreateContextFromType) *create = NULL;
    memcpy((void *)&create, (const void *)&address, sizeof create);
    return !create || !create(NULL, CL_DEVICE_TYPE_CPU, NULL, NULL, NULL);
}
