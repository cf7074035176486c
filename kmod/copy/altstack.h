/* SPDX-License-Identifier: GPL-2.0 */
/* Alternate signal stacks, as set up by sigaltstack(). */
#ifndef _SS_ALTSTACK_H
#define _SS_ALTSTACK_H

#include <linux/sched.h>

/* The bytes in use on @task's alternate signal stack, or 0 if @sp is not on it. */
static inline unsigned long ss_altstack_depth(const struct task_struct *task,
					      unsigned long sp)
{
	unsigned long offset = sp - task->sas_ss_sp;

	return offset < task->sas_ss_size ? task->sas_ss_size - offset : 0;
}

/*
 * The stack pointer that the outermost handler interrupted, or 0. @copy holds
 * the @size bytes from @sp to the top of the alternate stack at @base. The
 * target can write them, so the result may be any address.
 */
unsigned long ss_altstack_interrupted_sp(const u8 *copy, u32 size,
					 unsigned long sp, unsigned long base);

#endif
