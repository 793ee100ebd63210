#include "cli/class_news.h"

#include <stdio.h>

#include "base/encoding.h"
#include "class/class_falls.h"
#include "class/folder/gradebook.h"
#include "report/report.h"

void class_news_tell(const char *sentence)
{
    pool *p = pool_new();
    printf("%s.\n", encoding_one_line(p, sentence, 4 * KIB));
    pool_free(p);
}

static bool name_fall(const result *r, const char *place, void *context, fault *f)
{
    (void)f;
    size_t *named = context;
    pool *p = pool_new();
    const char *fall = class_falls_describe(p, place, r);
    if (fall && (*named)++ == 0)
        puts("These scores fell. 'clkit attempts' lists a student's attempts, and chooses one.");
    if (fall)
        class_news_tell(text_format(p, "  %s %s", report_student(p, r), fall));
    if (fflush(stdout) == 0 && text_equal(result_standing(r), "graded"))
        class_falls_forget(place);
    pool_free(p);
    return true;
}

bool class_news_name_falls(const char *folder, const char *lab, fault *f)
{
    size_t named = 0;
    return gradebook_visit_lab(folder, lab, name_fall, &named, f);
}

void class_news_say_waiting(void)
{
    fputs("clkit: waiting for another run that is using this folder\n", stderr);
}
