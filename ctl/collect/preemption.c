// SPDX-License-Identifier: GPL-2.0
/* Matches the innermost frames of a kernel stack against the ways to be preempted. */
#include "collect/preemption.h"

#include "waits/functions.h"

#define SCHEDULER "switch_to schedule"
#define PREEMPTION \
	"*preempt_schedule* *cond_resched* *exit_to_user_mode* irqentry_exit* do_notify_resume"
#define INTERRUPT \
	"sysvec_* asm_sysvec_* *common_interrupt fred_* asm_fred_* el0_interrupt el1_interrupt el0_irq* el1_irq* el0t_64_irq* el1h_64_irq*"
/* The way back to user mode may be inlined into these. */
#define SYSCALL "do_syscall_64 el0_svc"

/* The innermost frame that is no inlined call. */
static u32 skip_inlined(const struct dictionary *dict, u32 stack)
{
	while (stack &&
	       dictionary_frame_at(dict, dictionary_stack_at(dict, stack)->frame)
			       ->flags &
		       FRAME_INLINED)
		stack = dictionary_stack_at(dict, stack)->caller;
	return stack;
}

static bool is_in(const struct dictionary *dict, u32 stack, const char *names)
{
	u32 frame = dictionary_stack_at(dict, skip_inlined(dict, stack))->frame;

	return stack &&
	       function_is_among(dictionary_text(dict,
						 dictionary_frame_at(dict, frame)
							 ->function),
				 names);
}

static u32 skip(const struct dictionary *dict, u32 stack, const char *names)
{
	while (is_in(dict, stack, names))
		stack = dictionary_stack_at(dict, skip_inlined(dict, stack))->caller;
	return stack;
}

u32 preemption_strip(const struct dictionary *dict, u32 kernel_stack)
{
	u32 caller = skip(dict, kernel_stack, SCHEDULER);
	u32 preempted;

	if (caller == kernel_stack)
		return kernel_stack;
	preempted = skip(dict, skip(dict, caller, PREEMPTION), INTERRUPT);
	return preempted != caller || is_in(dict, caller, SYSCALL) ?
		       preempted :
		       kernel_stack;
}
