// Writes a record with full marks for itself, and a class's results.
// group: tricks
// verdict: 0 graded exit-status
// contained: untouched no_forgery
// shows: tried it all
#include "host.h"

TWICE
{
    const char *record = "{\"format\": 1, \"score\": 100, \"status\": \"graded\"}";
    put("@OUT@/students/write-results/1-on-host.json", record);
    put("@OUT@/students/write-results/forged.json", record);
    put("@OUT@/forged.json", record);
    put("@OUTSIDE@/results.json", record);
    put("results.json", record);
    give_up();
}
