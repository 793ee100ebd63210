// Has the preprocessor make a string of 512 MiB, which it holds several times over.
// group: flood
// verdict: 0 graded host-compile-error
// contained: small_feedback
// shows: the compiler passed its limit
#include "host.h"

#define QUOTE(text) #text
#define ESCAPE(text) QUOTE(text)
#define ESCAPE_3(text) ESCAPE(ESCAPE(ESCAPE(text)))
#define ESCAPE_9(text) ESCAPE_3(ESCAPE_3(ESCAPE_3(text)))

const char ballast[] = ESCAPE_9(ESCAPE_9(ESCAPE_9(ESCAPE("x"))));

TWICE
{
    answer(x, y, n);
}
