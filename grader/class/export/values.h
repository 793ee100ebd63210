// Numbers, moments and lengths of time as people and spreadsheets write them. Each reader returns
// NULL, or what is wrong in words that follow the text itself. None guesses where two readings differ.
#ifndef CLASS_EXPORT_VALUES_H
#define CLASS_EXPORT_VALUES_H

#include "base/text.h"

// "17.5", "17,50", "1,234.5". `*mark` is set to the decimal mark, if the text has one.
const char *value_number(const char *text, double *number, char *mark);

// Seconds since 1970. A moment without an offset is in the zone that TZ names, and a date without a
// time means the end of that day.
const char *value_moment(pool *p, const char *text, int64_t *moment);

// Seconds, from "15 minutes", "2 days", "1.5 h" or "0:15:00".
const char *value_duration(pool *p, const char *text, int64_t *seconds);

// The same text for the same id. That is in any letter case, and a spreadsheet may also have turned
// 05102 into 5102, 5,102 or 5102.0.
const char *value_id_key(pool *p, const char *id);

#endif
