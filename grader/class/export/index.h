// Finds the items of a list by a text, without going through the list.
#ifndef CLASS_EXPORT_INDEX_H
#define CLASS_EXPORT_INDEX_H

#include "base/text.h"

typedef struct {
    const char *key;
    size_t position;
} index_entry;

typedef LIST_OF(index_entry) text_index;

void index_add(pool *p, text_index *index, const char *key, size_t position);

// Call it after the last index_add() and before the first index_find().
void index_sort(text_index index);

// The entries with this key, by position. They are a part of `index`.
text_index index_find(text_index index, const char *key);

#endif
