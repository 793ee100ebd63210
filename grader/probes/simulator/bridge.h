// What the simulator's plug-in tells the monitor. The monitor also runs without the plug-in, so it
// looks these functions up with dlsym.
#ifndef SIMULATOR_BRIDGE_H
#define SIMULATOR_BRIDGE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// An id for the global buffer that was allocated most recently, or 0. Ids are never reused.
uint64_t clkit_sim_last_buffer(void);

// Gives {read begin, read end, written begin, written end}: the bytes of the buffer that kernels
// have touched since the last call for it. A range whose begin equals its end is empty.
void clkit_sim_take_touched(uint64_t buffer, size_t range[4]);

// Which bytes of one of those ranges were touched: a bit for each byte of the buffer, lowest first,
// up to the range's end. It is NULL if the range has no gaps. Ask before taking the range, and free
// the result.
unsigned char *clkit_sim_copy_marks(uint64_t buffer, int written);

#ifdef __cplusplus
}
#endif

#endif
