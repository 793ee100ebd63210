// Keeps compiled kernels in the folder that CLKIT_PREBUILT names.
//
// Each file holds options, source and binary, with a zero byte between them. It is named after the
// first two, so that two such folders can be copied into one.
#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "probes/spirv/spirv.h"

// FNV-1a.
uint64_t binaries_hash(const char *data, size_t size)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ (unsigned char)data[i]) * UINT64_C(0x100000001b3);
    return hash;
}

static bool name_file(char path[PATH_MAX], const char *source, const char *options,
                      const char *suffix)
{
    const char *folder = getenv("CLKIT_PREBUILT");
    const uint64_t hash =
        3 * binaries_hash(source, strlen(source)) + binaries_hash(options, strlen(options));
    return folder != NULL && snprintf(path, PATH_MAX, "%s/prebuilt-%016" PRIx64 "%s", folder, hash,
                                      suffix) < PATH_MAX;
}

void binaries_save(const char *source, const char *options, program_binary binary)
{
    char path[PATH_MAX];
    char draft[PATH_MAX];
    const bool named =
        name_file(path, source, options, "") && name_file(draft, source, options, ".part");
    FILE *file = binary.size > 0 && named ? fopen(draft, "wb") : NULL;
    if (file == NULL)
        return;
    const bool written = fprintf(file, "%s%c%s%c", options, '\0', source, '\0') > 0 &&
                         fwrite(binary.data, 1, binary.size, file) == binary.size;
    if (fclose(file) != 0 || !written || rename(draft, path) != 0)
        remove(draft);
}

// Reads the text and its zero byte, if they come next.
static bool continues_with(FILE *file, const char *text)
{
    const size_t size = strlen(text) + 1;
    char *stored = malloc(size);
    const bool same =
        stored != NULL && fread(stored, 1, size, file) == size && memcmp(stored, text, size) == 0;
    free(stored);
    return same;
}

static program_binary read_rest(FILE *file)
{
    struct stat status;
    const long start = ftell(file);
    if (start < 0 || fstat(fileno(file), &status) != 0 || status.st_size <= start)
        return (program_binary){0};
    const size_t size = (size_t)(status.st_size - start);
    unsigned char *data = malloc(size);
    if (data != NULL && fread(data, 1, size, file) == size)
        return (program_binary){data, size};
    free(data);
    return (program_binary){0};
}

program_binary binaries_find(const char *source, const char *options)
{
    program_binary found = {0};
    char path[PATH_MAX];
    FILE *file = name_file(path, source, options, "") ? fopen(path, "rb") : NULL;
    if (file == NULL)
        return found;
    if (continues_with(file, options) && continues_with(file, source))
        found = read_rest(file);
    fclose(file);
    return found;
}
