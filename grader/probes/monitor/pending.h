// Host memory that belongs to a transfer until the host learns that the transfer is complete.
//
// A read's data waits in the monitor, and its destination holds guarded garbage. A write's data is
// kept, to compare with its source later.
#ifndef MONITOR_PENDING_H
#define MONITOR_PENDING_H

#include "command.h"
#include "region.h"

// The bytes that a command takes from the host, even those that an earlier read has yet to deliver.
// The caller frees them or passes them on.
unsigned char *pending_take(const command *taker, const region *host);

// These two take over `packed`. A read may guard a larger region than it fills.
void pending_add_write(const command *writer, const region *host, unsigned char *packed);
void pending_add_read(const command *reader, const region *host, const region *guarded,
                      unsigned char *packed);

// Ends the transfers that use this memory, since it is about to be replaced. They must all come
// before the command, unless that is NULL.
void pending_settle(const command *replacer, const region *host);

// The current call reads this memory at once.
void pending_use_now(const region *host);

// Ends the transfers that the host now knows to be complete.
void pending_deliver(void);

void pending_disown_all(void);
void pending_report_at_exit(void);

#endif
