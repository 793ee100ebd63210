// Numbers, moments and lengths of time. What is accepted agrees with the C library.
#include "class/export/values.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "fuzz.h"

static void check_number(const char *text)
{
    double number = 0;
    if (value_number(text, &number, NULL))
        return;
    char *end = NULL;
    double plain = strtod(text, &end);
    REQUIRE(isfinite(number) && number >= 0);
    REQUIRE(*end || fabs(number - plain) <= 1e-12 * plain);
}

static void check_moment(pool *p, const char *text)
{
    int64_t moment = 0;
    if (value_date(p, text, &moment))
        return;
    struct tm civil;
    char iso[64];
    REQUIRE(gmtime_r(&(time_t){moment}, &civil));
    // An offset can carry a moment out of the years that may be written.
    if (civil.tm_year < 70 || civil.tm_year + 1900 > 9999)
        return;
    strftime(iso, sizeof iso, "%Y-%m-%dT%H:%M:%SZ", &civil);
    int64_t again = 0;
    REQUIRE(!value_date(p, iso, &again) && again == moment);
}

void fuzz_values(pool *p, bytes input)
{
    int64_t seconds = 0;
    check_number(input.data);
    check_moment(p, input.data);
    REQUIRE(value_duration(p, input.data, &seconds) || seconds >= 0);
}
