#include "judge/catalogue.h"

#define DIAGNOSIS_HEADING(title) {.heading = (title)},
#define DIAGNOSIS(name, ...) {NULL, __VA_ARGS__},
const catalogue_entry catalogue[] = {
#include "base/diagnoses.def"
};
const size_t catalogue_size = COUNT_OF(catalogue);

const catalogue_entry *catalogue_find(const char *id)
{
    for (size_t i = 0; i < catalogue_size; i++)
        if (catalogue[i].id && text_equal(catalogue[i].id, id))
            return &catalogue[i];
    return NULL;
}

unsigned catalogue_rule(const char *id)
{
    const catalogue_entry *entry = catalogue_find(id);
    return entry ? entry->rule : RULE_NONE;
}
