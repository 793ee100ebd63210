#include "ship/naming.h"

#include <ctype.h>
#include <string.h>

#include "base/encoding.h"
#include "base/file.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyz"

// Labs are listed in the order of their names, which is that of their numbers up to two digits.
enum { LARGEST_NUMBER = 99, LONGEST_NAME = 40 };

// What follows "NN-", or all of a name that has no number.
static const char *without_number(const char *name)
{
    size_t digits = strspn(name, DIGITS);
    return digits > 0 && name[digits] == '-' ? name + digits + 1 : name;
}

// A number too long to read counts as the largest there is.
static uint64_t number_of(pool *p, const char *name)
{
    uint64_t number = 0;
    const char *digits = text_copy(p, name, strspn(name, DIGITS));
    return !digits[0] || text_to_number(digits, &number) ? number : UINT64_MAX;
}

static uint64_t highest_number(pool *p, text_list paths, uint64_t highest)
{
    for (size_t i = 0; i < paths.count; i++) {
        const char *name = path_base(paths.items[i]);
        uint64_t number = without_number(name) == name ? 0 : number_of(p, name);
        if (number > highest && number <= LARGEST_NUMBER)
            highest = number;
    }
    return highest;
}

static const char *what_is_wrong(pool *p, const char *words)
{
    if (words[strspn(words, LETTERS DIGITS "-")] != '\0')
        return "may hold only the small letters a to z, digits and '-'";
    if (!strpbrk(words, LETTERS))
        return "needs a word";
    if (text_starts(words, "-") || text_ends(words, "-") || strstr(words, "--"))
        return "has a '-' that does not stand between two words";
    if (strlen(words) > LONGEST_NAME)
        return text_format(p, "has more than %d characters after its number", LONGEST_NAME);
    return NULL;
}

static const char *find_owner(pool *p, text_list taken, const char *name)
{
    for (size_t i = 0; i < taken.count; i++) {
        // "2d-notes" has no number, and must not be taken for lab 2.
        const char *folder = path_base(taken.items[i]);
        bool comparable = without_number(folder) != folder || strpbrk(name, LETTERS);
        if (comparable && lab_name_matches(p, folder, name))
            return taken.items[i];
    }
    return NULL;
}

static const char *title_of(pool *p, const char *words)
{
    char *title = text_join(p, text_split(p, words, "-"), " ");
    title[0] = (char)toupper((unsigned char)title[0]);
    return title;
}

bool naming_choose(pool *p, const char *wanted, text_list taken, text_list reserved,
                   lab_naming *chosen, fault *f)
{
    const char *words = without_number(wanted);
    const char *problem = what_is_wrong(p, words);
    if (problem)
        return fault_input(f, "the name '%s' %s; a good one is 18-box-blur, or just box-blur",
                           encoding_one_line(p, wanted, 100), problem);
    const char *owner = find_owner(p, taken, words);
    if (owner)
        return fault_input(f, "the name '%s' is taken by %s", words, owner);

    uint64_t next = highest_number(p, taken, highest_number(p, reserved, 0)) + 1;
    uint64_t number = words == wanted ? next : number_of(p, wanted);
    if (number > LARGEST_NUMBER)
        return fault_input(f, "a lab's number is at most %d; give a free one, as in NN-%s",
                           LARGEST_NUMBER, words);
    chosen->number = text_format(p, "%02u", (unsigned)number);
    owner = find_owner(p, taken, chosen->number);
    if (owner)
        return fault_input(f,
                           "the number %s is taken by %s; give another, or just '%s' for the next",
                           chosen->number, owner, words);
    chosen->folder = text_format(p, "%s-%s", chosen->number, words);
    chosen->title = title_of(p, words);
    return true;
}
