#include "simulator/cost/lines.h"

#include <stdlib.h>

static int compare_lines(const void *a, const void *b)
{
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

size_t lines_find(const line_table *lines, uint32_t number)
{
    const uint32_t *found =
        bsearch(&number, lines->numbers.items, lines->numbers.count, sizeof number, compare_lines);
    return (size_t)(found - lines->numbers.items);
}

line_table lines_list(pool *p, const code *kernel)
{
    line_table lines = {.code = kernel};
    for (size_t i = 0; i < kernel->instructions.count; i++)
        LIST_APPEND(p, lines.numbers, kernel->instructions.items[i].line);
    for (size_t i = 0; i < kernel->blocks.count; i++)
        for (size_t n = 0; n < kernel->blocks.items[i].charges.count; n++)
            LIST_APPEND(p, lines.numbers, kernel->blocks.items[i].charges.items[n].line);
    LIST_SORT(lines.numbers, compare_lines);
    size_t distinct = 0;
    for (size_t i = 0; i < lines.numbers.count; i++)
        if (i == 0 || lines.numbers.items[i] != lines.numbers.items[i - 1])
            lines.numbers.items[distinct++] = lines.numbers.items[i];
    lines.numbers.count = distinct;
    lines.of_instruction = pool_alloc(p, kernel->instructions.count * sizeof(size_t));
    for (size_t i = 0; i < kernel->instructions.count; i++)
        lines.of_instruction[i] = lines_find(&lines, kernel->instructions.items[i].line);
    return lines;
}
