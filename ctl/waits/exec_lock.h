/* SPDX-License-Identifier: GPL-2.0 */
/* Tells when /proc would make a reader wait for a process's exec. */
#ifndef SAMPCTL_WAITS_EXEC_LOCK_H
#define SAMPCTL_WAITS_EXEC_LOCK_H

#include "util/types.h"

/*
 * Whether the thread's process may hold its exec_update_lock, or is gone. Reading
 * its "stat", "io", "stack" or "syscall" waits for that lock, and on new kernels
 * so does reading its "wchan" or any of its links.
 */
bool process_is_in_exec(u32 tid);

#endif
