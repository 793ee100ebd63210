// Numbers, ids, dates and lengths of time as people and spreadsheets write them. Each reader
// returns NULL, or what is wrong in words that follow the text itself. None guesses where two
// readings differ.
#ifndef CLASS_EXPORT_VALUES_H
#define CLASS_EXPORT_VALUES_H

#include "base/text.h"

// "17.5", "17,50", "1,234.5". `*mark` is set to the decimal mark, if the text has one.
const char *value_number(const char *text, double *number, char *mark);

// Seconds since 1970. A time without an offset is in the zone that TZ names, and a date without a
// time means the end of that day.
const char *value_date(pool *p, const char *text, int64_t *seconds);

// Seconds, from "15 minutes", "2 days", "1.5 h" or "0:15:00".
const char *value_duration(pool *p, const char *text, int64_t *seconds);

// The same text for the same id. That is in any letter case, and a spreadsheet may also have turned
// 05102 into 5102, 5,102 or 5102.0.
const char *value_id_key(pool *p, const char *id);

// ---- An index finds the items of a list by a key, such as an id's ----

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
