#include "judge/inspect.h"

#include <signal.h>
#include <string.h>

#include "base/event.h"
#include "judge/catalogue.h"
#include "judge/verdict.h"
#include "run/compile.h"
#include "run/inspect_origin.h"

typedef struct {
    pool *pool;
    const journal *journal;
    text_list argv;
    diagnosis_list found;
    const char *remark; // on a failed call that is no finding
} judging;

// The catalogue's words for these speak of a lab.
static const catalogue_entry own_words[] = {
    {.id = ID_EXIT_STATUS,
     .why = "A status other than 0 says that the program failed, or found its own results wrong.",
     .advice = "Read what it printed last."},
    {.id = ID_CRASH,
     .why = "OpenCL takes many arguments as untyped pointers, so the compiler cannot catch a wrong "
            "one.",
     .advice = "Check the pointers on that line. To get a line, build with -g -fsanitize=address "
               "-no-pie."},
    {.id = ID_SIMULATOR_FAILURE,
     .why = "This is a limit of the simulator, and may be no fault of the kernel.",
     .advice = "Writing the line another way may get round it."},
};

static void add(judging *g, diagnosis d)
{
    const catalogue_entry *entry = catalogue_find(d.id);
    for (size_t i = 0; i < COUNT_OF(own_words); i++)
        if (text_equal(own_words[i].id, d.id))
            entry = &own_words[i];
    d.why = entry ? entry->why : NULL;
    d.advice = entry ? entry->advice : NULL;
    if (text_equal(d.id, ID_KERNEL_HANG))
        d.advice =
            text_format(g->pool, "%s If the loop is only long, set CLKIT_STEP_LIMIT=0.", d.advice);
    for (size_t i = 0; i < g->found.count; i++)
        if (diagnosis_is_repeat(&g->found.items[i], &d) &&
            (d.line > 0 || text_equal(g->found.items[i].message, d.message)))
            return;
    LIST_APPEND(g->pool, g->found, d);
}

static bool same_stack(const code_location *a, const code_location *b)
{
    bool same = a->stack.count == b->stack.count && a->stack.count > 0;
    for (size_t i = 0; same && i < a->stack.count; i++)
        same = a->stack.items[i].offset == b->stack.items[i].offset &&
               text_equal(a->stack.items[i].module, b->stack.items[i].module);
    return same;
}

static void add_host(judging *g, const finding *found, const char *follows_from)
{
    diagnosis d = {.id = found->id, .message = found->message, .follows_from = follows_from};
    origin_of_host(g->pool, g->journal, &found->place, &d);
    add(g, d);
}

static void add_kernel(judging *g, const sighting *seen)
{
    const char *kernel = seen->finding.kernel;
    kernel_origin origin = origin_of_kernel(g->pool, g->journal, g->argv, seen->source, kernel);
    diagnosis d = diagnosis_of_finding(&seen->finding);
    d.subject = text_format(g->pool, "kernel %s", kernel);
    origin_apply(g->pool, &origin, kernel, &d);
    add(g, d);
}

static void add_failed_build(judging *g, const sighting *seen)
{
    pool *p = g->pool;
    build b = {0};
    build_read_log(p, seen->log, LAB_KERNEL_FILE, &b);
    kernel_origin origin = origin_of_kernel(p, g->journal, g->argv, seen->source, NULL);
    diagnosis d = {.id = seen->finding.id,
                   .message = text_format(p, "The kernel source does not compile%s%s.",
                                          b.problem ? ": " : "", b.problem ? b.problem : ""),
                   .line = b.line,
                   .log = b.line > 0 ? NULL : b.log};
    origin_apply(p, &origin, NULL, &d);
    add(g, d);
}

// Reports why the call at this place failed, if more is known than its code. Returns that id.
static const char *add_cause_of_failure(judging *g, const code_location *where)
{
    const journal *j = g->journal;
    for (size_t i = j->failed_builds.count; i-- > 0;) {
        if (same_stack(&j->failed_builds.items[i].finding.place, where)) {
            add_failed_build(g, &j->failed_builds.items[i]);
            return j->failed_builds.items[i].finding.id;
        }
    }
    for (size_t i = j->failed_calls.count; i-- > 0;) {
        const finding *call = &j->failed_calls.items[i];
        if (same_stack(&call->place, where) && !text_equal(call->id, ID_CALL_FAILED)) {
            add_host(g, call, NULL);
            return call->id;
        }
    }
    return NULL;
}

static void add_finding(judging *g, const sighting *seen)
{
    const finding *found = &seen->finding;
    if (found->kernel)
        add_kernel(g, seen);
    else if (text_equal(found->id, ID_FAILED_CALL_IGNORED))
        add_host(g, found, add_cause_of_failure(g, &found->place));
    else
        add_host(g, found, NULL);
}

static bool has_id(const judging *g, const char *id)
{
    for (size_t i = 0; i < g->found.count; i++)
        if (text_equal(g->found.items[i].id, id))
            return true;
    return false;
}

// Whether a finding has said why this call failed.
static bool is_explained(const judging *g, const finding *call)
{
    for (size_t i = 0; i < g->journal->findings.count; i++) {
        const finding *found = &g->journal->findings.items[i].finding;
        if (same_stack(&found->place, &call->place))
            return true;
    }
    return false;
}

// Some programs give up with status 0. That is taken for sure only if no kernel ever ran.
static bool has_given_up(const journal *j, const last_failure *last)
{
    if (last->gave_up || (!last->ended_well && j->exit_status != 0))
        return true;
    return j->kernels.count == 0 && j->sources.count > 0 &&
           !text_starts(last->call.message, "clGet");
}

static void add_last_failure(judging *g, const last_failure *last)
{
    if (!last->call.id || is_explained(g, &last->call))
        return;
    if (!has_given_up(g->journal, last))
        g->remark = last->call.message;
    else if (!add_cause_of_failure(g, &last->call.place))
        add_host(g, &last->call, has_id(g, ID_FAILED_CALL_IGNORED) ? ID_FAILED_CALL_IGNORED : NULL);
}

static bool was_stopped(const journal *j)
{
    return j->signal == SIGINT || j->signal == SIGTERM || j->signal == SIGHUP ||
           j->signal == SIGKILL || j->signal == SIGPIPE;
}

static void add_ending(judging *g)
{
    const journal *j = g->journal;
    if (j->exit_status == 0 || has_id(g, ID_CRASH) || has_id(g, ID_SIMULATOR_FAILURE))
        return;
    diagnosis d = {.id = j->signal && !was_stopped(j) ? ID_CRASH : ID_EXIT_STATUS};
    d.message = j->signal
                    ? text_format(g->pool, "The program was ended by signal %d (%s).", j->signal,
                                  strsignal(j->signal))
                    : text_format(g->pool, "The program ended with status %d.", j->exit_status);
    add(g, d);
}

static diagnosis_role role_of(const diagnosis *d)
{
    const catalogue_entry *entry = catalogue_find(d->id);
    return entry ? entry->role : ROLE_CAUSE;
}

// A crash that has a line of its own is explained by no kernel.
static bool explains(pool *p, const diagnosis *cause, const diagnosis *effect)
{
    if (role_of(effect) == ROLE_SYMPTOM)
        return role_of(cause) == ROLE_CAUSE && !(cause->subject && effect->line > 0);
    return text_equal(cause->subject, effect->subject) && diagnosis_follows(p, cause, effect);
}

// An unset value often comes from another mistake, and a leak causes nothing.
static int rank_of(const diagnosis *d)
{
    if (d->follows_from)
        return 3;
    return role_of(d) != ROLE_CAUSE ? 2 : text_equal(d->id, ID_UNSET_VALUE);
}

static diagnosis_list in_order(pool *p, diagnosis_list all)
{
    diagnosis_list ordered = {0};
    for (int rank = 0; rank <= 3; rank++)
        for (size_t i = 0; i < all.count; i++)
            if (rank_of(&all.items[i]) == rank)
                LIST_APPEND(p, ordered, all.items[i]);
    return ordered;
}

static diagnosis_list fold(pool *p, diagnosis_list all)
{
    all = in_order(p, all);
    for (size_t n = 0; n < all.count; n++) {
        diagnosis *effect = &all.items[n];
        for (size_t i = 0; i < all.count && !effect->follows_from; i++) {
            const diagnosis *cause = &all.items[i];
            if (i != n && explains(p, cause, effect))
                effect->follows_from = cause->follows_from ? cause->follows_from : cause->id;
        }
    }
    return in_order(p, all);
}

// Why finding nothing would prove nothing, or NULL.
static const char *gap_in(const journal *j)
{
    if (j->events_unreadable)
        return "Part of the record of this run cannot be read. Check that the temporary folder has "
               "room, and that the program leaves the file in CLKIT_EVENTS alone.";
    if (j->kernels.count > 0 && !j->simulator_watched)
        return "Kernels ran, but the simulator never reported that it was watching. Check that the "
               "command leaves CLKIT_SIMULATE alone, and run clkit doctor.";
    if (j->simulator_watched && !j->made_calls)
        return "The program used OpenCL, but the monitor recorded none of its calls. Check that "
               "the "
               "command leaves CLKIT_SETTINGS alone, and run clkit doctor.";
    return NULL;
}

static const char *summary(pool *p, const journal *j, diagnosis_list found)
{
    size_t causes = 0;
    for (size_t i = 0; i < found.count; i++)
        causes += !found.items[i].follows_from;
    if (causes > 0)
        return text_format(p, "clkit found %zu problem%s.", causes, text_plural(causes));
    if (gap_in(j))
        return "clkit could not inspect all of this run.";
    if (!j->made_calls)
        return "clkit had nothing to inspect.";
    if (j->kernels.count == 0)
        return "clkit found nothing wrong in the OpenCL calls. No kernel ran.";
    return text_format(p, "clkit found nothing wrong in the OpenCL calls and in %zu kernel%s.",
                       j->kernels.count, text_plural(j->kernels.count));
}

result *judge_journal(pool *p, const journal *j, text_list argv)
{
    judging g = {.pool = p, .journal = j, .argv = argv};
    for (size_t i = 0; i < j->findings.count; i++)
        add_finding(&g, &j->findings.items[i]);
    for (size_t i = 0; i < j->last_failures.count; i++)
        add_last_failure(&g, &j->last_failures.items[i]);
    add_ending(&g);

    result *r = pool_alloc(p, sizeof *r);
    check_result check = {.name = "inspect", .diagnoses = fold(p, g.found)};
    if (gap_in(j))
        check.reason = gap_in(j);
    else if (!j->made_calls)
        check.reason = r->incomplete = "The program made no OpenCL call.";
    else if (g.remark)
        check.reason = text_format(p, "The program did no more work after this: %s", g.remark);
    check.status = gap_in(j) || has_id(&g, ID_SIMULATOR_FAILURE) ? STATUS_ERROR
                   : g.found.count > 0                           ? STATUS_FAIL
                   : j->made_calls                               ? STATUS_PASS
                                                                 : STATUS_SKIP;
    r->lab = "inspect";
    r->title = summary(p, j, check.diagnoses);
    r->exit_status = &j->exit_status;
    LIST_APPEND(p, r->checks, check);
    return r;
}
