// A handout has no solution to count, so lab.ini states what the solution and the fastest
// alternative count. This file proves those numbers, and renews them.
#include <inttypes.h>
#include <string.h>

#include "audit/audit.h"
#include "course/fields.h"
#include "run/plans.h"

// Counts that depend on the inputs vary a little with the seed.
enum { TOLERANCE_PERCENT = 3 };

static bool is_well_below(uint64_t count, uint64_t stated)
{
    return 100 * count < (100 - TOLERANCE_PERCENT) * stated;
}

static bool is_near(uint64_t count, uint64_t stated)
{
    return !is_well_below(count, stated) && 100 * count <= (100 + TOLERANCE_PERCENT) * stated;
}

static const char *key_of(const variant *v)
{
    if (v->kind == VARIANT_SOLUTION)
        return "solution";
    return text_equal(v->name, FASTEST_VARIANT) ? "best" : NULL;
}

static uint64_t stated_for(const variant *v, const lab_check *check)
{
    return !key_of(v) ? 0 : v->kind == VARIANT_SOLUTION ? check->solution : check->best;
}

// ---- Proving ----

const char *known_counts_complaint(pool *p, const lab *l, const variant *v, const result *r)
{
    for (size_t i = 0; i < r->checks.count; i++) {
        const lab_check *check = &l->checks.items[i];
        const check_count *count = &r->checks.items[i].count;
        const uint64_t stated = stated_for(v, check);
        if (!count->measure)
            continue;
        if (stated > 0 && !is_near(count->value, stated))
            return text_format(p,
                               "[check %s] should say %s = %" PRIu64 ", not %" PRIu64
                               "; --write-counts would mend it",
                               check->name, key_of(v), count->value, stated);
        if (stated > 0 && v->kind == VARIANT_ALTERNATIVE &&
            is_well_below(check->solution, count->value))
            return text_format(p, "the solution beats it in [check %s]", check->name);
        if (v->kind == VARIANT_ALTERNATIVE && is_well_below(count->value, check->best))
            return text_format(p,
                               "its %s of %" PRIu64 " beats best = %" PRIu64
                               " in [check %s]; make it " FASTEST_VARIANT ".patch",
                               count->measure, count->value, check->best, check->name);
    }
    return NULL;
}

bool known_counts_have_variants(const lab *l, variant_list all, fault *f)
{
    LIST_EACH(const variant, v, all)
        if (text_equal(v->name, FASTEST_VARIANT))
            return true;
    LIST_EACH(const lab_check, check, l->checks)
        if (check->best > 0)
            return ini_fault(f, l->manifest, check->line,
                             "this check has 'best', but the solution has no " FASTEST_VARIANT
                             ".patch to prove it");
    return true;
}

// ---- Renewing ----

typedef struct {
    pool *pool;
    const machine *machine;
    const lab *lab;
    uint64_t seed;
    ini_file ini;
    text_list lines; // of lab.ini, as it will be written
    fault *fault;
} renewal;

static unsigned line_of_key(const renewal *job, const lab_check *check, const char *key)
{
    LIST_EACH(const ini_section, section, job->ini.sections)
        if (section->line == check->line)
            return fields_line(&(fields){.section = section}, key);
    return check->line;
}

// The value may stand on a line below its key.
static void replace_number(renewal *job, unsigned key_line, uint64_t number)
{
    for (size_t i = key_line - 1; i < job->lines.count; i++) {
        const char *line = job->lines.items[i];
        const size_t start = strcspn(line, DIGITS ";#");
        const size_t digits = strspn(line + start, DIGITS);
        if (digits == 0)
            continue;
        job->lines.items[i] = text_format(job->pool, "%.*s%" PRIu64 "%s", (int)start, line, number,
                                          line + start + digits);
        return;
    }
}

// 0 unless the kernel is right and safe on the check's case.
static uint64_t count_in(const evidence *e, const lab_check *check)
{
    LIST_EACH(const case_run, r, e->runs)
        if (r->data->spec == check->counted && run_is_right(r) && !run_has_unsafe_kernel(r))
            return run_measurement(r, check->measure);
    return 0;
}

static bool renew_variant(renewal *job, const variant *v)
{
    pool *p = job->pool;
    const evidence *e = NULL;
    submission files = {0};
    LIST_EACH(const lab_check, check, job->lab->checks) {
        if (stated_for(v, check) == 0)
            continue;
        if (!e && variants_files(p, job->machine, job->lab, v, &files, job->fault))
            e = gather_counts(p, job->machine, job->lab, job->seed, NULL, &files, job->fault);
        if (!e)
            return false;
        const uint64_t count = count_in(e, check);
        if (count == 0)
            return fault_input(job->fault,
                               "%s of %s is wrong on the case '%s', or has no %s; see "
                               "clkit audit %s --only %s",
                               v->name, job->lab->name, check->counted->name, check->measure,
                               lab_number(p, job->lab), v->name);
        replace_number(job, line_of_key(job, check, key_of(v)), count);
        printf("%s: [check %s] %s = %" PRIu64 "\n", job->lab->name, check->name, key_of(v), count);
    }
    return true;
}

bool known_counts_write(pool *p, const machine *m, const lab *l, uint64_t seed, fault *f)
{
    renewal job = {.pool = p, .machine = m, .lab = l, .seed = seed, .fault = f};
    variant_list all = {0};
    const char *old = file_read_text(p, l->manifest, MIB, f);
    if (!old || !ini_file_parse(p, l->manifest, old, &job.ini, f) ||
        !variants_list(p, m->course, l, &all, f))
        return false;
    job.lines = text_lines(p, old);
    const char *before = text_join(p, job.lines, "\n");
    LIST_EACH(const variant, v, all)
        if (!renew_variant(&job, v))
            return false;

    const char *after = text_join(p, job.lines, "\n");
    if (text_equal(before, after))
        return true;
    // A threshold that is a plain number may now lie on the wrong side of a multiple.
    ini_file renewed = {0};
    return ini_file_parse(p, l->manifest, after, &renewed, f) &&
           lab_from_ini(p, l->folder, &renewed, f) &&
           file_store(l->manifest,
                      bytes_of(text_ends(after, "\n") ? after : text_format(p, "%s\n", after)), f);
}
