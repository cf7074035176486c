/* SPDX-License-Identifier: GPL-2.0 */
/* The stacks of Go's goroutines, which lie in its heap. */
#ifndef _SS_GOROUTINE_H
#define _SS_GOROUTINE_H

#include "copy/event.h"

/*
 * The bytes in use on the stack of the goroutine that @capture shows, or 0 if it
 * shows none. This reads current->mm, with interrupts off. The target can write
 * what is read, so the result may be any size up to Go's largest stack.
 */
unsigned long ss_goroutine_depth(const struct ss_capture *capture);

/* Whether @task has a signal stack such as Go gives each of its threads. */
bool ss_goroutine_possible(const struct task_struct *task);

/*
 * Go runs C code, and parts of its runtime, on the thread's own stack. If @capture
 * is of that, returns the stack pointer of the goroutine that asked for it, and sets
 * @depth as above. Otherwise returns 0.
 */
unsigned long ss_goroutine_caller(const struct ss_capture *capture,
				  unsigned long *depth);

#endif
