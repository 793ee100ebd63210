#include "cli/class_intake.h"

#include <stdio.h>
#include <string.h>

#include "class/folder/attempts.h"
#include "cli/class_news.h"

bool class_intake_take(class_intake *in, const intake_student *given, fault *f)
{
    if (given->aliases.count > 0 && !in->has_roll) {
        in->has_roll = true;
        if (!class_roll_load(in->pool, in->folder, in->lab->name, &in->roll, f))
            return false;
    }
    intake_student student = *given;
    class_arrival arrival = {
        .place = class_roll_place(in->pool, in->roll, in->folder, in->lab->name, &student),
        .turn = in->arrivals.count};
    pool *p = pool_new();
    attempts a = {0};
    unsigned behind = 0;
    bool ok =
        attempts_open(p, arrival.place, in->lab, &a, f) && attempts_take(&a, &student, &behind, f);
    for (size_t i = 0; ok && i < a.news.count; i++)
        class_news_tell(text_format(p, "%s: %s", student.id, a.news.items[i]));
    if (behind && behind != a.log.counts)
        arrival.news = text_format(
            in->pool, "%s: this source has the older attempt %u, so attempt %u still counts",
            student.id, behind, a.log.counts);
    LIST_APPEND(in->pool, in->arrivals, arrival);
    pool_free(p);
    return ok;
}

static int by_student_last_first(const void *a, const void *b)
{
    const class_arrival *x = a;
    const class_arrival *y = b;
    int order = strcmp(x->place, y->place);
    return order != 0 ? order : (x->turn < y->turn) - (x->turn > y->turn);
}

// A source's earlier attempts are old by nature, so only a student's last is worth a word.
void class_intake_end(class_intake *in, const char *kind)
{
    LIST_SORT(in->arrivals, by_student_last_first);
    size_t students = 0;
    for (size_t i = 0; i < in->arrivals.count; i++) {
        const class_arrival *arrival = &in->arrivals.items[i];
        if (i > 0 && text_equal(arrival->place, in->arrivals.items[i - 1].place))
            continue;
        students++;
        if (arrival->news)
            class_news_tell(arrival->news);
    }
    printf("Read %zu submission%s from %s.\n", students, text_plural(students), kind);
}
