// Chooses among the races of a launch, and puts them into words.
#include <ctype.h>

#include "base/event.h"
#include "simulator/run/findings.h"
#include "simulator/watch/races.h"

static bool has_lines(const race *r, unsigned one, unsigned other)
{
    const unsigned earlier = r->sides.earlier.line;
    const unsigned later = r->sides.later.line;
    return (earlier == one && later == other) || (earlier == other && later == one);
}

void races_add(const run *r, race_list *found, const race *added)
{
    for (size_t i = found->count; i-- > 0;) {
        const race *old = &found->items[i];
        if (old->kind == added->kind && old->plain_read == added->plain_read &&
            has_lines(old, added->sides.earlier.line, added->sides.later.line))
            return;
    }
    LIST_APPEND(r->pool, *found, *added);
}

static const char *verb(access_kind kind)
{
    return kind == ACCESS_ATOMIC ? "atomically updates" : kind == ACCESS_READ ? "reads" : "writes";
}

static const char *visitor(const run *r, size_t group, unsigned item)
{
    return item == WHOLE_GROUP
               ? "an asynchronous copy"
               : text_format(r->pool, "work-item %s", words_for_item(r, group, item));
}

static const char *ending(const run *r, const race *found)
{
    const object *o = found->sides.object;
    const object *earlier = found->earlier_object ? found->earlier_object : o;
    switch (found->kind) {
    case RACE_SAME_BUFFER:
        return text_format(r->pool,
                           ". %s and %s %s one buffer in this launch, so that is one cell, and a "
                           "data race.",
                           earlier->layout->name, o->layout->name,
                           earlier->start == o->start ? "are" : "overlap in");
    case RACE_LOST_UPDATE:
        return ". Both can read the old value, and then one update is lost.";
    case RACE_SHARED_TEMPORARY:
        return text_format(r->pool,
                           "%s. %s is in local memory, so the whole group shares one copy of it.",
                           found->is_of_updates ? "" : ", with another value", o->layout->name);
    case RACE_BETWEEN_GROUPS:
        return ". Groups run in any order, and no barrier reaches across them. That is a data "
               "race.";
    case RACE_WRONG_FENCE:
        return text_format(r->pool,
                           ". There is a barrier between them, but it does not fence %s memory. "
                           "That is a data race.",
                           o->space == SPACE_LOCAL ? "local" : "global");
    default:
        return ", with no barrier between them. That is a data race.";
    }
}

// As "Work-item 0 reads x[1] on line 9, and work-item 1 of the same group writes it on line 7".
static const char *message_for(const run *r, const race *found)
{
    pool *p = r->pool;
    const conflict *c = &found->sides;
    const char *first = visitor(r, c->earlier.group, c->earlier.item);
    const char *second = visitor(r, c->later.group, c->later.item);
    if (c->earlier.group == c->later.group) {
        second = text_format(p, "%s %s", second,
                             c->later.item == WHOLE_GROUP ? "by its group" : "of the same group");
    } else {
        first = text_format(p, "%s of group %s", first, words_for_group(r, c->earlier.group));
        second = text_format(p, "%s of group %s", second, words_for_group(r, c->later.group));
    }
    const bool updates = found->kind == RACE_LOST_UPDATE || found->is_of_updates;
    // Each line is told with the array that it names.
    const object *o = found->earlier_object ? found->earlier_object : c->object;
    const int64_t offset = c->offset + (int64_t)c->object->start - (int64_t)o->start;
    const char *cell = found->earlier_object ? words_for_element(r, c->object, c->offset) : "it";
    char *message = text_format(p, "%s %s %s on line %u, and %s %s on line %u%s", first,
                                updates ? "reads and then writes" : verb(found->earlier_kind),
                                words_for_element(r, o, offset), c->earlier.line, second,
                                updates ? "does the same"
                                        : text_format(p, "%s %s", verb(found->later_kind), cell),
                                c->later.line, ending(r, found));
    message[0] = (char)toupper(message[0]);
    return message;
}

// The read of a lost update races too, but that is the same mistake.
static bool is_part_of_update(race_list found, const race *candidate)
{
    for (size_t i = 0; candidate->kind != RACE_LOST_UPDATE && i < found.count; i++) {
        const race *update = &found.items[i];
        if (update->kind == RACE_LOST_UPDATE &&
            has_lines(candidate, update->update_line, update->sides.earlier.line))
            return true;
    }
    return false;
}

// Within a stretch between barriers nothing is earlier, so the lower work-item is named first.
static race in_reading_order(race found)
{
    const conflict c = found.sides;
    if (found.kind != RACE_IN_GROUP || c.earlier.item < c.later.item)
        return found;
    return (race){found.kind,
                  {c.object, c.offset, c.later, c.earlier},
                  found.later_kind,
                  .later_kind = found.earlier_kind};
}

// The last site of a very long kernel stands for many instructions, and so has no column.
static unsigned column_of_site(const run *r, unsigned site)
{
    LIST_EACH(const instruction, in, r->code->instructions)
        if (in->site == site && site > 0 && site < MOST_SITES - 1)
            return in->column;
    return 0;
}

void races_report(const run *r, race_list found, const bool *peeks)
{
    static const char *const ids[] = {ID_RACE_SAME_BUFFER,      ID_RACE_LOST_UPDATE,
                                      ID_RACE_SHARED_TEMPORARY, ID_RACE_BETWEEN_GROUPS,
                                      ID_RACE_IN_GROUP,         ID_RACE_WRONG_FENCE};
    for (race_kind kind = 0; kind < COUNT_OF(ids); kind++) {
        for (size_t i = 0; i < found.count; i++) {
            const race *next = &found.items[i];
            if (next->kind != kind || peeks[next->plain_read] || is_part_of_update(found, next))
                continue;
            const race told = in_reading_order(*next);
            finding_report(
                r, ids[kind],
                (source_point){told.sides.earlier.line, column_of_site(r, told.sides.earlier.site)},
                told.sides.later.line, message_for(r, &told));
            for (object *o = r->objects; o < r->objects + r->code->variables.count; o++)
                o->has_raced |= o->memory == next->sides.object->memory;
        }
    }
}
