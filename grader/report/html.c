// Escaping, and the frame of every page.
#include "report/html.h"

#include <nettle/base64.h>
#include <nettle/sha2.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void put_escaped(FILE *out, const char *text)
{
    while (text && *text) {
        size_t plain = strcspn(text, "&<>\"'");
        fwrite(text, 1, plain, out);
        text += plain;
        if (*text)
            fprintf(out, "&#%d;", *text++);
    }
}

void html_put(FILE *out, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    for (const char *mark = strchr(format, '%'); mark; mark = strchr(format, '%')) {
        fwrite(format, 1, (size_t)(mark - format), out);
        if (text_starts(mark, "%s"))
            put_escaped(out, va_arg(values, const char *));
        else if (text_starts(mark, "%u"))
            fprintf(out, "%u", va_arg(values, unsigned));
        else if (text_starts(mark, "%zu"))
            fprintf(out, "%zu", va_arg(values, size_t));
        else if (text_starts(mark, "%%"))
            fputc('%', out);
        else
            abort();
        format = mark + (mark[1] == 'z' ? 3 : 2);
    }
    fputs(format, out);
    va_end(values);
}

const char *html_link(pool *p, const char *path)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._/";
    char *link = pool_alloc(p, 3 * strlen(path) + 1);
    for (char *end = link; *path; path++) {
        if (strchr(plain, *path))
            *end++ = *path;
        else
            end += snprintf(end, sizeof "%FF", "%%%02X", (unsigned char)*path);
    }
    return link;
}

const char *html_time(pool *p, const char *time)
{
    return text_join(p, text_split(p, time ? time : "", "T"), " ");
}

// A Content-Security-Policy names an inline script or style sheet by its hash.
static void put_allowance(FILE *out, const char *directive, const char *text)
{
    struct sha256_ctx context;
    uint8_t digest[SHA256_DIGEST_SIZE];
    char encoded[BASE64_ENCODE_RAW_LENGTH(SHA256_DIGEST_SIZE) + 1] = "";
    sha256_init(&context);
    sha256_update(&context, strlen(text), (const uint8_t *)text);
    sha256_digest(&context, sizeof digest, digest);
    base64_encode_raw(encoded, sizeof digest, digest);
    fprintf(out, "; %s 'sha256-%s'", directive, encoded);
}

void html_begin(FILE *out, const char *title, const char *style, const char *script)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "base-uri 'none'; form-action 'none'; img-src data:",
          out);
    if (script)
        put_allowance(out, "script-src", script);
    put_allowance(out, "style-src", style);
    html_put(out,
             "\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
             "<title>%s</title>\n",
             title);
    fprintf(out, "<style>%s</style>\n", style);
}

void html_end(FILE *out, const char *script)
{
    if (script)
        fprintf(out, "<script>%s</script>\n", script);
    fputs("</html>\n", out);
}
