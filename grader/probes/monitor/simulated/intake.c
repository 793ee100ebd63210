// Follows what launches take in from the host, and wipes what they store when the settings say so.
// With these two the grader finds out whether an answer comes from the kernels (run/origin.c).
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "probes/monitor/settings.h"
#include "simulated.h"

// Who put each byte of device memory there.

enum { NOT_FROM_HOST, FROM_HOST, RECORDED };

struct host_bytes {
    unsigned char *origins;
    unsigned char *values; // a launch may overwrite what it has read
    bool has_new_values;
};

static unsigned char *origins_to_change(memory *root)
{
    if (!root->host_bytes) {
        root->host_bytes = allocate(sizeof *root->host_bytes);
        root->host_bytes->origins = allocate(root->size + 1);
    }
    root->host_bytes->has_new_values = true;
    return root->host_bytes->origins;
}

void intake_host_wrote(memory *root, size_t offset, size_t size)
{
    if (settings.follows_intake)
        memset(origins_to_change(root) + offset, FROM_HOST, size);
}

void intake_host_copied(memory *to, size_t to_offset, const memory *from, size_t from_offset,
                        size_t size)
{
    if (from->host_bytes)
        memmove(origins_to_change(to) + to_offset, from->host_bytes->origins + from_offset, size);
    else if (to->host_bytes)
        memset(to->host_bytes->origins + to_offset, NOT_FROM_HOST, size);
}

void intake_forget(memory *root)
{
    if (!root->host_bytes)
        return;
    free(root->host_bytes->origins);
    free(root->host_bytes->values);
    free(root->host_bytes);
    root->host_bytes = NULL;
}

// The record. One that lacks a part would accuse the program, so it is then removed.

static size_t recorded_bytes, taken_bytes;
static bool is_abandoned;

static void record(const unsigned char *words, size_t size)
{
    const char *events = getenv("CLKIT_EVENTS");
    char path[PATH_MAX];
    if (is_abandoned || !events ||
        snprintf(path, sizeof path, "%s" INTAKE_SUFFIX, events) >= (int)sizeof path)
        return;
    recorded_bytes += size;
    const int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
    is_abandoned =
        file < 0 || recorded_bytes > MOST_INTAKE_BYTES || write(file, words, size) != (ssize_t)size;
    if (file >= 0)
        close(file);
    if (is_abandoned)
        unlink(path);
}

// Launches.

static bool is_touched(const sim_touches *touches, size_t byte)
{
    return touches->bits[byte / 8] >> byte % 8 & 1;
}

// Records the host's bytes that were read for the first time, and counts all that were read.
static size_t take_memory(const memory *root)
{
    const sim_touches *read = &root->simulated.read;
    const struct host_bytes *host = root->host_bytes;
    if (!host || !read->bits)
        return 0;
    unsigned char *words = allocate(read->end - read->begin + 2 * (size_t)INTAKE_WORD);
    size_t taken = 0, kept = 0;
    for (size_t word = read->begin - read->begin % INTAKE_WORD; word < read->end;
         word += INTAKE_WORD) {
        bool is_new = false;
        for (size_t byte = word; byte < smaller(word + INTAKE_WORD, read->end); byte++) {
            if (host->origins[byte] == NOT_FROM_HOST || !is_touched(read, byte))
                continue;
            taken++;
            if (host->origins[byte] == RECORDED)
                continue;
            host->origins[byte] = RECORDED;
            words[kept + byte - word] = host->values[byte];
            is_new = true;
        }
        kept += is_new ? INTAKE_WORD : 0;
    }
    if (kept > 0)
        record(words, kept);
    free(words);
    return taken;
}

static size_t take_scalars(const sim_launch *launch)
{
    unsigned char *words = NULL;
    size_t taken = 0, kept = 0;
    for (size_t i = 0; i < launch->kernel->parameters.count; i++) {
        if (!launch->arguments[i].value)
            continue;
        const size_t size = launch->kernel->parameters.items[i].size;
        const size_t room = (size + INTAKE_WORD - 1) / INTAKE_WORD * INTAKE_WORD;
        words = resize_array(words, kept, kept + room, 1);
        memcpy(words + kept, launch->arguments[i].value, size);
        kept += room;
        taken += size;
    }
    record(words ? words : (const unsigned char *)"", kept);
    free(words);
    return taken;
}

static void note_stores(memory *root, bool wipes)
{
    const sim_touches *written = &root->simulated.written;
    if (!written->bits || (!wipes && !root->host_bytes))
        return;
    for (size_t byte = written->begin; byte < written->end; byte++) {
        if (!is_touched(written, byte))
            continue;
        if (root->host_bytes)
            root->host_bytes->origins[byte] = NOT_FROM_HOST;
        if (wipes)
            root->simulated.data[byte] = 0;
    }
}

static bool must_wipe(const char *name, size_t taken)
{
    const store_wipe *wipe = &settings.wipe;
    if (!wipe->is_on || wipe->kernel)
        return wipe->is_on && strcmp(wipe->kernel, name) == 0;
    if (taken_bytes + taken >= wipe->allowance)
        return true;
    taken_bytes += taken;
    return false;
}

// The memory of an argument, or NULL.
static memory *root_of(const sim_launch *launch, const argument *given, size_t index)
{
    return launch->arguments[index].memory ? ((memory *)argument_object(&given[index]))->root
                                           : NULL;
}

void intake_begin_launch(const sim_launch *launch, const argument *given)
{
    for (size_t i = 0; i < launch->kernel->parameters.count; i++) {
        const memory *root = root_of(launch, given, i);
        struct host_bytes *host = root ? root->host_bytes : NULL;
        if (!host || !host->has_new_values)
            continue;
        free(host->values);
        host->values = duplicate(root->simulated.data, root->size);
        host->has_new_values = false;
    }
}

void intake_end_launch(const sim_launch *launch, const argument *given)
{
    if (!settings.follows_intake)
        return;
    const size_t count = launch->kernel->parameters.count;
    size_t taken = take_scalars(launch);
    for (size_t i = 0; i < count; i++)
        if (root_of(launch, given, i))
            taken += take_memory(root_of(launch, given, i));
    const bool wipes = must_wipe(launch->kernel->name, taken);
    for (size_t i = 0; i < count; i++)
        if (root_of(launch, given, i))
            note_stores(root_of(launch, given, i), wipes);
}
