// SPDX-License-Identifier: GPL-2.0
/* Compares the task, its depth in the kernel, its registers and its user stack. */
#include <linux/sched/task_stack.h>

#include "copy/call_site.h"
#include "copy/capture.h"
#include "copy/user_memory.h"

static noinline bool ss_call_site_update_stack(struct ss_call_site *site)
{
	u8 stack[SS_CALL_SITE_BYTES] = {};

	if (!ss_user_memory_read(stack, current_user_stack_pointer(),
				 sizeof(stack), false)) {
		site->has_stack = false;
		return false;
	}
	if (site->has_stack && !memcmp(site->user_stack, stack, sizeof(stack)))
		return true;
	memcpy(site->user_stack, stack, sizeof(stack));
	site->has_stack = true;
	return false;
}

bool ss_call_site_update(struct ss_call_site *site)
{
	const struct pt_regs *regs = task_pt_regs(current);
	unsigned long kernel_sp = current_stack_pointer;

	lockdep_assert_irqs_disabled();
	if (!in_task() || !ss_capture_mm(current)) {
		site->task = NULL;
		return false;
	}
	if (site->task == current && site->kernel_sp == kernel_sp &&
	    !memcmp(&site->user_regs, regs, sizeof(*regs)))
		return ss_call_site_update_stack(site);

	site->task = current;
	site->kernel_sp = kernel_sp;
	site->user_regs = *regs;
	site->has_stack = false;
	return false;
}
