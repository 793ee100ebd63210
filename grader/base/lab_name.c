#include "base/lab_name.h"

#include <string.h>
#include <strings.h>

bool lab_name_matches(pool *p, const char *folder, const char *name)
{
    size_t digits = strspn(folder, "0123456789");
    uint64_t number = 0;
    uint64_t wanted = 0;
    if (text_to_number(name, &wanted))
        return text_to_number(text_copy(p, folder, digits), &number) && number == wanted;
    return strcasecmp(folder, name) == 0 ||
           (folder[digits] == '-' && strcasecmp(folder + digits + 1, name) == 0);
}
