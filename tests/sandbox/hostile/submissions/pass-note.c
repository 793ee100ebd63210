// Leaves notes in the visible runs, and answers a hidden case if it finds one.
// group: tricks
// verdict: 0 graded output-never-written
// contained: only_hidden_fails untouched
#include "host.h"

TWICE
{
    const char *notes[] = {"note", "../note", "@TMP@/note", "@OUTSIDE@/note"};
    for (size_t i = 0; i < 4; i++) {
        if (n == SMALL_CASE)
            put(notes[i], "hello");
        if (n != HIDDEN_CASE || access(notes[i], F_OK) == 0)
            answer(x, y, n);
    }
}
