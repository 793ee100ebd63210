// Keeps compiled kernels in the folder that CLKIT_PREBUILT names.
//
// Each file holds options, source and binary, with a zero byte between them. It is named after the
// first two, so that two such folders can be copied into one.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "probes/spirv/spirv.h"

// FNV-1a.
uint64_t hash_bytes(uint64_t hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)data)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

uint64_t hash_text(const char *text)
{
    return hash_bytes(HASH_START, text, strlen(text));
}

static const char *path_for(pool *p, const char *source, const char *options)
{
    const char *folder = getenv("CLKIT_PREBUILT");
    const uint64_t hash = 3 * hash_text(source) + hash_text(options);
    return folder ? text_format(p, "%s/prebuilt-%016" PRIx64, folder, hash) : NULL;
}

void binaries_save(pool *p, const char *source, const char *options, bytes binary)
{
    const char *path = path_for(p, source, options);
    if (!path || binary.size == 0)
        return;
    memory_file whole;
    fprintf(memory_file_open(&whole), "%s%c%s%c", options, '\0', source, '\0');
    fwrite(binary.data, 1, binary.size, whole.stream);
    file_write(path, memory_file_close(p, &whole), NULL);
}

bytes binaries_find(pool *p, const char *source, const char *options)
{
    const char *path = path_for(p, source, options);
    const size_t start = strlen(options) + 1 + strlen(source) + 1;
    bytes file = {0};
    if (!path || !file_read(p, path, 512 * MIB, &file, NULL) || file.size <= start ||
        !text_equal(file.data, options) || !text_equal(file.data + strlen(options) + 1, source))
        return (bytes){0};
    // A copy is aligned.
    return (bytes){text_copy(p, file.data + start, file.size - start), file.size - start};
}
