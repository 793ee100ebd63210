// Which of the user's words may go to sbatch.
#include <string.h>

#include "class/slurm.h"

typedef struct {
    const char *name;
    char letter; // or 0
    const char *why;
} refusal;

static const char keeps_logs[] = "clkit keeps the tasks' logs in the graded folder";

static const refusal refusals[] = {
    {"array", 'a', "clkit makes the array; give its size with --tasks"},
    {"wrap", 0, "clkit writes the tasks' script"},
    {"output", 'o', keeps_logs},
    {"error", 'e', keeps_logs},
    {"wait", 'W', "clkit does the waiting"},
    {"quiet", 'Q', "clkit needs the job id that sbatch prints"},
    {"test-only", 0, "nothing would be graded"},
};

// sbatch takes the start of a long name for the whole, and lets switches share one dash.
static bool names(const char *word, const refusal *r)
{
    if (text_starts(word, "--")) {
        size_t length = strcspn(word + 2, "=");
        return length > 0 && strncmp(word + 2, r->name, length) == 0;
    }
    return word[0] == '-' && r->letter && word[1 + strspn(word + 1, "HOsv")] == r->letter;
}

// sbatch would take such a word for the script, or for the end of the options.
static bool is_stray(const char *word, const char *before)
{
    bool may_be_value = before[0] == '-' && !strchr(before, '=');
    return text_equal(word, "--") || text_equal(word, ":") || (word[0] != '-' && !may_be_value);
}

bool slurm_check_options(text_list options, fault *f)
{
    for (size_t i = 0; i < options.count; i++) {
        const char *word = options.items[i];
        if (is_stray(word, i > 0 ? options.items[i - 1] : ""))
            return fault_input(f, "'%s' is no option of sbatch; only those go after '--'", word);
        for (size_t r = 0; r < COUNT_OF(refusals); r++)
            if (names(word, &refusals[r]))
                return fault_input(f, "sbatch's --%s cannot be used: %s", refusals[r].name,
                                   refusals[r].why);
    }
    return true;
}
