// Reads the events that docs/probes.md lists under `clkit inspect`, and hands the rest on.
#include "run/inspect_journal.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "base/event.h"
#include "base/file.h"
#include "run/events.h"

typedef struct {
    pool *pool;
    journal *journal;
    json_t *running; // from a kernel's name to the file of its latest source
} reader;

static const char *text_of(const reader *in, const json_t *event, const char *key)
{
    const char *text = events_bytes(in->pool, event, key);
    return text ? text : "";
}

static const char *saved_text(const reader *in, const char *name)
{
    fault absent = {0};
    bytes text = bytes_of("");
    file_read_beneath(in->pool, in->journal->folder, name, 64 * MIB, &text, &absent);
    return text.data;
}

static void add_once(pool *p, text_list *list, const char *text)
{
    if (!text_list_has(*list, text))
        text_list_add(p, list, text);
}

// Several events have the fields of a finding.
static bool read_as_finding(const reader *in, const json_t *event, finding *found)
{
    if (events_read_finding(in->pool, event, found))
        return true;
    *found = (finding){0};
    in->journal->events_unreadable = true;
    return false;
}

static void read_finding(const reader *in, const json_t *event)
{
    sighting seen = {0};
    if (!read_as_finding(in, event, &seen.finding))
        return;
    if (seen.finding.kernel)
        seen.source = saved_text(in, text_of(in, in->running, seen.finding.kernel));
    LIST_APPEND(in->pool, in->journal->findings, seen);
}

static void read_failed_build(const reader *in, const json_t *event)
{
    sighting seen = {.source = saved_text(in, text_of(in, event, "source")),
                     .log = saved_text(in, text_of(in, event, "log"))};
    if (read_as_finding(in, event, &seen.finding))
        LIST_APPEND(in->pool, in->journal->failed_builds, seen);
}

static void read_failed_call(const reader *in, const json_t *event)
{
    finding call;
    if (read_as_finding(in, event, &call))
        LIST_APPEND(in->pool, in->journal->failed_calls, call);
}

static last_failure *failure_of_process(const reader *in, const json_t *event)
{
    journal *j = in->journal;
    last_failure fresh = {.process = json_integer_value(json_object_get(event, "process"))};
    for (size_t i = 0; i < j->last_failures.count; i++)
        if (j->last_failures.items[i].process == fresh.process)
            return &j->last_failures.items[i];
    LIST_APPEND(in->pool, j->last_failures, fresh);
    return &j->last_failures.items[j->last_failures.count - 1];
}

static void read_event(const reader *in, const json_t *event)
{
    journal *j = in->journal;
    const char *kind = text_of(in, event, "event");
    if (text_equal(kind, "first-call")) {
        j->made_calls = true;
    } else if (text_equal(kind, "watching")) {
        j->simulator_watched = true;
    } else if (text_equal(kind, "finding")) {
        read_finding(in, event);
    } else if (text_equal(kind, "call-failed")) {
        read_failed_call(in, event);
    } else if (text_equal(kind, "build-failed")) {
        read_failed_build(in, event);
    } else if (text_equal(kind, "source")) {
        add_once(in->pool, &j->sources, text_of(in, event, "source"));
        add_once(in->pool, &j->folders, text_of(in, event, "folder"));
    } else if (text_equal(kind, "running")) {
        add_once(in->pool, &j->kernels, text_of(in, event, "kernel"));
        json_object_set_nocheck(in->running, text_of(in, event, "kernel"),
                                json_object_get(event, "source"));
    } else if (text_equal(kind, "stuck")) {
        read_as_finding(in, event, &failure_of_process(in, event)->call);
    } else if (text_equal(kind, "carried-on")) {
        failure_of_process(in, event)->call.id = NULL;
    } else if (text_equal(kind, "ended-well")) {
        failure_of_process(in, event)->ended_well = true;
    } else if (text_equal(kind, "gave-up")) {
        failure_of_process(in, event)->gave_up = true;
    }
}

static bool read_events(const reader *in, fault *f)
{
    FILE *file = fopen(path_join(in->pool, in->journal->folder, JOURNAL_EVENTS), "re");
    if (!file)
        return errno == ENOENT || fault_machine(f, "cannot read the events: %s", strerror(errno));
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length = 0; (length = getline(&line, &capacity, file)) > 0;) {
        json_t *event = json_loadb(line, (size_t)length, 0, NULL);
        // A program that is stopped can leave half a line, and how it ended is reported.
        bool was_cut_off = line[length - 1] != '\n' && in->journal->exit_status != 0;
        if (json_is_string(json_object_get(event, "event")))
            read_event(in, event);
        else if (!was_cut_off)
            in->journal->events_unreadable = true;
        json_decref(event);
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
    reader in = {p, j, json_object()};
    bool ok = read_events(&in, f) && read_sanitizer_reports(&in, f);
    for (size_t i = 0; i < j->sources.count; i++)
        j->sources.items[i] = saved_text(&in, j->sources.items[i]);
    json_decref(in.running);
    return ok ? j : NULL;
}
