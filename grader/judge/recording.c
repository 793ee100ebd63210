// Checks the simulator's recording of a launch (docs/probes.md), which comes from the sandbox.
#include <string.h>

#include "judge/judge.h"

enum { LARGEST_NUMBER = 1 << 30, LARGEST_ACCESS = 4 << 20, WIDEST_WARP = 64, MOST_BANKS = 1024 };
enum { REQUEST_HEAD = 7, CHANGE_HEAD = 4, FEED_HEAD = 2, MASK_DIGITS = WIDEST_WARP / 4 };

static bool is_between(const json_t *value, json_int_t lowest, json_int_t highest)
{
    return json_is_integer(value) && json_integer_value(value) >= lowest &&
           json_integer_value(value) <= highest;
}

static bool is_in(const json_t *value, const json_t *list)
{
    return is_between(value, 0, (json_int_t)json_array_size(list) - 1);
}

static json_int_t number_at(const json_t *row, size_t index)
{
    return json_integer_value(json_array_get(row, index));
}

static bool is_hex(const json_t *value)
{
    return json_is_string(value) &&
           strspn(json_string_value(value), "0123456789abcdef") == json_string_length(value);
}

static bool is_type(const char *name)
{
    for (ocl_type type = OCL_CHAR; type <= OCL_DOUBLE; type++)
        if (text_equal(ocl_type_name(type), name))
            return true;
    return false;
}

// The letters of a form. A capital numbers an item of one of the recording's lists.
static bool fits(const json_t *root, const json_t *value, char letter)
{
    switch (letter) {
    case 'A':
        return is_in(value, json_object_get(root, "arrays"));
    case 'M':
        return is_in(value, json_object_get(root, "moves"));
    case 'S':
        return is_in(value, json_object_get(root, "scopes"));
    case 'V':
        return is_in(value, json_object_get(root, "variables"));
    case 'X':
        return is_in(value, json_object_get(root, "accesses"));
    case 'b':
        return json_is_boolean(value);
    case 'e': // the state of an access
        return is_between(value, 0, 3);
    case 'f': // a flag
        return is_between(value, 0, 1);
    case 'h':
        return is_hex(value);
    case 'k': // a kind of access or of move
        return is_between(value, 0, 2);
    case 'l':
        return json_is_array(value);
    case 'm': // a mask of lanes
        return is_hex(value) && json_string_length(value) > 0 &&
               json_string_length(value) <= MASK_DIGITS;
    case 'o': // an offset, which may be far out of range
        return is_between(value, -(1LL << 52), 1LL << 52);
    case 'p':
        return is_between(value, 1, LARGEST_NUMBER);
    case 's': // the size of an access
        return is_between(value, 1, LARGEST_ACCESS);
    case 't':
        return json_is_string(value);
    case 'u':
        return is_between(value, 0, LARGEST_NUMBER);
    case 'v': // a variable's value
        return json_is_integer(value) || json_is_string(value) || json_is_null(value);
    case 'y':
        return json_is_string(value) && is_type(json_string_value(value));
    default:
        return is_between(value, -1, LARGEST_NUMBER);
    }
}

static bool starts_as(const json_t *root, const json_t *row, const char *form)
{
    for (size_t i = 0; form[i]; i++)
        if (!fits(root, json_array_get(row, i), form[i]))
            return false;
    return true;
}

static bool is_row(const json_t *root, const json_t *row, const char *form)
{
    return json_array_size(row) == strlen(form) && starts_as(root, row, form);
}

static bool all_fit(const json_t *root, const json_t *list, size_t first, char letter)
{
    for (size_t i = first; i < json_array_size(list); i++)
        if (!fits(root, json_array_get(list, i), letter))
            return false;
    return json_is_array(list);
}

// It has a key for each letter of the form, and no other.
static bool is_object(const json_t *root, const json_t *object, const char *form,
                      const char *const *keys)
{
    for (size_t i = 0; form[i]; i++)
        if (!fits(root, json_object_get(object, keys[i]), form[i]))
            return false;
    return json_object_size(object) == strlen(form);
}

#define KEYS(...) ((const char *const[]){__VA_ARGS__})

static bool are_runs(const json_t *root, const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!is_row(root, json_array_get(list, i), "uu"))
            return false;
    return json_is_array(list);
}

static bool is_array_entry(const json_t *root, const json_t *entry, size_t index)
{
    (void)index;
    return is_object(root, entry, "tbbnyulhhl",
                     KEYS("name", "local", "image", "argument", "type", "bytes", "shape", "before",
                          "after", "unset")) &&
           all_fit(root, json_object_get(entry, "shape"), 0, 'u') &&
           are_runs(root, json_object_get(entry, "unset"));
}

// A parent comes before its children, so the way out of a scope ends.
static bool is_scope(const json_t *root, const json_t *scope, size_t index)
{
    return is_object(root, scope, "tnuu", KEYS("function", "parent", "depth", "call")) &&
           is_between(json_object_get(scope, "parent"), index ? 0 : -1, (json_int_t)index - 1);
}

static bool is_variable(const json_t *root, const json_t *variable, size_t index)
{
    (void)index;
    return is_object(root, variable, "ttSuul",
                     KEYS("name", "type", "scope", "line", "more", "parts")) &&
           all_fit(root, json_object_get(variable, "parts"), 0, 't');
}

static bool is_fault(const json_t *root, const json_t *found, size_t index)
{
    (void)index;
    const json_t *move = json_object_get(found, "move");
    return is_object(root, found, "tunn", KEYS("id", "line", "move", "item")) &&
           (json_integer_value(move) == -1 || fits(root, move, 'M'));
}

static size_t lanes_in(const json_t *mask)
{
    size_t count = 0;
    for (const char *digit = json_string_value(mask); *digit; digit++)
        count += (size_t)__builtin_popcount((unsigned)(*digit - (*digit > '9' ? 'a' - 10 : '0')));
    return count;
}

static bool is_change(const json_t *root, const json_t *row, size_t index)
{
    if (!starts_as(root, row, "MVumv") || !all_fit(root, row, CHANGE_HEAD, 'v'))
        return false;
    const json_t *variable =
        json_array_get(json_object_get(root, "variables"), (size_t)number_at(row, 1));
    const json_t *earlier =
        index ? json_array_get(json_object_get(root, "changes"), index - 1) : row;
    const size_t values = json_array_size(row) - CHANGE_HEAD;
    return is_in(json_array_get(row, 2), json_object_get(variable, "parts")) &&
           number_at(earlier, 0) <= number_at(row, 0) &&
           (values == 1 || values == lanes_in(json_array_get(row, 3)));
}

// A load comes before the store that it feeds, so the way back from a store ends.
static bool is_feed(const json_t *root, const json_t *row, size_t index)
{
    (void)index;
    bool ok = starts_as(root, row, "Xf");
    for (size_t i = FEED_HEAD; ok && i < json_array_size(row); i++)
        ok = is_between(json_array_get(row, i), 0, number_at(row, 0) - 1);
    return ok;
}

static bool is_request(const json_t *root, const json_t *row, size_t index)
{
    (void)index;
    bool ok = starts_as(root, row, "nknnnnnl");
    for (size_t i = REQUEST_HEAD; ok && i < json_array_size(row); i++)
        ok = is_row(root, json_array_get(row, i), "nAos") ||
             is_row(root, json_array_get(row, i), "nAosf");
    return ok;
}

static bool is_step(const json_t *root, const json_t *step, size_t index)
{
    (void)index;
    const json_t *memory = json_object_get(step, "memory");
    const json_t *raced = json_object_get(step, "raced");
    bool ok = is_object(root, step, "unull", KEYS("group", "line", "arrived", "memory", "raced")) &&
              all_fit(root, memory, 0, 'h') && json_array_size(raced) == json_array_size(memory);
    for (size_t i = 0; ok && i < json_array_size(raced); i++)
        ok = are_runs(root, json_array_get(raced, i));
    return ok;
}

// An item is a row of a form, one value of a letter, or what a function accepts.
static const struct {
    const char *key;
    const char *form;
    char letter;
    bool (*is_item)(const json_t *root, const json_t *item, size_t index);
} lists[] = {
    {"arrays", .is_item = is_array_entry},
    {"scopes", .is_item = is_scope},
    {"variables", .is_item = is_variable},
    {"faults", .is_item = is_fault},
    {"groups", .letter = 'u'},
    {"cut_groups", .letter = 'u'},
    {"moves", .form = "uuuSmk"},
    {"changes", .is_item = is_change},
    {"accesses", .form = "AosknnnnMhe"},
    {"feeds", .is_item = is_feed},
    {"races", .form = "Aonnnnnnn"},
    {"requests", .is_item = is_request},
    {"request_moves", .letter = 'M'},
    {"steps", .is_item = is_step},
};

static bool has_lists(const json_t *root)
{
    bool ok = json_array_size(json_object_get(root, "requests")) ==
              json_array_size(json_object_get(root, "request_moves"));
    for (size_t n = 0; ok && n < COUNT_OF(lists); n++) {
        const json_t *list = json_object_get(root, lists[n].key);
        ok = json_is_array(list);
        for (size_t i = 0; ok && i < json_array_size(list); i++) {
            const json_t *item = json_array_get(list, i);
            ok = lists[n].form     ? is_row(root, item, lists[n].form)
                 : lists[n].letter ? fits(root, item, lists[n].letter)
                                   : lists[n].is_item(root, item, i);
        }
    }
    return ok;
}

static bool has_launch(const json_t *root)
{
    enum { LAUNCH_KEYS = 6 };
    return json_object_size(root) == LAUNCH_KEYS + COUNT_OF(lists) &&
           is_between(json_object_get(root, "dimensions"), 1, 3) &&
           is_between(json_object_get(root, "warp"), 1, WIDEST_WARP) &&
           is_between(json_object_get(root, "banks"), 1, MOST_BANKS) &&
           json_is_boolean(json_object_get(root, "cut")) &&
           is_row(root, json_object_get(root, "global"), "ppp") &&
           is_row(root, json_object_get(root, "local"), "ppp");
}

json_t *recording_parse(const char *text)
{
    json_t *root = json_loads(text, 0, NULL);
    if (has_launch(root) && has_lists(root))
        return root;
    json_decref(root);
    return NULL;
}
