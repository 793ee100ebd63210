// The one check of `clkit inspect`. A user's own program counts as one task that launches all the
// kernels that ran, so its diagnoses are worded and folded as a lab's are.
#include <signal.h>
#include <string.h>

#include "course/catalogue.h"
#include "judge/verdict.h"

const lab *words_without_lab(pool *p)
{
    const catalogue_entry *hang = catalogue_find(ID_KERNEL_HANG);
    const lab_diagnosis words[] = {
        {.id = ID_EXIT_STATUS,
         .why =
             "A status other than 0 says that the program failed, or found its own results wrong.",
         .advice = "Read what it printed last."},
        {.id = ID_CRASH,
         .why = "OpenCL takes many arguments as untyped pointers, so the compiler cannot catch a "
                "wrong one.",
         .advice = "Check the pointers on that line. To get a line, build with -g "
                   "-fsanitize=address -no-pie."},
        {.id = ID_SIMULATOR_FAILURE,
         .why = "This is a limit of the simulator, and may be no fault of the kernel.",
         .advice = "Writing the line another way may get round it."},
        {.id = ID_KERNEL_HANG,
         .why = hang->why,
         .advice =
             text_format(p, "%s If the loop is only long, set CLKIT_STEP_LIMIT=0.", hang->advice)},
    };
    lab *l = pool_alloc(p, sizeof *l);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        LIST_APPEND(p, l->diagnoses, words[i]);
    return l;
}

static void add(verdict *v, const traced_finding *found, const char *known_cause)
{
    verdict_add(
        v, (open_diagnosis){.told = {.id = found->id,
                                     .message = found->message,
                                     .file = found->file,
                                     .line = found->line,
                                     .column = found->column,
                                     .other_line = found->other_line,
                                     .source = found->source,
                                     .other_source = found->other_source,
                                     .log = found->log},
                            .about = {found->kernel ? ABOUT_KERNEL : ABOUT_TASK, found->kernel},
                            .known_cause = known_cause});
}

static bool has_id(const verdict *v, const char *id)
{
    for (size_t i = 0; i < v->drafts.count; i++)
        if (text_equal(v->drafts.items[i].told.id, id))
            return true;
    return false;
}

static void add_findings(verdict *v, const inspection *seen)
{
    LIST_EACH(const traced_finding, found, seen->findings) {
        if (found->cause)
            add(v, found->cause, NULL);
        add(v, found, found->cause ? found->cause->id : NULL);
    }
}

// Some programs give up with status 0. That is taken for sure only if no kernel ever ran.
static bool has_given_up(const inspection *seen, const final_call *last)
{
    if (last->gave_up || (!last->ended_well && seen->exit_status != 0))
        return true;
    return seen->kernels_run == 0 && seen->built_source &&
           !text_starts(last->call.message, "clGet");
}

// Returns the message of a failed call that is worth a remark and no diagnosis, or NULL.
static const char *add_final_calls(verdict *v, const inspection *seen)
{
    const char *remark = NULL;
    LIST_EACH(const final_call, last, seen->final_calls) {
        if (!has_given_up(seen, last))
            remark = last->call.message;
        else if (last->call.cause)
            add(v, last->call.cause, NULL);
        else
            add(v, &last->call, has_id(v, ID_FAILED_CALL_IGNORED) ? ID_FAILED_CALL_IGNORED : NULL);
    }
    return remark;
}

// What is legal is blamed only if the program reports a failure that nothing else explains.
static void add_remarks(verdict *v, const inspection *seen, result *r)
{
    const bool are_blamed = seen->exit_status != 0 && seen->signal == 0 && v->drafts.count == 0;
    LIST_EACH(const traced_finding, remark, seen->remarks) {
        if (are_blamed)
            add(v, remark, NULL);
        else
            LIST_APPEND(v->pool, r->warnings,
                        ((warning){remark->file, remark->line, remark->column, remark->message}));
    }
}

static bool was_stopped(const inspection *seen)
{
    return seen->signal == SIGINT || seen->signal == SIGTERM || seen->signal == SIGHUP ||
           seen->signal == SIGKILL || seen->signal == SIGPIPE;
}

static void add_ending(verdict *v, const inspection *seen)
{
    if (seen->exit_status == 0 || has_id(v, ID_CRASH) || has_id(v, ID_SIMULATOR_FAILURE))
        return;
    traced_finding ending = {.id = seen->signal && !was_stopped(seen) ? ID_CRASH : ID_EXIT_STATUS};
    ending.message =
        seen->signal ? text_format(v->pool, "The program was ended by signal %d (%s).",
                                   seen->signal, strsignal(seen->signal))
                     : text_format(v->pool, "The program ended with status %d.", seen->exit_status);
    add(v, &ending, NULL);
}

// There are no checks to give an order. An unset value often comes from another mistake, and a leak causes nothing.
static int rank_of(const open_diagnosis *d)
{
    if (d->known_cause || d->told.follows_from)
        return 3;
    const catalogue_entry *entry = catalogue_find(d->told.id);
    return entry && entry->role != ROLE_CAUSE ? 2 : text_equal(d->told.id, ID_UNSET_VALUE);
}

static void put_causes_first(verdict *v)
{
    draft_list ordered = {0};
    for (int rank = 0; rank <= 3; rank++)
        for (size_t i = 0; i < v->drafts.count; i++)
            if (rank_of(&v->drafts.items[i]) == rank)
                LIST_APPEND(v->pool, ordered, v->drafts.items[i]);
    v->drafts = ordered;
}

void fold_lone_verdict(verdict *v)
{
    // Folding takes the first cause that fits, and then changes the ranks.
    put_causes_first(v);
    fold_diagnoses(v->pool, (verdict_list){v, 1});
    put_causes_first(v);
}

// Why finding nothing would prove nothing, or NULL.
static const char *gap_in(const inspection *seen)
{
    if (seen->events_unreadable)
        return "Part of the record of this run cannot be read. Check that the temporary folder has "
               "room, and that the program leaves the file in CLKIT_EVENTS alone.";
    if (seen->kernels_run > 0 && !seen->simulator_watched)
        return "Kernels ran, but the simulator never reported that it was watching. Check that the "
               "command leaves CLKIT_SIMULATE alone, and run clkit doctor.";
    if (seen->simulator_watched && !seen->made_calls)
        return "The program used OpenCL, but the monitor recorded none of its calls. Check that "
               "the command leaves CLKIT_SETTINGS alone, and run clkit doctor.";
    return NULL;
}

static const char *summary(pool *p, const inspection *seen, diagnosis_list found)
{
    size_t causes = 0;
    for (size_t i = 0; i < found.count; i++)
        causes += !found.items[i].follows_from;
    if (causes > 0)
        return text_format(p, "clkit found %zu problem%s.", causes, text_plural(causes));
    if (gap_in(seen))
        return "clkit could not inspect all of this run.";
    if (!seen->made_calls)
        return "clkit had nothing to inspect.";
    if (seen->kernels_run == 0)
        return "clkit found nothing wrong in the OpenCL calls. No kernel ran.";
    return text_format(p, "clkit found nothing wrong in the OpenCL calls and in %zu kernel%s.",
                       seen->kernels_run, text_plural(seen->kernels_run));
}

result *judge_inspection(pool *p, const evidence *e)
{
    const inspection *seen = e->inspection;
    verdict v = {p, e, words_without_lab(p), .result.name = "inspect", .tells_all = true};
    add_findings(&v, seen);
    const char *remark = add_final_calls(&v, seen);
    result *r = pool_alloc(p, sizeof *r);
    add_remarks(&v, seen, r);
    add_ending(&v, seen);
    fold_lone_verdict(&v);

    check_result check = verdict_finish(&v);
    if (gap_in(seen))
        check.reason = gap_in(seen);
    else if (!seen->made_calls)
        check.reason = r->incomplete = "The program made no OpenCL call.";
    else if (remark)
        check.reason = text_format(p, "The program did no more work after this: %s", remark);
    check.status = gap_in(seen) || has_id(&v, ID_SIMULATOR_FAILURE) ? STATUS_ERROR
                   : v.drafts.count > 0                             ? STATUS_FAIL
                   : seen->made_calls                               ? STATUS_PASS
                                                                    : STATUS_SKIP;
    r->lab = "inspect";
    r->title = summary(p, seen, check.diagnoses);
    r->device = e->conditions.device;
    r->exit_status = &seen->exit_status;
    LIST_APPEND(p, r->checks, check);
    LIST_EACH(const traced_finding, advice, seen->advice)
        result_advise(p, r, (warning){advice->file, advice->line, advice->column, advice->message});
    return r;
}
