// Writes the events of `clkit inspect`. Long texts go into files that are named by their hash.
#include "journal.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/event.h"
#include "query.h"
#include "settings.h"
#include "simulated/simulated.h"

enum { NAME_BYTES = 20 };

static bool has_begun;
static const char *stuck_at; // the failed call that no real work has followed, or NULL

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

// What a program may still do after it has given up: ask why, and tidy up.
static bool is_winding_down(const char *call)
{
    return strstr(call, "Info") || starts_with(call, "clRelease") || starts_with(call, "clF") ||
           starts_with(call, "clWait") || starts_with(call, "clEnqueueUnmap");
}

void journal_begin_call(void)
{
    if (settings.journal && !has_begun)
        report_note((probe_event){.kind = EVENT_FIRST_CALL}, NULL);
    has_begun = true;
}

void journal_end_call(const char *failure_id)
{
    const char *call = call_site()->call;
    if (!settings.journal)
        return;
    // A question that failed may have been a probe, so a later failure takes its place.
    if (!call_ok() && (!stuck_at || (starts_with(stuck_at, "clGet") && !is_winding_down(call)))) {
        stuck_at = call;
        report_note((probe_event){.kind = EVENT_STUCK, .id = failure_id, .message = call_failure()},
                    call_site());
    } else if (call_ok() && stuck_at && (!is_winding_down(call) || strcmp(call, stuck_at) == 0)) {
        stuck_at = NULL;
        report_note((probe_event){.kind = EVENT_CARRIED_ON, .call = call}, NULL);
    }
}

// Takes over the text. Other processes may be saving the same one, so it is renamed into place.
static void save(char *text, char name[NAME_BYTES])
{
    char path[PATH_MAX], draft[PATH_MAX];
    snprintf(name, NAME_BYTES, "%016" PRIx64, hash_text(text));
    snprintf(path, sizeof path, "%s/%s", settings.journal, name);
    snprintf(draft, sizeof draft, "%s/draft-%d", settings.journal, (int)getpid());
    FILE *file = access(path, F_OK) == 0 ? NULL : fopen(draft, "we");
    if (file) {
        fputs(text, file);
        if (fclose(file) == 0)
            rename(draft, path);
    }
    free(text);
}

// Empty for a program that was linked, or made from a binary.
static char *log_of(cl_program program)
{
    cl_device_id device = NULL;
    size_t size = 0;
    real.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof(cl_device_id), (void *)&device, NULL);
    real.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *text = allocate(size + 1);
    real.clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, text, NULL);
    return text;
}

void journal_build(cl_program program)
{
    char source[NAME_BYTES], log[NAME_BYTES], folder[PATH_MAX];
    if (!settings.journal)
        return;
    save(query_source(program), source);
    report_note((probe_event){.kind = EVENT_SOURCE,
                              .source = source,
                              .folder = getcwd(folder, sizeof folder) ? folder : "."},
                NULL);
    if (call_status() != CL_BUILD_PROGRAM_FAILURE && call_status() != CL_COMPILE_PROGRAM_FAILURE)
        return;
    save(log_of(program), log);
    const char *id = call_failure_id() ? call_failure_id() : ID_KERNEL_COMPILE_ERROR;
    report_note((probe_event){.kind = EVENT_BUILD_FAILED,
                              .id = id,
                              .message = call_failure(),
                              .source = source,
                              .log = log},
                call_site());
}

void journal_launch(const kernel_record *kernel)
{
    const object *program = kernel->base.parent;
    char source[NAME_BYTES];
    if (!settings.journal || !program || kernel->history->last_program == program->serial)
        return;
    kernel->history->last_program = program->serial;
    save(real.is_simulated ? must_have(strdup(simulated_source_of(kernel->base.handle)))
                           : query_source(program->handle),
         source);
    report_note(
        (probe_event){.kind = EVENT_RUNNING, .kernel = kernel->history->name, .source = source},
        NULL);
}

void journal_exit(int status)
{
    if (stuck_at)
        report_note(
            (probe_event){.kind = status == 0 ? EVENT_ENDED_WELL : EVENT_GAVE_UP, .call = stuck_at},
            NULL);
}

void journal_forget(void)
{
    stuck_at = NULL;
}
