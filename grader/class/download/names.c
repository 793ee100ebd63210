// What the name of a student's file or folder says about it.
#include "class/download/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/encoding.h"

enum { UUID_LENGTH = 36, FIRST_UUID_REPEAT = 8 };

const char *name_as_utf8(pool *p, const char *name, const char *encoding)
{
    if (encoding_is_utf8(name))
        return name;
    const char *converted = encoding_convert(p, bytes_of(name), encoding, "UTF-8").data;
    return converted ? converted : encoding_one_line(p, name, strlen(name));
}

bool name_is_litter(const char *name)
{
    static const char *litter[] = {".git", "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"};
    return text_starts(name, "._") || text_list_has((text_list){litter, COUNT_OF(litter)}, name);
}

// RAR cannot be read, but it must not pass for a missing answer either.
const char *name_archive_stem(pool *p, const char *name)
{
    static const char *whole[] = {".zip", ".7z", ".tar", ".tgz", ".tbz", ".tbz2", ".txz", ".rar"};
    static const char *packed[] = {".gz", ".bz2", ".xz"};
    const char *lower = text_lower(p, name);
    const char *end = strrchr(lower, '.');
    if (end && text_list_has((text_list){packed, COUNT_OF(packed)}, end))
        end = strstr(lower, ".tar"); // also in "lab.tar-1.gz" and "lab.tar (1).gz"
    else if (end && !text_list_has((text_list){whole, COUNT_OF(whole)}, end))
        end = NULL;
    return end && end > lower ? text_copy(p, name, (size_t)(end - lower)) : NULL;
}

static bool starts_with_uuid(const char *text)
{
    return strspn(text, DIGITS "abcdefABCDEF-") >= UUID_LENGTH && text[8] == '-';
}

static bool starts_in_any_case(const char *text, const char *word)
{
    return strncasecmp(text, word, strlen(word)) == 0;
}

// The length of one mark that a copy gets: "-2", " 2", " (1)", " - Copy" or "-UUID".
static size_t mark_length(const char *text)
{
    size_t gap = strspn(text, " -");
    const char *mark = text + gap;
    size_t digits = strspn(mark + (*mark == '('), DIGITS);
    if (*mark == '(')
        return digits > 0 && mark[digits + 1] == ')' ? gap + digits + 2 : 0;
    if (gap == 0)
        return 0;
    if (starts_with_uuid(mark))
        return gap + UUID_LENGTH;
    if (starts_in_any_case(mark, "copy"))
        return gap + strlen("copy");
    return digits > 0 ? gap + digits : 0;
}

static const char *skip_marks(const char *text)
{
    while (mark_length(text) > 0)
        text += mark_length(text);
    return text;
}

// An editor may add ".txt", or the file's own ending once more.
static bool is_copy_of(const char *name, const char *wanted)
{
    const char *dot = strrchr(wanted, '.');
    const char *ending = dot ? dot : "";
    size_t stem = strlen(wanted) - strlen(ending);
    if (strncasecmp(name, wanted, stem) != 0)
        return false;
    const char *rest = skip_marks(name + stem);
    if (!starts_in_any_case(rest, ending))
        return false;
    rest = skip_marks(rest + strlen(ending));
    return !*rest || strcasecmp(rest, ".txt") == 0 || strcasecmp(rest, ending) == 0;
}

// A lab may want both pass.cl and pass-2.cl, so the longest name that fits is meant.
const char *name_wanted(const char *name, text_list wanted)
{
    const char *best = NULL;
    for (size_t i = 0; i < wanted.count; i++)
        if (is_copy_of(name, wanted.items[i]) && (!best || strlen(wanted.items[i]) > strlen(best)))
            best = wanted.items[i];
    return best;
}

const char *name_ending(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : "";
}

bool name_has_ending_of(const char *name, const char *wanted)
{
    const char *dot = name_ending(name);
    const char *ending = name_ending(wanted);
    size_t length = strlen(ending);
    if (*dot && strcasecmp(dot, ".txt") == 0 && (size_t)(dot - name) > length)
        return strncasecmp(dot - length, ending, length) == 0;
    return strcasecmp(dot, ending) == 0;
}

static bool is_among(pool *p, const char *word, const char *words)
{
    return strstr(words, text_format(p, " %s ", text_lower(p, word))) != NULL;
}

bool name_says_old(pool *p, const char *path)
{
    text_list words = text_split(p, path, "/ ._-()" DIGITS);
    for (size_t i = 0; i < words.count; i++)
        if (is_among(p, words.items[i], " old backup bak orig original starter "))
            return true;
    return text_ends(path, "~");
}

file_use name_use(pool *p, const char *path)
{
    static const char *const endings[] = {
        [USE_SOURCE] = " .c .cl .h .clh .cc .cpp .cxx .hpp .cu .ocl .opencl .inc .patch .diff ",
        [USE_DOCUMENT] = " .doc .docx .odt .rtf .pages .pdf .ppt .pptx .ipynb .htm .html .png .jpg "
                         ".jpeg .heic .url .webloc .lnk ",
        [USE_PRODUCT] = " .o .obj .a .so .dll .dylib .exe .out .d .pdb .npy .log .pgm .ppm ",
    };
    for (file_use use = USE_SOURCE; use <= USE_PRODUCT; use++)
        if (is_among(p, name_ending(path), endings[use]))
            return use;
    return USE_UNKNOWN;
}

uint64_t name_canvas_repeat(const char *name)
{
    const char *dot = strrchr(name, '.');
    if (dot && dot - name > UUID_LENGTH && starts_with_uuid(dot - UUID_LENGTH))
        return FIRST_UUID_REPEAT;
    const char *dash = strrchr(name, '-');
    return dash && dash + 1 + strspn(dash + 1, DIGITS) == dot ? strtoull(dash + 1, NULL, 10) : 0;
}

// 4 for "04-grid-rounding", or -1. A date or a student's number has more digits.
static long folder_number(const char *name)
{
    size_t digits = strspn(name, DIGITS);
    bool fits = digits >= 1 && digits <= 2 && name[digits] == '-';
    return fits && isalpha((unsigned char)name[digits + 1]) ? strtol(name, NULL, 10) : -1;
}

// 4 for "Lab 4" or "lab_04.zip", or -1.
static long spoken_number(const char *name)
{
    const char *rest = starts_in_any_case(name, "lab") ? name + 3 : "";
    rest += strspn(rest, " _-");
    return isdigit((unsigned char)*rest) ? strtol(rest, NULL, 10) : -1;
}

// The folder of a lab overrules those around it.
static location_kind enter_folder(location_kind outer, const char *name, bool in_labs,
                                  const char *lab)
{
    long ours = folder_number(lab);
    if (strcasecmp(name, lab) == 0 || (ours >= 0 && folder_number(name) == ours))
        return in_labs || outer == LOCATION_COURSE_LAB ? LOCATION_COURSE_LAB : LOCATION_THIS_LAB;
    if (outer == LOCATION_COURSE_LAB)
        return outer;
    if (folder_number(name) >= 0)
        return LOCATION_ASIDE;
    if (spoken_number(name) < 0 || outer == LOCATION_ASIDE)
        return outer;
    if (spoken_number(name) != ours)
        return LOCATION_OTHER_LAB;
    return in_labs ? LOCATION_COURSE_LAB : LOCATION_THIS_LAB;
}

file_location name_location(pool *p, const char *path, const char *lab)
{
    text_list steps = text_split(p, path, "/");
    file_location at = {.kind = LOCATION_PLAIN};
    bool aside = false;
    for (size_t i = 0; i < steps.count; i++)
        if (steps.items[i][0] == '.' || name_is_litter(steps.items[i]))
            return (file_location){.kind = LOCATION_HIDDEN};
    for (size_t i = 0; i + 1 < steps.count; i++) {
        const char *name = steps.items[i];
        bool in_labs = i > 0 && text_equal(steps.items[i - 1], "labs");
        aside = aside || text_equal(name, "solutions") || text_equal(name, "build");
        at.kind = enter_folder(at.kind, name, in_labs, lab);
        if (in_labs && !aside && (at.kind == LOCATION_COURSE_LAB || folder_number(name) >= 0))
            at.course = text_format(p, "%s%s", text_join(p, (text_list){steps.items, i - 1}, "/"),
                                    i > 1 ? "/" : "");
    }
    at.kind = aside ? LOCATION_ASIDE : at.kind;
    return at;
}
