/* SPDX-License-Identifier: GPL-2.0 */
/* Lets sampctl exit while a call of its own waits for a FUSE server. */
#ifndef SAMPCTL_UTIL_HELPER_PROCESS_H
#define SAMPCTL_UTIL_HELPER_PROCESS_H

#include <stdbool.h>

/* A helper costs more than opening a file does, so use one only if this holds. */
bool fuse_may_be_mounted(void);

/*
 * Calls @fn in a child process, and waits for it. The child has the memory, the
 * thread-local variables and the descriptors of the calling thread, and 128 KiB of
 * its stack. Returns false if no process could be made.
 */
bool run_in_helper_process(void (*fn)(void *data), void *data);

#endif
