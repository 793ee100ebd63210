// The page of `clkit trace`: the files in report/trace/, around the data that they draw.
#include "report/html.h"
#include "report/report.h"

EMBED(trace_body, FILE_TEXT("trace/page.html"));
EMBED(trace_style,
      FILE_TEXT("pages/base.css") FILE_TEXT("trace/page.css") FILE_TEXT("trace/debugger.css"));
// clang-format off
EMBED(trace_script,
      FILE_TEXT("trace/model.js")
      FILE_TEXT("trace/moves.js")
      FILE_TEXT("trace/grid.js")
      FILE_TEXT("trace/pictures.js")
      FILE_TEXT("trace/buffers.js")
      FILE_TEXT("trace/local.js")
      FILE_TEXT("trace/warps.js")
      FILE_TEXT("trace/variables.js")
      FILE_TEXT("trace/memory.js")
      FILE_TEXT("trace/origins.js")
      FILE_TEXT("trace/debugger.js")
      FILE_TEXT("trace/main.js"));
// clang-format on

const char *report_trace_page(pool *p, const char *json)
{
    memory_file file;
    FILE *out = memory_file_open(&file);
    html_begin(out, "Kernel trace", trace_style, trace_script);
    // JSON has '<' only inside strings. Without it, no text can end the script element.
    fprintf(out, "%s<script id=\"trace\" type=\"application/json\">%s</script>\n", trace_body,
            text_replace(p, json, "<", "\\u003c"));
    html_end(out, trace_script);
    return memory_file_close(p, &file).data;
}
