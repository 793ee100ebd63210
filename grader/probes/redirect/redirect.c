// Preloaded by `clkit inspect`. A program that opens the OpenCL loader with dlopen gets the whole
// process's symbols in its place, where the monitor and the simulator come first.
#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

typedef void *open_function(const char *file, int mode);

static bool is_loader(const char *file)
{
    const char *slash = strrchr(file, '/');
    return strncmp(slash ? slash + 1 : file, "libOpenCL.so", strlen("libOpenCL.so")) == 0;
}

// Not inlined, since a local whose address is taken would keep dlopen from ending in a jump.
__attribute__((noinline)) static open_function *next_dlopen(void)
{
    void *address = dlsym(RTLD_NEXT, "dlopen");
    open_function *next = NULL;
    memcpy((void *)&next, (const void *)&address, sizeof next);
    return next;
}

// This must end in a jump: dlopen searches the run path of the module that it will return to.
void *dlopen(const char *file, int mode)
{
    return next_dlopen()(file && !(mode & RTLD_NOLOAD) && is_loader(file) ? NULL : file, mode);
}
