// The measures of the cost model (docs/cost-model.md).
#ifndef SIMULATOR_WATCH_COUNTS_H
#define SIMULATOR_WATCH_COUNTS_H

#include "base/event.h"

#define ENUMERATE(name, text) name,
typedef enum { KERNEL_MEASURES(ENUMERATE) MEASURE_COUNT } measure;
#undef ENUMERATE

#endif
