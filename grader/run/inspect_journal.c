// Gathers the events and the sanitizers' reports of `clkit inspect`.
#include "run/inspect_journal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "base/event.h"
#include "base/file.h"
#include "run/events.h"
#include "run/steps.h"

// The latest source that a kernel has run from.
typedef struct {
    const char *kernel, *source;
} kernel_source;

typedef struct {
    pool *pool;
    journal *journal;
    LIST_OF(kernel_source) running;
} reader;

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static const char *saved_text(const reader *in, const char *name)
{
    fault absent = {0};
    bytes text = bytes_of("");
    file_read_beneath(in->pool, in->journal->folder, or_empty(name), 64 * MIB, &text, &absent);
    return text.data;
}

static void add_once(pool *p, text_list *list, const char *text)
{
    if (!text_list_has(*list, or_empty(text)))
        text_list_add(p, list, or_empty(text));
}

static kernel_source *source_of(reader *in, const char *kernel)
{
    kernel_source fresh = {.kernel = or_empty(kernel)};
    for (size_t i = 0; i < in->running.count; i++)
        if (text_equal(in->running.items[i].kernel, fresh.kernel))
            return &in->running.items[i];
    LIST_APPEND(in->pool, in->running, fresh);
    return &in->running.items[in->running.count - 1];
}

static void add_finding(reader *in, const probe_event *e)
{
    sighting seen = {.finding = event_as_finding(in->pool, e)};
    if (seen.finding.kernel)
        seen.source = saved_text(in, source_of(in, seen.finding.kernel)->source);
    LIST_APPEND(in->pool, in->journal->findings, seen);
}

static void add_failed_build(const reader *in, const probe_event *e)
{
    sighting seen = {event_as_finding(in->pool, e), saved_text(in, e->source),
                     saved_text(in, e->log)};
    LIST_APPEND(in->pool, in->journal->failed_builds, seen);
}

static last_failure *failure_of_process(const reader *in, const probe_event *e)
{
    journal *j = in->journal;
    last_failure fresh = {.process = e->process};
    for (size_t i = 0; i < j->last_failures.count; i++)
        if (j->last_failures.items[i].process == fresh.process)
            return &j->last_failures.items[i];
    LIST_APPEND(in->pool, j->last_failures, fresh);
    return &j->last_failures.items[j->last_failures.count - 1];
}

static void add_event(reader *in, const probe_event *e)
{
    journal *j = in->journal;
    if (e->kind == EVENT_FIRST_CALL) {
        j->made_calls = true;
    } else if (e->kind == EVENT_WATCHING) {
        j->simulator_watched = true;
    } else if (e->kind == EVENT_FINDING) {
        add_finding(in, e);
    } else if (e->kind == EVENT_CALL_FAILED) {
        LIST_APPEND(in->pool, j->failed_calls, event_as_finding(in->pool, e));
    } else if (e->kind == EVENT_BUILD_FAILED) {
        add_failed_build(in, e);
    } else if (e->kind == EVENT_SOURCE) {
        add_once(in->pool, &j->sources, e->source);
        add_once(in->pool, &j->folders, e->folder);
    } else if (e->kind == EVENT_RUNNING) {
        add_once(in->pool, &j->kernels, e->kernel);
        source_of(in, e->kernel)->source = e->source;
    } else if (e->kind == EVENT_STUCK) {
        failure_of_process(in, e)->call = event_as_finding(in->pool, e);
    } else if (e->kind == EVENT_CARRIED_ON) {
        failure_of_process(in, e)->call.id = NULL;
    } else if (e->kind == EVENT_ENDED_WELL) {
        failure_of_process(in, e)->ended_well = true;
    } else if (e->kind == EVENT_GAVE_UP) {
        failure_of_process(in, e)->gave_up = true;
    }
}

static bool read_events(reader *in, fault *f)
{
    FILE *file = fopen(path_join(in->pool, in->journal->folder, JOURNAL_EVENTS), "re");
    if (!file)
        return errno == ENOENT || fault_machine(f, "cannot read the events: %s", strerror(errno));
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length = 0; (length = getline(&line, &capacity, file)) > 0;) {
        probe_event e;
        // A program that is stopped can leave half a line, and how it ended is reported.
        bool was_cut_off = line[length - 1] != '\n' && in->journal->exit_status != 0;
        if (event_read(in->pool, line, (size_t)length, &e))
            add_event(in, &e);
        else if (!was_cut_off)
            in->journal->events_unreadable = true;
    }
    in->journal->events_unreadable |= ferror(file) != 0;
    free(line);
    fclose(file);
    return true;
}

static bool has_finding(const journal *j, const char *id)
{
    for (size_t i = 0; i < j->findings.count; i++)
        if (text_equal(j->findings.items[i].finding.id, id))
            return true;
    return false;
}

static bool read_sanitizer_reports(const reader *in, fault *f)
{
    text_list names = {0};
    bool ok = folder_list(in->pool, in->journal->folder, &names, f);
    for (size_t i = 0; i < names.count; i++) {
        run r = {0};
        if (text_starts(names.items[i], JOURNAL_SANITIZER))
            run_read_sanitizer_report(in->pool, saved_text(in, names.items[i]), &r);
        if (r.findings.count == 0)
            continue;
        sighting seen = {.finding = r.findings.items[0]};
        // The monitor has said more about this one: which transfer it was.
        if (!text_equal(seen.finding.id, ID_READ_NOT_WAITED) ||
            !has_finding(in->journal, seen.finding.id))
            LIST_APPEND(in->pool, in->journal->findings, seen);
    }
    return ok;
}

journal *journal_read(pool *p, const char *folder, int wait_status, fault *f)
{
    journal *j = pool_alloc(p, sizeof *j);
    j->folder = folder;
    j->signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
    j->exit_status = j->signal ? 128 + j->signal : WEXITSTATUS(wait_status);
    reader in = {.pool = p, .journal = j};
    bool ok = read_events(&in, f) && read_sanitizer_reports(&in, f);
    for (size_t i = 0; i < j->sources.count; i++)
        j->sources.items[i] = saved_text(&in, j->sources.items[i]);
    return ok ? j : NULL;
}
