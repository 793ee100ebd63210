// Keeps the books of device memory for a kernel that the caller runs itself, in native code.
#include <stdlib.h>
#include <string.h>

#include "simulator/run/execute.h"
#include "simulator/run/findings.h"

void sim_native_begin(sim_memory *memory)
{
    free(memory->read.bits);
    free(memory->written.bits);
    memory->read = memory->written = (sim_touches){0};
}

static void touch(sim_touches *touches, const sim_memory *memory, size_t offset, size_t size)
{
    if (!touches->bits)
        *touches =
            (sim_touches){.begin = offset, .bits = pool_must_have(calloc(memory->size / 8 + 1, 1))};
    touches->begin = offset < touches->begin ? offset : touches->begin;
    touches->end = offset + size > touches->end ? offset + size : touches->end;
    for (size_t byte = offset; byte < offset + size; byte++)
        touches->bits[byte / 8] |= (unsigned char)(1U << byte % 8);
}

uint8_t sim_native_read(sim_memory *memory, size_t offset, size_t size)
{
    touch(&memory->read, memory, offset, size);
    for (size_t byte = offset; memory->marks && byte < offset + size; byte++)
        if (memory->marks[byte] != MARK_SET)
            return memory->marks[byte];
    return MARK_SET;
}

void sim_native_write(sim_memory *memory, size_t offset, size_t size, uint8_t unset)
{
    touch(&memory->written, memory, offset, size);
    if (memory->marks || unset != MARK_SET)
        memset(unset_marks_of(memory) + offset, unset, size);
}

uint8_t sim_native_origin(simulator *sim, uint8_t found, const char *kernel, const char *array,
                          const char *deed)
{
    if (found != MARK_NEVER_SET)
        return found;
    for (size_t i = 0; i < sim->origins.count; i++)
        if (text_equal(sim->origins.items[i].kernel, kernel) &&
            text_equal(sim->origins.items[i].array, array))
            return (mark)(FIRST_ORIGIN + i);
    if (FIRST_ORIGIN + sim->origins.count > LAST_ORIGIN)
        return LAST_ORIGIN;
    const origin made = {.kernel = text_keep(sim->pool, kernel),
                         .array = text_keep(sim->pool, array),
                         .text = text_format(sim->pool, "%s, before anything has set it.", deed)};
    LIST_APPEND(sim->pool, sim->origins, made);
    return (mark)(FIRST_ORIGIN + sim->origins.count - 1);
}

void sim_native_used_unset(simulator *sim, uint8_t unset, const char *use)
{
    finding_report_unset(sim, unset, 0, use);
}
