// The steps of grading a class, in order, and when the folder is locked.
#include "class/class.h"

#include <unistd.h>

#include "class/slurm.h"

static void unlock_folder(int *lock)
{
    if (*lock >= 0)
        close(*lock);
    *lock = -1;
}

// The given seed, else the lab's seed from an earlier run, else the random one.
static bool settle_seed(class_setting *class, fault *f)
{
    bool recorded = false;
    if (!class->seed_is_given &&
        !graded_load_seed(class->folder, class->lab->name, &recorded, &class->seed, f))
        return false;
    if (!recorded && !class->seed_is_given && class->shards > 1)
        class_warn("warning: this folder had no seed, so this shard drew one. All shards must "
                   "share one folder or one --seed.");
    return recorded || graded_store_seed(class->folder, class->lab->name, class->seed, f);
}

static bool grade_what_is_due(pool *p, const class_setting *class, const class_listener *listener,
                              int *lock, int *stopped_by, fault *f)
{
    class_plan plan = {0};
    if (!class_make_plan(p, class, &plan, f))
        return false;
    for (size_t i = 0; i < plan.remarks.count; i++)
        class_say(plan.remarks.items[i]);
    printf("%zu to grade, %zu unchanged.\n", plan.due, plan.current);
    // If this run is stopped, the reports must not go on showing the scores that it replaces.
    if (plan.due > 0 && !class->no_reports && !class_reports_withdraw(p, class->folder, f))
        return false;
    // Shards write different records, so they may run side by side.
    if (class->shards > 1 || class->slurm)
        unlock_folder(lock);
    listener->started(plan.due, listener->context);
    bool ok = class->slurm ? slurm_grade(class, &plan, listener, stopped_by, f)
                           : class_grade(class, &plan, listener, f);
    listener->ended(listener->context);
    return ok;
}

bool class_run(pool *p, class_setting class, const class_listener *listener, int *stopped_by,
               fault *f)
{
    int lock = -1;
    bool ok = outdated_check_number(class.folder, class.course, class.lab, f) &&
              (class.source ? class_take_source(p, &class, &lock, f)
                            : graded_open_existing(class.folder, f)) &&
              graded_lock(class.folder, &lock, f) && settle_seed(&class, f) &&
              outdated_note_course(class.folder, class.course, class.lab, f) &&
              grade_what_is_due(p, &class, listener, &lock, stopped_by, f);
    if (ok && !class.no_reports)
        ok = graded_lock(class.folder, &lock, f) && class_reports_write(p, class.folder, f);
    // What a shard prints may go to a log that nobody reads.
    if (ok && !(class.is_shard && class.no_reports))
        ok = graded_lock(class.folder, &lock, f) &&
             class_name_lower_scores(class.folder, class.lab->name, f);
    unlock_folder(&lock);
    return ok;
}
