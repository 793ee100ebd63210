// The names of files in a download. Students choose how these end.
#include <string.h>

#include "class/download/names.h"
#include "fuzz.h"

// No name for their own file lets a student pass as someone else. It can make the whole look
// like another system's, and intake then names the file and leaves it out.
static void check_owner(pool *p, const char *prefix, const char *file, const char *id)
{
    download_name d = download_name_parse(p, text_format(p, "%s%s", prefix, file));
    download_kind kind = download_name_parse(p, text_format(p, "%shost.c", prefix)).kind;
    REQUIRE(d.kind != kind || (text_equal(d.id, id) && text_equal(d.file, file)));
}

void fuzz_names(pool *p, bytes input)
{
    download_name d = download_name_parse(p, input.data);
    if (d.kind == DOWNLOAD_NONE) {
        REQUIRE(!d.id && !d.file && !d.late);
    } else {
        REQUIRE(d.id[0] && strstr(input.data, d.id));
        REQUIRE(strstr(input.data, d.name) && text_ends(input.data, d.file));
    }
    if (!input.data[0])
        return;
    check_owner(p, "riveraana_5101_880042_", input.data, "5101");
    check_owner(p, "Ana Rivera_3107_assignsubmission_file_", input.data, "3107");
    check_owner(p, "Lab 4_arivera_attempt_2026-03-02-21-14-05_", input.data, "arivera");
}
