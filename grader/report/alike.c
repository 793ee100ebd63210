// The card of the class's page that names work which is alike.
#include "report/html.h"
#include "report/report.h"

enum { GROUPS_UNFOLDED = 10, STUDENTS_UNFOLDED = 20 };

static void put_group(FILE *out, const alike_group *group)
{
    static const char *const headings[] = {[ALIKE_SOLUTION] = "Same as the solution",
                                           [ALIKE_FENCES] = "Has a solution's fences",
                                           [ALIKE_EACH_OTHER] = "Same as each other"};
    LOCAL_POOL(p);
    const size_t count = group->students.count;
    html_put(out, "<div class=\"cause\"><div><h4><b>%s</b> <span>%zu student%s</span></h4>",
             headings[group->kind], count, text_plural(count));
    for (size_t i = 0; i < group->files.count; i++)
        html_put(out, "%s<code>%s</code>", i > 0 ? ", " : "", group->files.items[i]);
    fputs("</div><div>", out);
    for (size_t i = 0; i < count; i++) {
        const alike_student *who = &group->students.items[i];
        if (i == STUDENTS_UNFOLDED)
            html_put(out, "<details><summary>%zu more</summary>", count - i);
        else if (i > 0)
            fputs(", ", out);
        html_put(out, "<a href=\"%s\"><bdi>%s</bdi></a>", html_link(p, who->path), who->name);
    }
    fputs(count > STUDENTS_UNFOLDED ? "</details></div></div>\n" : "</div></div>\n", out);
}

void report_alike(FILE *out, alike_groups groups)
{
    if (groups.count == 0)
        return;
    fputs("<div class=\"card alike\">\n<h3>Work that is alike <small>comments and spacing aside; "
          "no score depends on this</small></h3>\n",
          out);
    for (size_t i = 0; i < groups.count; i++) {
        if (i == GROUPS_UNFOLDED)
            html_put(out, "<details><summary>%zu more</summary>\n", groups.count - i);
        put_group(out, &groups.items[i]);
    }
    fputs(groups.count > GROUPS_UNFOLDED ? "</details>\n</div>\n" : "</div>\n", out);
}
