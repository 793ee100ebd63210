// The page of `clkit trace`: the files in report/trace/, around the data that they draw.
#include <string.h>

#include "report/html.h"
#include "report/report.h"

EMBED(trace_body, FILE_TEXT("trace/page.html"));
EMBED(trace_style, FILE_TEXT("pages/base.css") FILE_TEXT("trace/page.css"));
EMBED(trace_script,
      FILE_TEXT("trace/model.js") FILE_TEXT("trace/grid.js") FILE_TEXT("trace/buffers.js")
          FILE_TEXT("trace/local.js") FILE_TEXT("trace/warps.js") FILE_TEXT("trace/main.js"));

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
    memory_file file;
    FILE *out = memory_file_open(&file);
    html_begin(out, "Kernel trace", trace_style, trace_script);
    fprintf(out, "%s<script id=\"trace\" type=\"application/json\">%s</script>\n", trace_body,
            without_tags(p, json));
    html_end(out, trace_script);
    return memory_file_close(p, &file).data;
}
