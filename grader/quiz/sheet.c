// Sheets and keys as web pages to print.
#include <string.h>

#include "base/encoding.h"
#include "quiz/quiz.h"
#include "report/html.h"

static const char style[] =
    "body{font:11pt/1.35 system-ui,sans-serif;color:#000;background:#fff;max-width:50rem;"
    "margin:1rem auto;padding:0 1rem;overflow-wrap:anywhere}"
    "article+article{break-before:page}"
    "h1{font-size:15pt;margin:.5rem 0}h2{font-size:12pt;margin:1rem 0 .3rem}"
    "p,ul{margin:.3rem 0}section,li{break-inside:avoid}"
    "pre{font-size:9pt;white-space:pre-wrap;tab-size:4;border-left:2px solid #888;"
    "padding-left:.5rem;margin:.3rem 0}"
    "ol li{margin-top:.5rem}.note{font-size:9pt}"
    ".blank{height:1.8rem;width:18rem;max-width:100%;border-bottom:1px solid #000}";

// What stands between backquotes is code.
static void put_text(pool *p, FILE *out, const char *text)
{
    for (bool is_code = false; *text; is_code = !is_code) {
        const size_t length = strcspn(text, "`");
        const char *piece = encoding_one_line(p, text_copy(p, text, length), 8 * KIB);
        if (is_code)
            html_put(out, "<code>%s</code>", piece);
        else
            html_put(out, "%s", piece);
        text += length + (text[length] != '\0');
    }
}

static void put_question(pool *p, FILE *out, const question *q, bool is_key)
{
    fputs("<li>", out);
    put_text(p, out, q->text);
    if (q->changed_line)
        html_put(out, "<pre>%s</pre>", encoding_printable(p, q->changed_line, 8 * KIB));
    if (is_key) {
        html_put(out, "<p><strong>%s</strong> <span class=\"note\">— ", q->answer);
        put_text(p, out, q->working);
        fputs("</span></p>", out);
    } else {
        fputs("<div class=\"blank\"></div>", out);
    }
    fputs("</li>\n", out);
}

const char *quiz_sheet(pool *p, const quiz *q, bool is_key)
{
    memory_file text;
    FILE *out = memory_file_open(&text);
    html_put(out, "<article>\n<h1>%s%s</h1>\n", is_key ? "Key: " : "", q->title);
    if (q->student)
        html_put(out, "<p>Student: %s</p>\n", encoding_one_line(p, q->student, KIB));
    else if (!is_key)
        fputs("<p class=\"blank\">Name:</p>\n", out);
    fputs("<p class=\"note\">Each question stands alone. Arguments are listed in order, with the "
          "values that the group reads. A buffer is indexed as a flat array of the type beside "
          "it, and starts at the edge of a sector.</p>\n",
          out);
    size_t number = 1;
    LIST_EACH(const quiz_part, part, q->parts) {
        html_put(out, "<section>\n<h2>Kernel %s</h2>\n<pre>%s</pre>\n<p>", part->kernel,
                 encoding_printable(p, part->listing, MIB));
        put_text(p, out, part->launch);
        fputs("</p>\n<ul>\n", out);
        for (size_t i = 0; i < part->arguments.count; i++) {
            fputs("<li>", out);
            put_text(p, out, part->arguments.items[i]);
            fputs("</li>\n", out);
        }
        html_put(out, "</ul>\n<ol start=\"%zu\">\n", number);
        LIST_EACH(const question, one, part->questions)
            put_question(p, out, one, is_key);
        number += part->questions.count;
        fputs("</ol>\n</section>\n", out);
    }
    fputs("</article>\n", out);
    return memory_file_close(p, &text).data;
}

bytes quiz_page(pool *p, const char *title, text_list sheets)
{
    memory_file text;
    FILE *out = memory_file_open(&text);
    html_begin(out, title, style, NULL);
    for (size_t i = 0; i < sheets.count; i++)
        fputs(sheets.items[i], out);
    html_end(out, NULL);
    return memory_file_close(p, &text);
}
