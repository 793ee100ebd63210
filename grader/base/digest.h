// SHA-256, to name things by their contents and to derive seeds.
#ifndef BASE_DIGEST_H
#define BASE_DIGEST_H

#include "base/text.h"

const char *digest_hex(pool *p, bytes contents);
uint64_t digest_number(bytes contents);

#endif
