// The page of `clkit trace`: the files in report/trace/, around the data that they draw.
#include <nettle/base64.h>
#include <nettle/sha2.h>
#include <string.h>

#include "report/report.h"

// The assembler copies the files in, one after another. make/build.mk lists them too.
#define FILE_TEXT(name) ".incbin \"grader/report/trace/" name "\"\n"
#define EMBED(symbol, files)                                                                       \
    __asm__(".pushsection .rodata\n" #symbol ":\n" files ".byte 0\n.popsection");                  \
    extern const char(symbol)[] __attribute__((visibility("hidden")))

EMBED(trace_body, FILE_TEXT("page.html"));
EMBED(trace_style, FILE_TEXT("page.css"));
EMBED(trace_script, FILE_TEXT("model.js") FILE_TEXT("grid.js") FILE_TEXT("buffers.js")
                        FILE_TEXT("local.js") FILE_TEXT("warps.js") FILE_TEXT("main.js"));

// How a Content-Security-Policy names the one script or style sheet that it allows.
static const char *policy_source(pool *p, const char *text)
{
    struct sha256_ctx context;
    uint8_t digest[SHA256_DIGEST_SIZE];
    char encoded[BASE64_ENCODE_RAW_LENGTH(SHA256_DIGEST_SIZE) + 1] = "";
    sha256_init(&context);
    sha256_update(&context, strlen(text), (const uint8_t *)text);
    sha256_digest(&context, sizeof digest, digest);
    base64_encode_raw(encoded, sizeof digest, digest);
    return text_format(p, "'sha256-%s'", encoded);
}

// JSON has '<' only inside strings. Without it, no text can end the script element.
static const char *without_tags(pool *p, const char *json)
{
    static const char escape[] = "\\u003c";
    size_t size = strlen(json) + 1;
    for (const char *at = strchr(json, '<'); at; at = strchr(at + 1, '<'))
        size += strlen(escape);
    char *safe = pool_alloc(p, size);
    for (char *end = safe; *json; json++)
        end = *json == '<' ? stpcpy(end, escape) : mempcpy(end, json, 1);
    return safe;
}

const char *report_trace_page(pool *p, const char *json)
{
    return text_format(p,
                       "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                       "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                       "base-uri 'none'; form-action 'none'; script-src %s; style-src %s\">\n"
                       "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                       "<title>Kernel trace</title>\n<style>%s</style>\n%s"
                       "<script id=\"trace\" type=\"application/json\">%s</script>\n"
                       "<script>%s</script>\n</html>\n",
                       policy_source(p, trace_script), policy_source(p, trace_style), trace_style,
                       trace_body, without_tags(p, json), trace_script);
}
