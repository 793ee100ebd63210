// A stream whose contents end up in memory, for writing a report whole before it is stored.
#ifndef BASE_MEMORY_FILE_H
#define BASE_MEMORY_FILE_H

#include <stdio.h>

#include "base/text.h"

typedef struct {
    FILE *stream;
    char *data;
    size_t size;
} memory_file;

FILE *memory_file_open(memory_file *file);
bytes memory_file_close(pool *p, memory_file *file);

#endif
