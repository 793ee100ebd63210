// What the grader's unit tests share: a pool, a fault, a scratch folder and seeded randomness.
#ifndef BASE_FIXTURE_H
#define BASE_FIXTURE_H

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "suite.h"

static pool *p;
static fault f;
static const char *scratch;
static uint64_t random_state;

#define BYTES(literal) ((bytes){(literal), sizeof(literal) - 1})

#define assert_has(text, part)                                                                     \
    ck_assert_msg(strstr((text), (part)), "no '%s' in: %.1000s", (part), (text))
#define assert_lacks(text, part)                                                                   \
    ck_assert_msg(!strstr((text), (part)), "'%s' in: %.1000s", (part), (text))

#define add_table_test(tests, test, table) tcase_add_loop_test(tests, test, 0, COUNT_OF(table))

static inline void fixture_open(void)
{
    p = pool_new();
    f = (fault){0};
    random_state = 1;
    scratch = mkdtemp(text_format(p, "/tmp/clkit-test-XXXXXX"));
    ck_assert_ptr_nonnull(scratch);
}

static inline void fixture_close(void)
{
    folder_remove(scratch);
    pool_free(p);
}

static inline TCase *fixture_case(Suite *suite)
{
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, fixture_open, fixture_close);
    suite_add_tcase(suite, tests);
    return tests;
}

static inline const char *in_scratch(const char *name)
{
    return path_join(p, scratch, name);
}

static inline const char *put_file(const char *name, bytes contents)
{
    const char *path = in_scratch(name);
    ck_assert(folder_make(path_parent(p, path), &f) && file_write(path, contents, &f));
    return path;
}

// `text` with the first `old`, which must be there, replaced.
static inline const char *replaced(const char *text, const char *old, const char *new_text)
{
    const char *rest = text_after(text, old);
    ck_assert_msg(rest, "no '%s' to replace", old);
    return text_format(p, "%.*s%s%s", (int)(strstr(text, old) - text), text, new_text, rest);
}

static inline size_t random_below(size_t limit)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(random_state >> 33) % limit;
}

// Up to `longest` bytes from `alphabet`, or any but NUL if that is NULL.
static inline char *random_text(const char *alphabet, size_t longest)
{
    size_t length = random_below(longest + 1);
    char *text = pool_alloc(p, length + 1);
    for (size_t i = 0; i < length; i++) {
        if (alphabet)
            text[i] = alphabet[random_below(strlen(alphabet))];
        else
            text[i] = (char)(1 + random_below(255));
    }
    return text;
}

// `text` after a few cuts, repeats and insertions.
static inline const char *corrupted(const char *text)
{
    for (size_t edits = 1 + random_below(3); edits > 0; edits--) {
        size_t length = strlen(text);
        size_t at = random_below(length + 1);
        size_t resume = random_below(4) == 0 ? random_below(length + 1) : at + (at < length);
        const char *noise = random_text(random_below(2) ? NULL : "\n \t[]{}=:;,\"-09", 2);
        text = text_format(p, "%.*s%s%s", (int)at, text, noise, text + resume);
    }
    return text;
}

#endif
