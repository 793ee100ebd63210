// Stores files as a zip.
#ifndef SHIP_ZIP_H
#define SHIP_ZIP_H

#include "ship/contents.h"

// The same files give the same bytes. A failure leaves `path` as it was.
bool zip_store(const char *path, contents files, fault *f);

#endif
