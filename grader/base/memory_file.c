#include "base/memory_file.h"

#include <stdlib.h>

FILE *memory_file_open(memory_file *file)
{
    file->stream = open_memstream(&file->data, &file->size);
    if (!file->stream)
        abort(); // out of memory
    return file->stream;
}

bytes memory_file_close(pool *p, memory_file *file)
{
    bool complete = fclose(file->stream) == 0;
    return (bytes){pool_adopt(p, complete ? file->data : NULL), file->size};
}
