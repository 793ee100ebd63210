#include "class/class_roll.h"

#include <string.h>
#include <strings.h>

#include "class/folder/gradebook.h"

static const char *kept(pool *p, const char *text)
{
    return text_format(p, "%s", text ? text : "");
}

bool class_roll_load(pool *p, const char *folder, const char *lab, class_roll *roll, fault *f)
{
    text_list places = {0};
    bool ok = gradebook_places(p, folder, lab, &places, f);
    for (size_t i = 0; ok && i < places.count; i++) {
        pool *scratch = pool_new();
        handin_facts facts = {0};
        ok = handin_load_facts(scratch, places.items[i], &facts, f);
        roll_entry entry = {places.items[i],
                            {.student = kept(p, facts.student),
                             .name = kept(p, facts.name),
                             .submitted = kept(p, facts.submitted)}};
        for (size_t a = 0; a < facts.aliases.count; a++)
            text_list_add(p, &entry.facts.aliases, kept(p, facts.aliases.items[a]));
        LIST_APPEND(p, *roll, entry);
        pool_free(scratch);
    }
    return ok;
}

// Students type their own numbers, and two may type the same, so a number needs the name too.
static bool shares_alias(const handin_facts *stored, const intake_student *student)
{
    for (size_t i = 0; i < stored->aliases.count; i++)
        for (size_t a = 0; a < student->aliases.count; a++)
            if (strcasecmp(stored->aliases.items[i], student->aliases.items[a]) == 0 &&
                (strchr(student->aliases.items[a], '@') || text_equal(stored->name, student->name)))
                return true;
    return false;
}

static roll_entry *find_by_alias(class_roll roll, const intake_student *student)
{
    roll_entry *found = NULL;
    for (size_t i = 0; i < roll.count; i++)
        if (shares_alias(&roll.items[i].facts, student) &&
            (!found || strcmp(roll.items[i].facts.submitted, found->facts.submitted) > 0))
            found = &roll.items[i];
    return found;
}

// A submission that was read without its metadata is stored under its number. The first of its
// submitters takes it over.
static roll_entry *claim_by_number(pool *p, class_roll roll, const intake_student *student)
{
    for (size_t i = 0; i < roll.count; i++) {
        handin_facts *stored = &roll.items[i].facts;
        if (stored->aliases.count > 0 || !text_equal(stored->student, student->attempt))
            continue;
        stored->name = kept(p, student->name);
        for (size_t a = 0; a < student->aliases.count; a++)
            text_list_add(p, &stored->aliases, kept(p, student->aliases.items[a]));
        return &roll.items[i];
    }
    return NULL;
}

const char *class_roll_place(pool *p, class_roll roll, const char *folder, const char *lab,
                             intake_student *student)
{
    const char *own = gradebook_place(p, folder, student->id, lab);
    if (student->aliases.count == 0 || path_exists(own))
        return own;
    const roll_entry *known = find_by_alias(roll, student);
    known = known ? known : claim_by_number(p, roll, student);
    if (!known)
        return own;
    text_list aliases = {0};
    for (size_t i = 0; i < student->aliases.count; i++)
        text_list_add(p, &aliases, student->aliases.items[i]);
    if (!text_list_has(aliases, student->id))
        text_list_add(p, &aliases, student->id);
    student->aliases = aliases;
    student->id = known->facts.student;
    return known->place;
}
