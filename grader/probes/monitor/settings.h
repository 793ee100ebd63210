// The settings in the file that CLKIT_SETTINGS names. docs/probes.md says what each one does.
#ifndef MONITOR_SETTINGS_H
#define MONITOR_SETTINGS_H

#include "case_format.h"
#include "real.h"

extern case_settings settings; // without a profile, its limits are SIZE_MAX

// A missing file sets nothing. An unreadable file or a faulty line ends the program with status 2.
void settings_load(void);

#endif
