#include "base/digest.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>

static void digest(bytes contents, uint8_t sum[SHA256_DIGEST_SIZE])
{
    struct sha256_ctx context;
    sha256_init(&context);
    sha256_update(&context, contents.size, (const uint8_t *)contents.data);
    sha256_digest(&context, SHA256_DIGEST_SIZE, sum);
}

const char *digest_hex(pool *p, bytes contents)
{
    uint8_t sum[SHA256_DIGEST_SIZE];
    digest(contents, sum);
    char *hex = pool_alloc(p, 2 * sizeof sum + 1);
    base16_encode_update(hex, sizeof sum, sum);
    return hex;
}

uint64_t digest_number(bytes contents)
{
    uint8_t sum[SHA256_DIGEST_SIZE];
    digest(contents, sum);
    uint64_t number = 0;
    for (size_t i = 0; i < sizeof number; i++)
        number = number << 8 | sum[i];
    return number;
}
