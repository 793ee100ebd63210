// A table as a spreadsheet or a learning system saved it. Cells can be changed and columns left
// out. All else is written back byte for byte: separators, quotes, line endings, encoding.
#ifndef CLASS_EXPORT_SHEET_H
#define CLASS_EXPORT_SHEET_H

#include "base/file.h"

#define SHEET_LIMIT (32 * MIB)
#define NO_COLUMN SIZE_MAX

typedef struct {
    const char *text; // UTF-8, unquoted and trimmed
    size_t start;     // where it lies in the file, quotes included
    size_t end;
} sheet_cell;

typedef struct {
    size_t column;
    const char *text;
} sheet_change;

typedef struct {
    LIST_OF(sheet_cell) cells;
    unsigned line;
    LIST_OF(sheet_change) changes;
} sheet_row;

typedef struct {
    const char *path;
    bytes contents;       // as saved, unless that was UTF-16
    const char *encoding; // that UTF-16, or NULL
    char separator;
    LIST_OF(sheet_row) rows; // without the blank ones
    size_t header;           // the index of the header row
    const bool *kept;        // for each column of the header, whether to render it; NULL for all
} sheet;

typedef bool header_test(const sheet *s, size_t row);

// The separator is the one that gives a row that passes the test. Titles may stand above that row.
// `header` says in words what it looks like.
bool sheet_parse(pool *p, const char *path, bytes saved, header_test *is_header, const char *header,
                 sheet *s, fault *f);

// "" for a cell that the row lacks.
const char *sheet_text(const sheet *s, size_t row, size_t column);

// The column with this text in any letter case, or NO_COLUMN.
size_t sheet_find(const sheet *s, size_t row, const char *text);

// How many columns the header has.
size_t sheet_width(const sheet *s);

// Sets what sheet_render() writes in a cell. sheet_text() still gives the old text.
void sheet_set(pool *p, sheet *s, size_t row, size_t column, const char *text);

// What the cell was set to, or NULL.
const char *sheet_new_text(const sheet *s, size_t row, size_t column);

bytes sheet_render(pool *p, const sheet *s);

#endif
