/* SPDX-License-Identifier: GPL-2.0 */
/* Tells cheaply whether current is still where it was at an earlier capture. */
#ifndef _SS_CALL_SITE_H
#define _SS_CALL_SITE_H

#include <linux/ptrace.h>
#include <linux/sched.h>

#define SS_CALL_SITE_BYTES 512

/* Its user must keep interrupts off, and zeroes it to begin with. */
struct ss_call_site {
	const struct task_struct *task; /* Only ever compared. */
	unsigned long kernel_sp;
	struct pt_regs user_regs;
	bool has_stack;
	u8 user_stack[SS_CALL_SITE_BYTES]; /* The innermost bytes. */
};

/*
 * Makes @site describe current, and returns whether it did so already. The user
 * stack is read only once all else matches, so the third call from one place is the
 * first to return true. None does in an interrupt or a kernel thread.
 */
bool ss_call_site_update(struct ss_call_site *site);

#endif
