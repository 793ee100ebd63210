#include "course/starter.h"

#include <string.h>

// "    //> return 0;" becomes "    return 0;".
static const char *without_mark(pool *p, const char *line)
{
    int indent = (int)strspn(line, " \t");
    const char *rest = line + indent + strlen("//>");
    rest += *rest == ' ';
    return *rest ? text_format(p, "%.*s%s", indent, line, rest) : "";
}

const char *starter_from_solution(pool *p, const char *path, const char *solution, fault *f)
{
    text_list lines = text_lines(p, solution);
    text_list kept = {0};
    size_t fence_line = 0;
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = text_trim(p, lines.items[i]);
        bool begins = text_equal(line, STARTER_FENCE_BEGIN);
        bool ends = text_equal(line, STARTER_FENCE_END);
        bool marked = text_starts(line, "//>");
        if (fence_line ? begins : ends || marked) {
            fault_input(f, "%s:%zu: '%s' stands %s a fence", path, i + 1, line,
                        fence_line ? "inside" : "outside");
            return NULL;
        }
        if (begins || ends)
            fence_line = begins ? i + 1 : 0;
        else if (marked || !fence_line)
            text_list_add(p, &kept, marked ? without_mark(p, lines.items[i]) : lines.items[i]);
    }
    if (fence_line) {
        fault_input(f, "%s:%zu: this fence has no '%s'", path, fence_line, STARTER_FENCE_END);
        return NULL;
    }
    return text_format(p, "%s\n", text_join(p, kept, "\n"));
}
