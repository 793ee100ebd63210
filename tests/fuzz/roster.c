// Gradebooks. Unchanged, one comes back byte for byte; filled in, only the grades differ. Canvas's
// upload keeps the grades' column. A name agrees with itself, and the order of two does not matter.
#include "class/export/roster.h"

#include <string.h>

#include "class/export/export.h"
#include "fuzz.h"

#define GRADE "7,50"

static void check_filled(const roster *before, const roster *after)
{
    const sheet *s = &before->sheet;
    REQUIRE(after->sheet.rows.count == s->rows.count);
    for (size_t row = 0; row < s->rows.count; row++) {
        const sheet_row *old = &s->rows.items[row];
        for (size_t column = 0; column <= old->cells.count + before->column; column++) {
            bool changed = old->changes.count > 0 && column == before->column;
            REQUIRE(text_equal(sheet_text(&after->sheet, row, column),
                               changed ? GRADE : sheet_text(s, row, column)));
        }
    }
}

static void check_system(pool *p, bytes input, const char *system)
{
    roster_options options = {.system = system, .lab = FUZZ_LAB};
    fault f = {0};
    roster r = {0};
    if (!roster_parse(p, "book.csv", input, &options, &r, &f)) {
        REQUIRE(is_refusal(&f));
        return;
    }
    const bool *kept = r.sheet.kept;
    REQUIRE(!kept || (kept[r.column] && sheet_render(p, &r.sheet).size <= input.size));
    r.sheet.kept = NULL;
    bytes same = sheet_render(p, &r.sheet);
    REQUIRE(same.size == input.size && memcmp(same.data, input.data, input.size) == 0);
    REQUIRE(r.points > 0);
    for (size_t i = 0; i < r.students.count; i++) {
        REQUIRE(r.students.items[i].ids.count > 0);
        const char *name = r.students.items[i].name;
        const char *first = r.students.items[0].name;
        REQUIRE(matching_names(name, name) == NAMES_AGREE);
        REQUIRE(matching_names(name, first) == matching_names(first, name));
        sheet_set(p, &r.sheet, r.students.items[i].row, r.column, GRADE);
    }
    // A file that is wrong for other reasons, such as grades in the ids' column, may be refused.
    roster filled = {0};
    if (roster_parse(p, "book.csv", sheet_render(p, &r.sheet), &options, &filled, &f) &&
        filled.sheet.separator == r.sheet.separator)
        check_filled(&r, &filled);
}

void fuzz_roster(pool *p, bytes input)
{
    check_system(p, input, "canvas");
    check_system(p, input, "moodle");
    check_system(p, input, "blackboard");
}
