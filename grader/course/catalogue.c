#include "course/catalogue.h"

#define DIAGNOSIS_HEADING(title) {.heading = (title)},
#define DIAGNOSIS(name, ...) {NULL, __VA_ARGS__},
const catalogue_entry catalogue[] = {
#include "base/diagnoses.def"
};
const size_t catalogue_size = COUNT_OF(catalogue);

// A lab's own diagnoses are guesses from values, so a fault that was seen to happen comes first.
const catalogue_entry catalogue_lab_diagnosis = {
    .role = ROLE_CAUSE,
    .follows =
        "race- divergent-barrier image-misuse groups-differ axes-swapped failed-call-ignored"};

const catalogue_entry *catalogue_find(const char *id)
{
    for (size_t i = 0; i < catalogue_size; i++)
        if (catalogue[i].id && text_equal(catalogue[i].id, id))
            return &catalogue[i];
    return NULL;
}

bool catalogue_word_names(const char *word, const char *id)
{
    return text_ends(word, "-") ? text_starts(id, word) : text_equal(id, word);
}

unsigned catalogue_rule(const char *id)
{
    const catalogue_entry *entry = catalogue_find(id);
    return entry ? entry->rule : RULE_NONE;
}
