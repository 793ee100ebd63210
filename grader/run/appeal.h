// PoCL has faults of its own, and a limit on CPU time cannot tell a slow kernel from a stuck one. So
// where PoCL crashes or runs out of time on a case that is right and clean in the simulator, the
// simulator's verdict stands.
#ifndef RUN_APPEAL_H
#define RUN_APPEAL_H

#include "run/evidence.h"

// Whether PoCL is to blame for this failed build of a source that the simulator takes.
bool appeal_excuses_build(const machine *w, const build *b);

// Voids the runs on the device that the simulator overrules, and says so in the evidence. A case
// that it had left unfinished is simulated again with a far larger budget. `failed_build` is one
// that was excused, or NULL. The runs must be in the order of their cases.
void appeal_to_simulator(pool *p, evidence *e, const build *failed_build);

#endif
