// Decides who needs grading.
#include <string.h>

#include "base/digest.h"
#include "class/class.h"
#include "class/class_falls.h"
#include "class/folder/attempts.h"
#include "class/folder/fingerprint.h"
#include "class/folder/gradebook.h"

typedef struct {
    const char *fingerprint;
    const char *place;
    uint64_t lot;
} due_work;

typedef LIST_OF(due_work) due_list;

// By the work and not by the student, so that equal submissions meet in one shard.
static uint64_t lot_of(pool *p, const submission *files)
{
    return digest_number(bytes_of(fingerprint_of_work(p, "", files)));
}

static bool consider(pool *p, const class_setting *class, const char *place, class_plan *plan,
                     due_list *due, fault *f)
{
    pool *scratch = pool_new();
    handin h = {0};
    attempts a = {0};
    bool ok = attempts_open(scratch, place, class->lab, &a, f) &&
              handin_load(scratch, place, class->lab, &h, f);
    for (size_t i = 0; ok && i < a.news.count; i++)
        text_list_add(p, &plan->news, text_format(p, "%s: %s", h.facts.student, a.news.items[i]));
    uint64_t lot = ok ? lot_of(scratch, &h.files) : 0;
    if (ok && lot % class->shards == class->shard) {
        fault none = {0};
        const char *path = gradebook_record_path(scratch, place);
        const result *old = result_load(scratch, path, &none);
        due_work work = {fingerprint_of_work(p, plan->setting, &h.files), place, lot};
        bool same_work = old && fingerprint_holds(old->fingerprint, work.fingerprint);
        if (same_work && result_is_complete(old)) {
            result refreshed = *old;
            refreshed.handin = h.facts;
            ok = (!h.facts.review || class_falls_remember(place, f)) &&
                 result_store(&refreshed, path, f);
            plan->current++;
        } else {
            ok = class_falls_remember(place, f);
            LIST_APPEND(p, *due, work);
        }
    }
    pool_free(scratch);
    return ok;
}

static int by_fingerprint(const void *a, const void *b)
{
    const due_work *x = a;
    const due_work *y = b;
    int order = strcmp(x->fingerprint, y->fingerprint);
    return order != 0 ? order : strcmp(x->place, y->place);
}

static int by_first_student(const void *a, const void *b)
{
    return strcmp(((const class_job *)a)->places.items[0], ((const class_job *)b)->places.items[0]);
}

static void gather_jobs(pool *p, due_list due, class_plan *plan)
{
    LIST_SORT(due, by_fingerprint);
    for (size_t i = 0; i < due.count; i++) {
        class_job job = {.fingerprint = due.items[i].fingerprint, .lot = due.items[i].lot};
        if (i == 0 || !text_equal(job.fingerprint, due.items[i - 1].fingerprint))
            LIST_APPEND(p, plan->jobs, job);
        text_list_add(p, &plan->jobs.items[plan->jobs.count - 1].places, due.items[i].place);
    }
    LIST_SORT(plan->jobs, by_first_student);
    plan->due = due.count;
}

bool class_make_plan(pool *p, const class_setting *class, class_plan *plan, fault *f)
{
    *plan = (class_plan){0};
    plan->setting =
        fingerprint_of_setting(p, class->course, class->lab, class->seed, class->device, f);
    if (plan->setting && class->on_many_machines)
        plan->setting = fingerprint_on_any_processor(p, plan->setting);
    text_list places = {0};
    due_list due = {0};
    bool ok = plan->setting && gradebook_places(p, class->folder, class->lab->name, &places, f);
    if (ok && places.count == 0)
        return fault_input(f, "%s holds no work for %s; name the download to grade", class->folder,
                           class->lab->name);
    for (size_t i = 0; ok && i < places.count; i++)
        ok = consider(p, class, places.items[i], plan, &due, f);
    gather_jobs(p, due, plan);
    return ok;
}
