// Writes a zip archive in memory, one file at a time. The same files give the same bytes.
#ifndef BASE_ZIP_H
#define BASE_ZIP_H

#include "base/file.h"

// Every file's time. It is in the past on every clock, or make would complain of unpacked files.
enum { ZIP_FILE_TIME = 1577880000 };

typedef struct zip_writer zip_writer;

zip_writer *zip_begin(pool *p);
void zip_add(zip_writer *zip, const char *name, bytes contents, unsigned mode);

// Call it once for each writer. It reports any failure since zip_begin(), and names `path` in it.
bool zip_finish(zip_writer *zip, const char *path, bytes *packed, fault *f);

#endif
