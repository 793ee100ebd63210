#include "ship/points.h"

#include <string.h>

#include "base/file.h"

typedef struct {
    size_t columns;
    size_t points;
    size_t puzzles; // 0 without that column; with it, a row gives the points of each of its checks
} table_layout;

typedef struct {
    pool *pool;
    const lab *lab;
    text_list listed; // the checks that have a row so far
    text_list lines;
    bool rewrote_row; // the last one
} mending;

static text_list cells_of(pool *p, const char *line)
{
    text_list cells = {0};
    const char *at = text_trim(p, line);
    for (at += *at == '|'; *at;) {
        size_t length = 0;
        while (at[length] && at[length] != '|')
            length += at[length] == '\\' && at[length + 1] ? 2 : 1;
        text_list_add(p, &cells, text_trim(p, text_copy(p, at, length)));
        at += length + (at[length] == '|');
    }
    return cells;
}

static bool read_heading(pool *p, const char *line, table_layout *layout)
{
    text_list cells = cells_of(p, text_lower(p, text_replace(p, line, "*", "")));
    *layout = (table_layout){.columns = cells.count};
    for (size_t i = 1; i < cells.count; i++) {
        if (text_starts(cells.items[i], "points"))
            layout->points = i;
        if (text_equal(cells.items[i], "puzzles"))
            layout->puzzles = i;
    }
    return layout->points > 0 && text_starts(cells.items[0], "check");
}

// Whether a cell such as "all", "9, 10" or "1 to 6, and 8" names this puzzle.
static bool names_puzzle(pool *p, const char *cell, uint64_t puzzle)
{
    text_list words = text_split(p, cell, ", ");
    uint64_t last = 0;
    for (size_t i = 0; i < words.count; i++) {
        uint64_t number = 0;
        if (!text_to_number(words.items[i], &number))
            continue;
        bool ends_range = i > 0 && text_equal(words.items[i - 1], "to");
        if (puzzle == number || (ends_range && last < puzzle && puzzle < number))
            return true;
        last = number;
    }
    return text_equal(cell, "all");
}

// In a table of puzzles, NAME stands for the kernel of each that the row names.
static text_list names_in(const mending *m, table_layout layout, text_list cells)
{
    pool *p = m->pool;
    if (!layout.puzzles || !strstr(cells.items[0], "NAME"))
        return text_split(p, text_replace(p, cells.items[0], " and ", " "), "`*,+ ");
    text_list names = {0};
    const char *pattern = text_replace(p, cells.items[0], "`", "");
    for (size_t i = 0; i < m->lab->suites.count; i++) {
        const char *kernel = text_replace(p, m->lab->suites.items[i].name, "_", "-");
        if (names_puzzle(p, cells.items[layout.puzzles], i + 1))
            text_list_add(p, &names, text_replace(p, pattern, "NAME", kernel));
    }
    return names;
}

static void add_row(mending *m, table_layout layout, text_list cells, text_list names)
{
    pool *p = m->pool;
    text_list points = {0};
    for (size_t i = 0; i < names.count; i++)
        text_list_format(p, &points, "%u", lab_find_check(m->lab, names.items[i])->points);
    cells.items[0] = text_format(p, "`%s`", text_join(p, names, "`, `"));
    cells.items[layout.points] = text_join(p, points, " + ");
    text_list_format(p, &m->lines, "| %s |", text_join(p, cells, " | "));
}

static bool has_points(const mending *m, table_layout layout, const char *cell, text_list names)
{
    text_list points = text_split(m->pool, cell, "+* ");
    if (points.count != (layout.puzzles ? 1 : names.count))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        uint64_t number = 0;
        if (!text_to_number(points.items[layout.puzzles ? 0 : i], &number) ||
            number != lab_find_check(m->lab, names.items[i])->points)
            return false;
    }
    return true;
}

static const char *puzzle_of(const mending *m, const char *check)
{
    for (size_t i = 0; i < m->lab->suites.count; i++)
        if (lab_check_covers(lab_find_check(m->lab, check), &m->lab->suites.items[i]))
            return text_format(m->pool, "%zu", i + 1);
    return "";
}

// A row with an empty first cell goes on from the one `above`.
static void mend_row(mending *m, table_layout layout, const char *line, const char **above)
{
    pool *p = m->pool;
    text_list cells = cells_of(p, line);
    while (!cells.items || cells.count < layout.columns)
        text_list_add(p, &cells, "");
    bool is_adrift = !*cells.items[0] && m->rewrote_row;
    m->rewrote_row = true;
    *above = cells.items[0] = *cells.items[0] ? cells.items[0] : *above;
    text_list names = names_in(m, layout, cells);
    text_list kept = {0};
    for (size_t i = 0; i < names.count; i++)
        if (lab_find_check(m->lab, names.items[i]))
            text_list_add(p, &kept, names.items[i]);
    text_list_add_all(p, &m->listed, kept);
    bool is_total =
        kept.count == 0 && names.count == 1 && text_equal(text_lower(p, names.items[0]), "total");
    if (is_total || (kept.count > 0 && kept.count == names.count &&
                     has_points(m, layout, cells.items[layout.points], kept))) {
        text_list_add(p, &m->lines,
                      is_adrift ? text_format(p, "| %s |", text_join(p, cells, " | ")) : line);
        m->rewrote_row = false;
    } else if (layout.puzzles) {
        for (size_t i = 0; i < kept.count; i++) {
            cells.items[layout.puzzles] = puzzle_of(m, kept.items[i]);
            add_row(m, layout, cells, (text_list){&kept.items[i], 1});
        }
    } else if (kept.count > 0) {
        add_row(m, layout, cells, kept);
    }
}

static const char *passes_when(pool *p, const lab_check *check)
{
    const char *suites = text_join(p, check->suites, "`, `");
    switch (check->kind) {
    case CHECK_KERNEL_OUTPUT:
    case CHECK_PROGRAM_OUTPUT:
        return text_format(p, "the output is right for `%s`", suites);
    case CHECK_KERNEL_SAFETY:
    case CHECK_PROGRAM_SAFETY:
        return text_format(p, "no rule of safety is broken in `%s`", suites);
    case CHECK_KERNEL_COUNT:
    case CHECK_HOST_COUNT:
        return text_format(p, "`%s` keeps the limit on `%s` in `lab.ini`", suites, check->measure);
    case CHECK_LAUNCH_SHAPE:
        return text_format(p, "the launches of `%s` keep the rules in `lab.ini`", suites);
    case CHECK_MANUAL:
        return "your instructor finds that the work meets the rubric in `lab.ini`";
    default:
        return "the work does what `lab.ini` asks for this check";
    }
}

static void add_unlisted(mending *m, table_layout layout)
{
    pool *p = m->pool;
    LIST_EACH(const lab_check, check, m->lab->checks) {
        if (text_list_has(m->listed, check->name))
            continue;
        text_list cells = words_of(p, "", NULL);
        while (cells.count < layout.columns)
            text_list_add(p, &cells, "");
        cells.items[cells.count - 1] = passes_when(p, check);
        if (layout.puzzles)
            cells.items[layout.puzzles] = puzzle_of(m, check->name);
        add_row(m, layout, cells, words_of(p, check->name, NULL));
    }
}

static bool starts_table(pool *p, text_list lines, size_t at, table_layout *layout)
{
    const char *rule = at + 1 < lines.count ? lines.items[at + 1] : "";
    return strchr(rule, '-') && !rule[strspn(rule, "|-: \t")] &&
           read_heading(p, lines.items[at], layout);
}

const char *points_mend(pool *p, const lab *l, const char *readme)
{
    mending m = {.pool = p, .lab = l};
    text_list lines = text_lines(p, readme);
    size_t tables_left = 0;
    table_layout layout = {0};
    for (size_t at = 0; at < lines.count; at++)
        tables_left += starts_table(p, lines, at, &layout);
    for (size_t at = 0; at < lines.count;) {
        bool is_table = starts_table(p, lines, at, &layout);
        text_list_add(p, &m.lines, lines.items[at++]);
        if (!is_table)
            continue;
        text_list_add(p, &m.lines, lines.items[at++]);
        for (const char *above = ""; at < lines.count && strchr(lines.items[at], '|'); at++)
            mend_row(&m, layout, lines.items[at], &above);
        if (--tables_left == 0)
            add_unlisted(&m, layout);
    }
    const char *mended = text_join(p, m.lines, "\n");
    return text_equal(mended, text_join(p, lines, "\n")) ? readme : text_format(p, "%s\n", mended);
}

const char *points_mended_readme(pool *p, const lab *l)
{
    const char *readme = file_read_text(p, path_join(p, l->folder, "README.md"), 16 * MIB, NULL);
    const char *mended = readme ? points_mend(p, l, readme) : NULL;
    return mended == readme ? NULL : mended;
}
