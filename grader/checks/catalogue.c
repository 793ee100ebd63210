#include "checks/catalogue.h"

const catalogue_part catalogue[] = {
    {"Inside a kernel", kernel_diagnoses},
    {"In host code", host_diagnoses},
    {"In a launch", launch_diagnoses},
    {"In an output", output_diagnoses},
    {"In what a kernel costs", cost_diagnoses},
    {"Building and running", run_diagnoses},
    {NULL, NULL},
};

const catalogue_entry *catalogue_find(const char *id)
{
    for (const catalogue_part *part = catalogue; part->title; part++)
        for (const catalogue_entry *entry = part->entries; entry->id; entry++)
            if (text_equal(entry->id, id))
                return entry;
    return NULL;
}

unsigned catalogue_rule(const char *id)
{
    const catalogue_entry *entry = catalogue_find(id);
    return entry ? entry->rule : RULE_NONE;
}
