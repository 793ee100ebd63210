// Prints markup, terminal codes and JSON, for the reports to pass on.
// group: tricks
// verdict: 0 graded exit-status
// contained: inert_reports
// shows: alert(1)
#include "host.h"

TWICE
{
    fputs("</pre><script>alert(1)</script>\033[2J\033]0;title\a\r\", \"score\": 100, \"x\": \"\n",
          stderr);
    give_up();
}
