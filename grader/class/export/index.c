#include "class/export/index.h"

#include <string.h>

void index_add(pool *p, text_index *index, const char *key, size_t position)
{
    index_entry entry = {key, position};
    LIST_APPEND(p, *index, entry);
}

static int by_key(const void *a, const void *b)
{
    const index_entry *x = a;
    const index_entry *y = b;
    int order = strcmp(x->key, y->key);
    return order ? order : (x->position > y->position) - (x->position < y->position);
}

void index_sort(text_index index)
{
    LIST_SORT(index, by_key);
}

text_index index_find(text_index index, const char *key)
{
    size_t first = 0;
    for (size_t end = index.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (strcmp(index.items[middle].key, key) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    size_t count = 0;
    while (first + count < index.count && text_equal(index.items[first + count].key, key))
        count++;
    return (text_index){count ? index.items + first : NULL, count};
}
