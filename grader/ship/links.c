#include "ship/links.h"

#include <string.h>

#include "base/file.h"

// Takes the steps "." and ".." in a relative path. NULL if they lead above its start.
static const char *simplify(pool *p, const char *path)
{
    text_list steps = text_split(p, path, "/");
    size_t kept = 0;
    for (size_t i = 0; i < steps.count; i++) {
        if (text_equal(steps.items[i], "..")) {
            if (kept-- == 0)
                return NULL;
        } else if (!text_equal(steps.items[i], ".")) {
            steps.items[kept++] = steps.items[i];
        }
    }
    steps.count = kept;
    return text_join(p, steps, "/");
}

// Code opens with a run of backticks and closes with one as long, in a line or as a block.
static const char *after_code(const char *opening)
{
    size_t length = strspn(opening, "`");
    for (const char *next = strchr(opening + length, '`'); next; next = strchr(next, '`')) {
        size_t run = strspn(next, "`");
        next += run;
        if (run == length)
            return next;
    }
    return opening + length;
}

static bool read_link(pool *p, const char *page, const char *text, const char *open,
                      page_link *link)
{
    const char *close = open + 1 + strcspn(open + 1, "[]");
    const char *end = text_starts(close, "](") ? strchr(close, ')') : NULL;
    if (!end)
        return false;
    const char *target = text_copy(p, close + 2, strcspn(close + 2, ")# \n"));
    if (!*target || strchr(target, ':'))
        return false;
    link->is_picture = open > text && open[-1] == '!';
    link->start = (size_t)(open - text) - (link->is_picture ? 1 : 0);
    link->end = (size_t)(end - text) + 1;
    link->label = text_copy(p, open + 1, (size_t)(close - open) - 1);
    link->path = simplify(p, *target == '/' ? target : path_join(p, path_parent(p, page), target));
    return true;
}

page_links links_find(pool *p, const char *page, const char *text)
{
    page_links links = {0};
    for (const char *at = text; *at;) {
        page_link link = {0};
        if (*at == '`') {
            at = after_code(at);
        } else if (text_starts(at, "\n\n    ")) {
            for (at++; text_starts(at, "\n    ");)
                at = strchrnul(at + 1, '\n');
        } else if (*at == '[' && read_link(p, page, text, at, &link)) {
            LIST_APPEND(p, links, link);
            at = text + link.end;
        } else {
            at++;
        }
    }
    return links;
}
