/* SPDX-License-Identifier: GPL-2.0 */
/* Searches the kernel stack of a task that is off the CPU and kept from resuming. */
#ifndef _SS_SLEEPER_H
#define _SS_SLEEPER_H

#include <linux/sched.h>

/*
 * Most waits put an entry on the waiter's stack that names the waiter. This calls
 * @match with the address of each word there that points at @task, innermost
 * first, until it returns true.
 */
bool ss_sleeper_find_entry(struct task_struct *task,
			   bool (*match)(struct task_struct *const *word,
					 void *data),
			   void *data);

/*
 * A function that will need a pointer after its sleep has it on the stack, or in
 * a saved register. This returns the first of those that @match accepts, or NULL.
 * Most of what @match is given is junk.
 */
void *ss_sleeper_find_pointer(struct task_struct *task,
			      bool (*match)(const void *pointer, const void *data),
			      const void *data);

#endif
