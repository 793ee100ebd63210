// The source lines of a kernel's code, numbered densely from the lowest.
#ifndef SIMULATOR_COST_LINES_H
#define SIMULATOR_COST_LINES_H

#include "simulator/code.h"

typedef struct {
    const code *code;
    LIST_OF(uint32_t) numbers; // in the source
    size_t *of_instruction;
} line_table;

line_table lines_list(pool *p, const code *kernel);
size_t lines_find(const line_table *lines, uint32_t number); // of an instruction or a charge

static inline size_t lines_of(const line_table *lines, const instruction *in)
{
    return lines->of_instruction[in - lines->code->instructions.items];
}

#endif
