// Reading and writing .npy files. One holds, in this order:
//
//     \x93NUMPY     a magic string
//     1 0           the format's version, in two bytes
//     118 0         the header's length: two bytes in version 1, four in versions 2 and 3
//     {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }    the header, padded
//     ...           the elements
//
// Elements are copied as they are, so the host must be little-endian.
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif

#include "ocl_array.h"

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the .npy reader needs a little-endian host"
#endif

enum { MAGIC_BYTES = 6, VERSION_BYTES = 2, WRITTEN_HEADER_BYTES = 118 };

static const char magic[] = "\x93NUMPY";
static const char malformed[] = "the .npy header is malformed";
static const char cut_short[] = "the file ends inside the .npy header";
static const char unknown_type[] = "the elements are not integers, float32 or float64";

// NumPy's code for each type: its kind, then its size in bytes.
static const char *const type_codes[] = {
    [OCL_CHAR] = "i1",  [OCL_UCHAR] = "u1",  [OCL_SHORT] = "i2", [OCL_USHORT] = "u2",
    [OCL_INT] = "i4",   [OCL_UINT] = "u4",   [OCL_LONG] = "i8",  [OCL_ULONG] = "u8",
    [OCL_FLOAT] = "f4", [OCL_DOUBLE] = "f8",
};

// Bytes that are still to be read. They need not end in a zero.
typedef struct {
    const unsigned char *next;
    size_t left;
} span;

// Splits off the first `count` bytes, which must be there.
static span take(span *text, size_t count)
{
    span front = {text->next, count};
    text->next += count;
    text->left -= count;
    return front;
}

static bool starts_with(span text, const char *word)
{
    return text.left >= strlen(word) && memcmp(text.next, word, strlen(word)) == 0;
}

static bool equals(span text, const char *word)
{
    return text.left == strlen(word) && starts_with(text, word);
}

static void skip_spaces(span *text)
{
    while (starts_with(*text, " ") || starts_with(*text, "\n"))
        take(text, 1);
}

static bool take_word(span *text, const char *word)
{
    skip_spaces(text);
    if (!starts_with(*text, word))
        return false;
    take(text, strlen(word));
    return true;
}

static bool take_string(span *text, span *contents)
{
    if (!take_word(text, "'") && !take_word(text, "\""))
        return false;
    const unsigned char *end = memchr(text->next, text->next[-1], text->left);
    if (!end)
        return false;
    *contents = take(text, (size_t)(end - text->next));
    take(text, 1);
    return true;
}

// A number too large for a size_t becomes SIZE_MAX, which no shape may hold.
static bool take_number(span *text, size_t *number)
{
    skip_spaces(text);
    size_t left_before = text->left;
    *number = 0;
    while (text->left > 0 && *text->next >= '0' && *text->next <= '9') {
        size_t digit = (size_t)(*take(text, 1).next - '0');
        *number = *number > (SIZE_MAX - digit) / 10 ? SIZE_MAX : *number * 10 + digit;
    }
    if (text->left == left_before)
        return false;
    take_word(text, "L"); // Python 2 marked long integers so
    return true;
}

static const char *parse_type(span *text, ocl_array *header)
{
    span code;
    if (!take_string(text, &code) || code.left == 0)
        return unknown_type;
    span order = take(&code, 1);
    if (equals(order, ">"))
        return "the elements are big-endian, and only little-endian ones are supported";
    if (!equals(order, "<") && !equals(order, "|") && !equals(order, "="))
        return unknown_type;
    for (size_t type = 0; type < sizeof type_codes / sizeof *type_codes; type++) {
        if (equals(code, type_codes[type])) {
            header->type = (ocl_type)type;
            return NULL;
        }
    }
    return unknown_type;
}

static const char *parse_order(span *text)
{
    if (take_word(text, "True"))
        return "the elements are in Fortran order, and only C order is supported";
    return take_word(text, "False") ? NULL : malformed;
}

static const char *parse_shape(span *text, ocl_array *header)
{
    if (!take_word(text, "("))
        return malformed;
    header->rank = 0;
    while (!take_word(text, ")")) {
        size_t size;
        if (!take_number(text, &size))
            return malformed;
        if (header->rank == OCL_MAX_RANK)
            return "the array has more than 3 dimensions";
        header->shape[header->rank++] = size;
        if (!take_word(text, ","))
            return take_word(text, ")") ? NULL : malformed;
    }
    return NULL;
}

enum { SEEN_TYPE = 1, SEEN_ORDER = 2, SEEN_SHAPE = 4, SEEN_ALL = 7 };

static const char *parse_entry(span *text, ocl_array *header, unsigned *seen)
{
    span key;
    if (!take_string(text, &key) || !take_word(text, ":"))
        return malformed;
    if (equals(key, "descr")) {
        *seen |= SEEN_TYPE;
        return parse_type(text, header);
    }
    if (equals(key, "fortran_order")) {
        *seen |= SEEN_ORDER;
        return parse_order(text);
    }
    if (equals(key, "shape")) {
        *seen |= SEEN_SHAPE;
        return parse_shape(text, header);
    }
    return malformed;
}

// The header is a Python dictionary. Its type, rank and shape go into `header`.
static const char *parse_header(span text, ocl_array *header)
{
    if (!take_word(&text, "{"))
        return malformed;
    unsigned seen = 0;
    bool more_may_follow = true;
    while (!take_word(&text, "}")) {
        const char *problem = more_may_follow ? parse_entry(&text, header, &seen) : malformed;
        if (problem)
            return problem;
        more_may_follow = take_word(&text, ",");
    }
    skip_spaces(&text);
    return seen == SEEN_ALL && text.left == 0 ? NULL : malformed;
}

// Splits off the header's text, and leaves the elements in `file`.
static const char *take_header(span *file, span *text)
{
    if (!starts_with(*file, magic))
        return "it is not a .npy file";
    take(file, MAGIC_BYTES);
    if (file->left < VERSION_BYTES)
        return cut_short;
    const unsigned char *version = take(file, VERSION_BYTES).next;
    if (version[0] < 1 || version[0] > 3 || version[1] != 0)
        return "the .npy version is not 1.0, 2.0 or 3.0";

    size_t length_bytes = version[0] == 1 ? 2 : 4;
    if (file->left < length_bytes)
        return cut_short;
    uint32_t length = 0;
    memcpy(&length, take(file, length_bytes).next, length_bytes);
    if (file->left < length)
        return cut_short;
    *text = take(file, length);
    return NULL;
}

// Checked before any memory is set aside, so that a small file cannot ask for a lot.
static const char *check_length(const ocl_array *header, size_t data_bytes)
{
    ocl_array described;
    const char *problem = ocl_array_describe(&described, header->type, header->rank, header->shape);
    if (problem)
        return problem;
    if (data_bytes < ocl_array_bytes(&described))
        return "the file has less data than its shape needs";
    if (data_bytes > ocl_array_bytes(&described))
        return "the file has more data than its shape needs";
    return NULL;
}

const char *ocl_array_parse(ocl_array *array, const void *bytes, size_t size)
{
    span file = {bytes, size};
    span text = {0};
    ocl_array header = {0};
    *array = (ocl_array){0};

    const char *problem = take_header(&file, &text);
    if (!problem)
        problem = parse_header(text, &header);
    if (!problem)
        problem = check_length(&header, file.left);
    if (!problem)
        problem = ocl_array_make(array, header.type, header.rank, header.shape);
    if (!problem)
        memcpy(array->data, file.next, file.left);
    return problem;
}

static const char *read_array(ocl_array *array, FILE *file, size_t size)
{
    void *bytes = malloc(size + 1);
    if (!bytes)
        return "there is not enough memory for the file";
    const char *problem = fread(bytes, 1, size, file) == size ? ocl_array_parse(array, bytes, size)
                                                              : "the file cannot be read";
    free(bytes);
    return problem;
}

const char *ocl_array_load(ocl_array *array, const char *path)
{
    *array = (ocl_array){0};
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOENT ? "there is no such file" : "the file cannot be opened";
    if (!S_ISREG(status.st_mode))
        return "it is not a regular file";
    FILE *file = fopen(path, "rb");
    if (!file)
        return "the file cannot be opened";
    const char *problem = read_array(array, file, (size_t)status.st_size);
    fclose(file);
    return problem;
}

// Every header that we write fits in 118 bytes, which starts the elements at byte 128.
static void write_header(const ocl_array *array, FILE *file)
{
    fprintf(file, "%s%c%c%c%c", magic, 1, 0, WRITTEN_HEADER_BYTES, 0);
    int length = fprintf(file, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                         ocl_type_size(array->type) == 1 ? '|' : '<', type_codes[array->type]);
    for (size_t axis = 0; axis < array->rank; axis++)
        length += fprintf(file, "%s%zu", axis > 0 ? ", " : "", array->shape[axis]);
    length += fprintf(file, "%s), }", array->rank == 1 ? "," : "");
    fprintf(file, "%*s", WRITTEN_HEADER_BYTES - length, "\n");
}

const char *ocl_array_save(const ocl_array *array, const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return errno == ENOENT ? "its folder does not exist" : "the file cannot be created";
    write_header(array, file);
    fwrite(array->data, 1, ocl_array_bytes(array), file);
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        return "the file cannot be written in full";
    return NULL;
}
