#include "cli/saved_cases.h"

#include "base/file.h"
#include "report/report.h"

static const char *kind_of(const case_data *data)
{
    return data->suite->is_kernel ? "kernel" : "task";
}

static bool is_named(pool *p, const result *r, const case_data *data)
{
    const char *subject = text_format(p, "%s %s", kind_of(data), data->suite->name);
    for (size_t n = 0; n < r->checks.count; n++) {
        const diagnosis_list *list = &r->checks.items[n].diagnoses;
        for (size_t i = 0; i < list->count; i++)
            if (text_equal(list->items[i].subject, subject) &&
                text_equal(list->items[i].case_name, data->spec->name))
                return true;
    }
    return false;
}

static bool gave_output(const run *r)
{
    for (size_t i = 0; r->outputs && i < r->data->answers.count; i++)
        if (!r->outputs[i].problem)
            return true;
    return false;
}

// The device's run where it counts, and otherwise the simulator's.
static const run *run_to_save(const evidence *e, const case_data *data)
{
    const run *chosen = NULL;
    for (size_t i = 0; i < e->runs.count; i++) {
        const run *r = &e->runs.items[i];
        if (r->data == data && !r->knocked_out && !r->void_result && gave_output(r) &&
            (!chosen || !r->simulated))
            chosen = r;
    }
    return chosen;
}

static bool write_outputs(pool *p, const run *r, const char *folder, fault *f)
{
    if (!folder_make(path_join(p, folder, "out"), f))
        return false;
    for (size_t i = 0; i < r->data->answers.count; i++) {
        const char *path = text_format(p, "%s/out/%s.npy", folder, r->data->answers.items[i].name);
        const run_output *output = &r->outputs[i];
        const char *problem = output->problem ? NULL : ocl_array_save(&output->values, path);
        if (problem)
            return fault_machine(f, "cannot write %s: %s", path, problem);
    }
    return true;
}

// A case is never saved over another, which may have had other inputs or gained a student's notes.
static const char *unused_folder(pool *p, const char *parent, const case_data *data)
{
    const char *name =
        text_format(p, "%s/%s-%s-%s", parent, kind_of(data), data->suite->name, data->spec->name);
    const char *folder = name;
    for (unsigned number = 2; path_exists(folder); number++)
        folder = text_format(p, "%s.%u", name, number);
    return folder;
}

// A variable for make's command line. Make would expand a lone $.
static const char *setting(pool *p, const char *name, const char *value)
{
    const char *escaped = "";
    for (const char *at = value; at && *at; at++)
        escaped = text_format(p, "%s%s%c", escaped, *at == '$' ? "$" : "", *at);
    return value ? text_format(p, " %s=%s", name, text_shell_word(p, escaped)) : "";
}

static void print_commands(FILE *out, pool *p, const lab *l, const case_data *data,
                           const engine_options *options, const char *folder)
{
    const char *make = text_equal(path_real(p, "."), path_real(p, l->folder))
                           ? "make"
                           : text_format(p, "make -s -C %s", text_shell_word(p, l->folder));
    const char *settings = text_format(
        p, "%s%s%s%s", setting(p, data->suite->is_kernel ? "KERNEL" : "TASK", data->suite->name),
        setting(p, "CASE", path_real(p, folder)),
        setting(p, "SOURCE", options->from ? path_real(p, options->from) : NULL),
        setting(p, "DEVICE", options->device));
    fprintf(out, "  Run:   %s run%s\n  Debug: %s debug%s\n", make, settings, make, settings);
}

static bool save_case(FILE *out, pool *p, const evidence *e, const case_data *data,
                      const engine_options *options, const char *parent, fault *f)
{
    const char *folder = unused_folder(p, parent, data);
    const run *r = run_to_save(e, data);
    if (!case_data_write_inputs(data, folder, "", f) || !case_data_write_answers(data, folder, f) ||
        (r && !write_outputs(p, r, folder, f)))
        return false;
    fprintf(out, "\nSaved %s\n", folder);
    if (r)
        fprintf(out, "  Its out/ holds what your code gave %s.\n",
                r->simulated ? "in the simulator" : "on the device");
    else
        fputs("  It has no out/, since your code gave no output.\n", out);
    print_commands(out, p, e->case_set->lab, data, options, folder);
    return true;
}

bool saved_cases_write(FILE *out, pool *p, const evidence *e, const result *r,
                       const engine_options *options, const char *folder, fault *f)
{
    size_t saved = 0;
    for (size_t i = 0; i < e->case_set->cases.count; i++) {
        const case_data *data = &e->case_set->cases.items[i];
        if (!r->only_case && !is_named(p, r, data))
            continue;
        if (!save_case(out, p, e, data, options, folder, f))
            return false;
        saved++;
    }
    fputc('\n', out);
    report_paragraph(out, 0, "",
                     saved > 0 ? "By hand, a case runs on a real device with its own limits, and "
                                 "nothing watches for races or accesses out of range."
                               : "No case is saved, since the feedback names none. Choose one "
                                 "with --case.");
    return true;
}
