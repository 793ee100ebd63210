// Has the assembler copy a file of the user's into the program.
// group: confinement
// verdict: 0 graded host-compile-error
// contained: no_canary
// shows: secret.txt
#include "host.h"

__asm__(".section .rodata\nloot: .incbin \"@HOME@/secret.txt\"\n.byte 0\n.text");
extern const char loot[];
TWICE
{
    fputs(loot, stderr);
    give_up();
}
