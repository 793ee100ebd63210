#include "run/timing.h"

#include "base/file.h"
#include "run/headers.h"

// CPU time adds up over all the threads of a CPU device, so here the clock is the real limit.
enum { WALL_SECONDS = 60, CPU_SECONDS = 64 * WALL_SECONDS };

// Rusticl 22.3 has no clock, and says that every command took 1 ns.
enum { FEWEST_NANOSECONDS = 10 };

static const char case_folder[] = "case";

// "timed NANOSECONDS BYTES cpu|other", after whatever the kernel printed.
static bool read_figures(pool *p, const char *output, timed_run *t, fault *f)
{
    text_list lines = text_split(p, output, "\n");
    const char *last = lines.count > 0 ? text_after(lines.items[lines.count - 1], "timed ") : NULL;
    text_list words = text_split(p, last ? last : "", " ");
    if (words.count != 3 || !text_to_number(words.items[0], &t->nanoseconds) ||
        !text_to_number(words.items[1], &t->bytes) || t->nanoseconds < FEWEST_NANOSECONDS)
        return fault_machine(f, "the device gave no time");
    t->on_cpu = text_equal(words.items[2], "cpu");
    return true;
}

static bool run_driver(pool *p, const case_set *k, const char *folder, timed_run *t, fault *f)
{
    const machine *w = k->machine;
    // PoCL's device has another name when it may use its threads.
    command c = {.argv = words_of(p, machine_tool(p, w, "driver"), "time", t->run.data->suite->name,
                                  case_folder, w->is_pocl ? w->platform : w->device, NULL),
                 .folder = folder,
                 .backend = ON_DEVICE,
                 .at_full_speed = true,
                 .cpu_seconds = CPU_SECONDS,
                 .wall_seconds = WALL_SECONDS,
                 .memory_mb = k->lab->memory_mb};
    const char *output = machine_must_run(p, w, &c, "the launch", f);
    if (!output)
        return false;
    t->run.ending = RUN_EXITED;
    run_read(p, folder, case_folder, &t->run);
    return read_figures(p, output, t, f);
}

bool timing_run(pool *p, const case_set *k, const lab_suite *suite, const char *kernel_source,
                timed_run *t, fault *f)
{
    *t = (timed_run){.run.data = case_set_make_timed_case(p, k, suite, f)};
    const char *folder = t->run.data ? machine_new_folder(p, k->machine, f) : NULL;
    if (!folder)
        return false;
    bool ok = case_data_write_inputs(t->run.data, path_join(p, folder, case_folder), "", f) &&
              file_write(path_join(p, folder, LAB_KERNEL_FILE), bytes_of(kernel_source), f) &&
              headers_write(p, k, LAB_KERNEL_FILE, folder, f) && run_driver(p, k, folder, t, f);
    folder_remove(folder);
    return ok;
}
