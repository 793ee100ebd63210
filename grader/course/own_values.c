// What may follow "NAME=": a number, a list, a pattern with a size, or a .npy file.
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "course/own_launch.h"

// ---- Numbers ----

static bool is_floating(ocl_type type)
{
    return type == OCL_FLOAT || type == OCL_DOUBLE;
}

static bool type_holds(ocl_type type, long double value)
{
    if (is_floating(type)) {
        const long double most = type == OCL_FLOAT ? FLT_MAX : DBL_MAX;
        return !isfinite(value) || (value >= -most && value <= most);
    }
    const bool is_signed = ocl_type_name(type)[0] != 'u';
    const long double half = (long double)(UINT64_C(1) << (8 * ocl_type_size(type) - 1));
    if (!(value >= (is_signed ? -half : 0) && value < (is_signed ? half : 2 * half)))
        return false;
    return value == (value < 0 ? (long double)(int64_t)value : (long double)(uint64_t)value);
}

// An integer keeps its lowest bytes, so a pattern wraps round in a small type.
static void put(ocl_array *array, size_t index, long double value)
{
    const size_t size = ocl_type_size(array->type);
    if (array->type == OCL_FLOAT) {
        ((float *)array->data)[index] = (float)value;
    } else if (array->type == OCL_DOUBLE) {
        ((double *)array->data)[index] = (double)value;
    } else {
        const uint64_t bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
        memcpy((char *)array->data + index * size, &bits, size);
    }
}

// As C writes them, but 010 is ten.
static bool parse_number(const char *word, long double *value)
{
    char *end = NULL;
    *value = strtold(word, &end);
    return end != word && (!end[0] || (!end[1] && strchr("fFuU", end[0])));
}

static bool check_fit(const own_parameter *taken, long double value, fault *f)
{
    return type_holds(taken->number, value) ||
           fault_input(f, "%s has the type %s, which cannot hold %.20Lg", taken->name,
                       ocl_type_name(taken->number), value);
}

// ---- Shapes ----

// `elements` has their shape. The numbers of vectors get an axis of their own.
static bool make(pool *p, const own_parameter *taken, ocl_array elements, ocl_array *array,
                 fault *f)
{
    if (elements.count == 0 || elements.count > OWN_MOST_NUMBERS / taken->stride) {
        fault_input(f, "%s is %s: it can have from 1 to %d numbers", taken->name,
                    elements.count == 0 ? "empty" : "too large", OWN_MOST_NUMBERS);
        return false;
    }
    if (taken->stride > 1 && elements.rank == OCL_MAX_RANK)
        elements = (ocl_array){.rank = 1, .shape = {elements.count}};
    if (taken->stride > 1)
        elements.shape[elements.rank++] = taken->stride;
    const char *problem = ocl_array_make(array, taken->number, elements.rank, elements.shape);
    if (!problem)
        pool_adopt(p, array->data);
    return !problem || fault_machine(f, "%s: %s", taken->name, problem);
}

// Where the number with this index lies, among vectors that may have an unused component.
static size_t place_of(const own_parameter *taken, size_t index)
{
    return index / taken->width * taken->stride + index % taken->width;
}

// Numbers that were given one by one become elements.
static bool take_numbers(pool *p, const own_parameter *taken, ocl_array given, ocl_array *array,
                         fault *f)
{
    if (given.count % taken->width != 0)
        return fault_input(f, "%s holds %s, so it needs a multiple of %zu numbers, not %zu",
                           taken->name, taken->type, taken->width, given.count);
    given.count /= taken->width;
    if (taken->width > 1 && given.rank > 1 && given.shape[given.rank - 1] == taken->width)
        given.rank--;
    else if (taken->width > 1 || given.rank == 0)
        given = (ocl_array){.rank = 1, .shape = {given.count}, .count = given.count};
    return make(p, taken, given, array, f);
}

static bool read_shape(pool *p, const own_parameter *taken, const char *text, ocl_array *shape,
                       fault *f)
{
    const text_list sizes = text_split(p, text, "x");
    bool ok = sizes.count >= 1 && sizes.count <= OCL_MAX_RANK &&
              text_equal(text_join(p, sizes, "x"), text);
    *shape = (ocl_array){.rank = sizes.count, .count = 1};
    for (size_t i = 0; ok && i < sizes.count; i++) {
        uint64_t size = 0;
        ok = text_to_number(sizes.items[i], &size);
        shape->shape[i] = (size_t)size;
        if (__builtin_mul_overflow(shape->count, shape->shape[i], &shape->count))
            shape->count = SIZE_MAX;
    }
    return ok ||
           fault_input(f, "the size of %s must be like 16, or like 4x8 for 4 rows of 8, not '%s'",
                       taken->name, text);
}

// ---- The forms ----

static bool is_image(const own_parameter *taken)
{
    return taken->kind == OWN_READ_IMAGE || taken->kind == OWN_WRITE_IMAGE;
}

static bool read_file(pool *p, own_parameter taken, const char *path, ocl_array *array, fault *f)
{
    bytes file = {0};
    ocl_array given = {0};
    if (!file_read(p, path, OWN_MOST_NUMBERS * sizeof(double) + MIB, &file, f))
        return false;
    const char *problem = case_data_parse_array(p, file, &given);
    if (problem)
        return fault_input(f, "cannot take %s for %s: %s", path, taken.name, problem);
    // NumPy's own choices, float64 and int64, are wider than any channel.
    if (is_image(&taken))
        taken.number = is_floating(given.type)          ? OCL_FLOAT
                       : ocl_type_size(given.type) == 8 ? OCL_INT
                                                        : given.type;
    if (!take_numbers(p, &taken, given, array, f))
        return false;
    for (size_t i = 0; i < given.count; i++) {
        if (!check_fit(&taken, ocl_array_get(&given, i), f))
            return false;
        put(array, place_of(&taken, i), ocl_array_get(&given, i));
    }
    return true;
}

#define LIST_SEPARATORS ", \t\r\n[](){}"

// A slash, a semicolon or a closing bracket ends a row.
static bool read_list(pool *p, const own_parameter *taken, const char *text, ocl_array *array,
                      fault *f)
{
    const text_list rows = text_split(p, text, "/;]");
    text_list words = {0};
    ocl_array given = {.rank = 2};
    for (size_t i = 0; i < rows.count; i++) {
        const text_list row = text_split(p, rows.items[i], LIST_SEPARATORS);
        if (row.count > 0 && given.shape[0]++ > 0 && row.count != given.shape[1])
            return fault_input(f, "the rows of %s differ in length: %zu and %zu", taken->name,
                               given.shape[1], row.count);
        given.shape[1] = row.count > 0 ? row.count : given.shape[1];
        text_list_add_all(p, &words, row);
    }
    if (given.shape[0] == 1 || given.shape[1] == 1)
        given = (ocl_array){.rank = 1, .shape = {words.count}};
    given.count = words.count;
    if (!take_numbers(p, taken, given, array, f))
        return false;
    for (size_t i = 0; i < words.count; i++) {
        long double value = 0;
        if (!parse_number(words.items[i], &value))
            return fault_input(f, "%s has '%s' where a number belongs", taken->name,
                               words.items[i]);
        if (!check_fit(taken, value, f))
            return false;
        put(array, place_of(taken, i), value);
    }
    return true;
}

typedef enum { RANGE, REVERSE, RANDOM, ZEROS, ONES, UNSET, CONSTANT } pattern;

static const char *const pattern_names[] = {"range", "reverse", "random", "zeros", "ones", "unset"};

// One digit, which is the same in every run and differs between parameters.
static unsigned random_digit(const char *name, size_t index)
{
    uint64_t bits = index + 1;
    for (; *name; name++)
        bits = (bits ^ bits >> 29 ^ (unsigned char)*name) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return (unsigned)(bits >> 32) % 10;
}

static bool read_channel_type(own_parameter *taken, const char *name, fault *f)
{
    for (taken->number = OCL_CHAR; taken->number <= OCL_FLOAT; taken->number++)
        if (ocl_type_size(taken->number) <= 4 && text_equal(name, ocl_type_name(taken->number)))
            return true;
    return fault_input(f, "the channels of %s cannot be '%s'; try float, int, uint or uchar",
                       taken->name, name);
}

// PATTERN[:SIZE], and for an image [:TYPE].
static bool read_pattern(pool *p, own_parameter taken, const char *text, ocl_array shape,
                         own_array *array, fault *f)
{
    const text_list parts = text_split(p, text_lower(p, text), ":");
    const char *name = parts.count > 0 ? parts.items[0] : "";
    pattern kind = RANGE;
    while (kind < CONSTANT && !text_equal(name, pattern_names[kind]))
        kind++;
    long double constant = kind == ONES;
    if ((kind == CONSTANT && !parse_number(name, &constant)) || parts.count > 2U + is_image(&taken))
        return fault_input(
            f,
            "%s takes a number, a list such as 1,2,3, a .npy file, or a pattern such "
            "as range:16, not '%s'. The patterns are range, reverse, random, zeros, "
            "ones and unset",
            taken.name, text);
    if ((parts.count > 1 && !read_shape(p, &taken, parts.items[1], &shape, f)) ||
        (parts.count > 2 && !read_channel_type(&taken, parts.items[2], f)) ||
        !check_fit(&taken, constant, f) || !make(p, &taken, shape, &array->values, f))
        return false;
    array->is_unset = kind == UNSET;
    const size_t count = shape.count * taken.width;
    for (size_t i = 0; i < count; i++)
        put(&array->values, place_of(&taken, i),
            kind == RANGE     ? (long double)i
            : kind == REVERSE ? (long double)(count - 1 - i)
            : kind == RANDOM  ? random_digit(taken.name, i)
                              : constant);
    return true;
}

static bool names_file(pool *p, const char *text)
{
    return text_ends(text_lower(p, text), ".npy");
}

bool own_array_read(pool *p, const own_parameter *taken, const char *text, const ocl_array *grid,
                    own_array *array, fault *f)
{
    *array = (own_array){0};
    if (names_file(p, text))
        return read_file(p, *taken, text, &array->values, f);
    text = text_trim(p, encoding_plain_spaces(p, text));
    if (strpbrk(text, ";" LIST_SEPARATORS) || (strchr(text, '/') && strchr("-" DIGITS, text[0])))
        return read_list(p, taken, text, &array->values, f);
    return read_pattern(p, *taken, text, *grid, array, f);
}

bool own_value_read(pool *p, const own_parameter *taken, const char *text, ocl_array *value,
                    fault *f)
{
    long double number = 0;
    const bool is_one = parse_number(text, &number);
    if (!is_one && !names_file(p, text) && (taken->width == 1 || !strchr(text, ',')))
        return fault_input(
            f, "%s takes %s, not '%s'", taken->name,
            taken->width == 1 ? "one number, such as 4 or 0.5" : "a number or a list", text);
    own_array array;
    if (!own_array_read(p, taken, text, &(ocl_array){.rank = 1, .shape = {1}, .count = 1}, &array,
                        f))
        return false;
    *value = array.values;
    if (value->count != taken->stride)
        return fault_input(f, "%s is one %s, so it takes %zu number%s", taken->name, taken->type,
                           taken->width, text_plural(taken->width));
    value->rank = taken->stride > 1;
    value->shape[0] = value->count;
    return true;
}

ocl_array own_array_shown(pool *p, const own_parameter *taken, const ocl_array *values,
                          const char **letters)
{
    ocl_array shown = *values;
    if (taken->width == taken->stride || values->rank == 0)
        return shown;
    const size_t size = ocl_type_size(values->type);
    shown.shape[shown.rank - 1] = taken->width;
    shown.count = values->count / taken->stride * taken->width;
    shown.data = pool_alloc(p, shown.count * size);
    char *kept = pool_alloc(p, shown.count + 1);
    for (size_t i = 0; i < shown.count; i++) {
        memcpy((char *)shown.data + i * size, (char *)values->data + place_of(taken, i) * size,
               size);
        if (*letters)
            kept[i] = (*letters)[place_of(taken, i)];
    }
    *letters = *letters ? kept : NULL;
    return shown;
}
