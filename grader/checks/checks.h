// From evidence to a result. Nothing here runs anything.
#ifndef CHECKS_CHECKS_H
#define CHECKS_CHECKS_H

#include "evidence/evidence.h"

// `replay` is the command that grades this submission again, up to its --seed.
result *checks_judge(pool *p, const evidence *e, const char *replay);

// Drops diagnoses that an earlier check has given, and marks those that another explains.
void checks_fold(pool *p, const evidence *e, result *r);

// Fails if the lab names a diagnosis that neither it nor the catalogue defines.
bool checks_know_diagnoses(const kit *k, fault *f);

#endif
