#include "run/trace_recording.h"

#include <string.h>

#include "course/case_data.h"

enum { LARGEST_NUMBER = 1 << 30, LARGEST_ACCESS = 1 << 20, WIDEST_WARP = 1024, REQUEST_HEAD = 7 };

static bool is_between(const json_t *value, json_int_t lowest, json_int_t highest)
{
    return json_is_integer(value) && json_integer_value(value) >= lowest &&
           json_integer_value(value) <= highest;
}

// The letters of a row's form.
static bool fits(const json_t *value, char letter, size_t arrays)
{
    switch (letter) {
    case 'a': // an array's number
        return is_between(value, 0, (json_int_t)arrays - 1);
    case 'k': // a kind of access
        return is_between(value, 0, 2);
    case 'o': // an offset, which may be far out of range
        return is_between(value, -(1LL << 52), 1LL << 52);
    case 's': // the size of an access
        return is_between(value, 1, LARGEST_ACCESS);
    case 'p':
        return is_between(value, 1, LARGEST_NUMBER);
    default:
        return is_between(value, -1, LARGEST_NUMBER);
    }
}

static bool starts_as(const json_t *row, const char *form, size_t arrays)
{
    for (size_t i = 0; form[i]; i++)
        if (!fits(json_array_get(row, i), form[i], arrays))
            return false;
    return true;
}

static bool is_row(const json_t *row, const char *form, size_t arrays)
{
    return json_array_size(row) == strlen(form) && starts_as(row, form, arrays);
}

static bool is_type(const char *name)
{
    for (ocl_type type = OCL_CHAR; type <= OCL_DOUBLE; type++)
        if (text_equal(ocl_type_name(type), name))
            return true;
    return false;
}

static bool is_hex(const json_t *value)
{
    return json_is_string(value) &&
           strspn(json_string_value(value), "0123456789abcdef") == json_string_length(value);
}

static bool is_array_entry(json_t *entry, size_t arrays)
{
    const char *name = NULL;
    const char *type = NULL;
    int local = 0;
    int argument = 0;
    json_t *size = NULL;
    json_t *shape = NULL;
    json_t *after = NULL;
    bool ok = json_unpack(entry, "{s:s, s:b, s:i, s:s, s:o, s:o, s:o !}", "name", &name, "local",
                          &local, "argument", &argument, "type", &type, "bytes", &size, "shape",
                          &shape, "after", &after) == 0 &&
              is_type(type) && is_between(size, 0, LARGEST_NUMBER) && json_is_array(shape) &&
              is_hex(after);
    for (size_t i = 0; ok && i < json_array_size(shape); i++)
        ok = fits(json_array_get(shape, i), 'n', arrays);
    return ok;
}

static bool is_access(json_t *row, size_t arrays)
{
    return is_row(row, "aosknnnn", arrays);
}

static bool is_race(json_t *row, size_t arrays)
{
    return is_row(row, "aonnnnnnn", arrays);
}

static bool is_request(json_t *row, size_t arrays)
{
    bool ok = starts_as(row, "nknnnnn", arrays) && json_array_size(row) > REQUEST_HEAD;
    for (size_t i = REQUEST_HEAD; ok && i < json_array_size(row); i++)
        ok = is_row(json_array_get(row, i), "naos", arrays);
    return ok;
}

static bool is_step(json_t *step, size_t arrays)
{
    (void)arrays;
    int number = 0;
    json_t *memory = NULL;
    bool ok = json_unpack(step, "{s:i, s:i, s:i, s:o !}", "group", &number, "line", &number,
                          "arrived", &number, "memory", &memory) == 0 &&
              json_is_array(memory);
    for (size_t i = 0; ok && i < json_array_size(memory); i++)
        ok = is_hex(json_array_get(memory, i));
    return ok;
}

static const struct {
    const char *key;
    bool (*is_item)(json_t *item, size_t arrays);
} lists[] = {{"arrays", is_array_entry},
             {"accesses", is_access},
             {"races", is_race},
             {"requests", is_request},
             {"steps", is_step}};

static bool has_lists(const json_t *root)
{
    size_t arrays = json_array_size(json_object_get(root, "arrays"));
    bool ok = true;
    for (size_t n = 0; ok && n < COUNT_OF(lists); n++) {
        const json_t *list = json_object_get(root, lists[n].key);
        ok = json_is_array(list);
        for (size_t i = 0; ok && i < json_array_size(list); i++)
            ok = lists[n].is_item(json_array_get(list, i), arrays);
    }
    return ok;
}

static bool has_launch(const json_t *root)
{
    enum { KEYS = 6 };
    return json_object_size(root) == KEYS + COUNT_OF(lists) &&
           is_between(json_object_get(root, "dimensions"), 1, 3) &&
           is_between(json_object_get(root, "warp"), 1, WIDEST_WARP) &&
           is_between(json_object_get(root, "banks"), 1, WIDEST_WARP) &&
           json_is_boolean(json_object_get(root, "cut")) &&
           is_row(json_object_get(root, "global"), "ppp", 0) &&
           is_row(json_object_get(root, "local"), "ppp", 0);
}

json_t *recording_parse(const char *text)
{
    json_t *root = json_loads(text, 0, NULL);
    if (has_launch(root) && has_lists(root))
        return root;
    json_decref(root);
    return NULL;
}
