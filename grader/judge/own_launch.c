// The one check of `clkit run`. There is no answer to compare with, so it has only what the compiler
// and the simulator found.
#include <string.h>

#include "base/encoding.h"
#include "course/catalogue.h"
#include "judge/verdict.h"

#define SIZES_ADVICE                                                                               \
    "A buffer has one element for each work-item unless you give it a size, as in NAME=range:100."

static lab_diagnosis with_more_advice(pool *p, const char *id, const char *more)
{
    return (lab_diagnosis){.id = id,
                           .advice = text_format(p, "%s %s", catalogue_find(id)->advice, more)};
}

static const lab *own_words(pool *p)
{
    const lab_diagnosis words[] = {
        with_more_advice(p, ID_OUT_OF_RANGE_READ, SIZES_ADVICE),
        with_more_advice(p, ID_OUT_OF_RANGE_WRITE, SIZES_ADVICE),
        with_more_advice(p, ID_IMAGE_MISUSE,
                         "An image has floats unless you name a type, as in NAME=range:8x8:uint."),
        with_more_advice(p, ID_KERNEL_HANG, "If the loop is only long, give it less to do."),
        {.id = ID_LAUNCH_REFUSED,
         .why = "A device refuses a launch that needs more memory than it has.",
         .advice =
             "Use smaller arrays or smaller groups, or choose another device with --profile."},
        *lab_find_diagnosis(words_without_lab(p), ID_SIMULATOR_FAILURE)};
    lab *l = pool_alloc(p, sizeof *l);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        LIST_APPEND(p, l->diagnoses, words[i]);
    return l;
}

static void add(verdict *v, const char *kernel, diagnosis d)
{
    verdict_add(
        v, (open_diagnosis){.told = d, .about = {kernel ? ABOUT_KERNEL : ABOUT_A_FILE, kernel}});
    v->result.status = STATUS_FAIL;
}

static void judge_build(verdict *v, result *r)
{
    const build *b = &v->evidence->kernel;
    LIST_EACH(const build_warning, w, b->warnings)
        result_advise(v->pool, r,
                      (warning){.file = LAB_KERNEL_FILE,
                                .line = w->line,
                                .column = w->column,
                                .message = w->message});
    if (!b->refused) {
        verdict_fail_for_doubles(v);
        return;
    }
    add(v, NULL,
        (diagnosis){.id = ID_KERNEL_COMPILE_ERROR,
                    .message = text_format(v->pool, LAB_KERNEL_FILE " does not compile%s%s.",
                                           b->problem ? ": " : "", b->problem ? b->problem : ""),
                    .file = LAB_KERNEL_FILE,
                    .line = b->line,
                    .column = b->column,
                    .log = b->log});
}

// Why the launch did not come to its end through no fault that was found, or NULL.
static const char *gap_in(const evidence *e, const case_run *run)
{
    if (run->over_budget)
        return "The launch is more work than the simulator will do at once. Use a smaller grid or "
               "smaller arguments.";
    if (run->ending == RUN_OUTPUT_LIMIT)
        return "The kernel printed more than the limit of 64 MiB.";
    if (gap_in_runs(e->runs))
        return gap_in_runs(e->runs);
    return simulator_gave_up(e, run) ? "The simulator could not run this kernel." : NULL;
}

static void judge_run(verdict *v, const case_run *run, result *r)
{
    LIST_EACH(const finding, found, run->findings)
        add(v, run->data->suite->name, diagnosis_of_finding(found));
    LIST_EACH(const finding, remark, run->remarks)
        result_advise(v->pool, r,
                      (warning){.file = LAB_KERNEL_FILE,
                                .line = remark->place.line,
                                .column = remark->place.column,
                                .message = remark->message});
    v->result.reason = gap_in(v->evidence, run);
    if (v->result.reason)
        v->result.status = STATUS_ERROR;
}

static const char *summary(pool *p, const check_result *check)
{
    size_t causes = 0;
    LIST_EACH(const diagnosis, d, check->diagnoses)
        causes += !d->follows_from;
    if (causes > 0)
        return text_format(p, "clkit found %zu problem%s.", causes, text_plural(causes));
    return check->status == STATUS_PASS ? "clkit found nothing wrong in this launch."
                                        : "clkit could not finish this launch.";
}

// A header's name may end like kernel.cl, so only a whole word is replaced.
static const char *renamed(pool *p, const char *text, const char *file)
{
    if (!text)
        return NULL;
    memory_file mended;
    FILE *out = memory_file_open(&mended);
    for (const char *at = text; *at;) {
        if (text_starts(at, LAB_KERNEL_FILE) && (at == text || strchr(" \n", at[-1]))) {
            fputs(file, out);
            at += strlen(LAB_KERNEL_FILE);
        } else {
            fputc(*at++, out);
        }
    }
    return memory_file_close(p, &mended).data;
}

// The compilers knew the file as kernel.cl, and its headers by their paths from its folder.
static const char *users_path(pool *p, const char *name, const char *file)
{
    if (!name || text_equal(name, LAB_KERNEL_FILE))
        return name ? file : NULL;
    return text_format(p, "%.*s%s", (int)(path_base(file) - file), file, name);
}

static void name_files(pool *p, const evidence *e, const char *file, result *r)
{
    header_lines_in_result(p, e, r);
    LIST_EACH(diagnosis, d, r->checks.items[0].diagnoses) {
        d->file = users_path(p, d->file, file);
        d->message = renamed(p, d->message, file);
        d->log = renamed(p, d->log, file);
    }
    LIST_EACH(warning, w, r->warnings)
        w->file = users_path(p, w->file, file);
}

result *judge_own_launch(pool *p, const evidence *e, const char *file)
{
    verdict v = {p, e, own_words(p), .result.name = "run", .tells_all = true};
    result *r = pool_alloc(p, sizeof *r);
    judge_build(&v, r);
    LIST_EACH(const case_run, run, e->runs)
        judge_run(&v, run, r);
    fold_lone_verdict(&v);
    const check_result check = verdict_finish(&v);
    r->lab = "run";
    r->title = summary(p, &check);
    r->device = e->conditions.device;
    LIST_APPEND(p, r->checks, check);
    if (file)
        name_files(p, e, encoding_one_line(p, file, 4 * KIB), r);
    return r;
}
