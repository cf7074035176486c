/* SPDX-License-Identifier: GPL-2.0 */
/* Takes the capture that the module would, but with ptrace. x86-64 only. */
#ifndef SELFTESTS_STACKS_TRACED_H
#define SELFTESTS_STACKS_TRACED_H

#include "symbols/user_capture.h"

/* Stops a thread, to be waited for. Fails for a leader that has exited. */
bool traced_seize(u32 tid);

/* Of a thread that is stopped, with up to @cap bytes of stack. To be freed. */
struct user_capture *traced_capture(u32 tgid, u32 tid, size_t cap);

/* Adds up to @cap bytes of the goroutine that a thread of Go runs C or the runtime for. */
void traced_add_goroutine(struct user_capture *capture, size_t cap);

#endif
