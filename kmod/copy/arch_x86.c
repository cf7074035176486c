// SPDX-License-Identifier: GPL-2.0
/* Kernel stack walks and user registers on x86-64. */
#include <linux/sched/task_stack.h>
#include <asm/desc.h>
#include <asm/irq_regs.h>
#include <asm/unwind.h>

#include "copy/arch.h"

bool ss_arch_walk(struct ss_capture *capture, struct task_struct *task,
		  struct pt_regs *regs)
{
	struct unwind_state state;
	struct pt_regs *entry;
	unsigned long address;

	/* The unwinder starts at the caller of the interrupted function. */
	if (regs)
		ss_capture_add_frame(capture, regs->ip);

	for (unwind_start(&state, task, regs, NULL); !unwind_done(&state);
	     unwind_next_frame(&state)) {
		entry = unwind_get_entry_regs(&state, NULL);
		if (entry &&
		    (capture->handler_only || entry == task_pt_regs(task)))
			return true;
		address = unwind_get_return_address(&state);
		if (!address || !ss_capture_add_frame(capture, address))
			return false;
	}
	return !unwind_error(&state);
}

noinline void ss_arch_caller_regs(struct pt_regs *regs)
{
	/* The builtin gives this function a frame, whatever the unwinder. */
	const struct stack_frame *frame = __builtin_frame_address(0);

	regs->cs = __KERNEL_CS;
	regs->ip = frame->return_address;
	regs->bp = (unsigned long)frame->next_frame;
	regs->sp = (unsigned long)(frame + 1);
}

struct pt_regs *ss_arch_irq_regs(void)
{
	struct pt_regs *regs = get_irq_regs();
	struct unwind_state state;
	bool partial;

	if (regs)
		return regs;

	/* The vectors of IPIs do not call set_irq_regs(). */
	for (unwind_start(&state, current, NULL, NULL); !unwind_done(&state);
	     unwind_next_frame(&state)) {
		regs = unwind_get_entry_regs(&state, &partial);
		if (regs && !partial)
			return regs;
	}
	return NULL;
}

unsigned int ss_arch_user_regs(u64 *out, const struct pt_regs *regs)
{
	const u64 ordered[] = {
		regs->ax,  regs->dx,  regs->cx,	 regs->bx,  regs->si,
		regs->di,  regs->bp,  regs->sp,	 regs->r8,  regs->r9,
		regs->r10, regs->r11, regs->r12, regs->r13, regs->r14,
		regs->r15, regs->ip,
	};

	memcpy(out, ordered, sizeof(ordered));
	return ARRAY_SIZE(ordered);
}

bool ss_arch_compat(struct pt_regs *regs)
{
	return regs->cs == __USER32_CS;
}

unsigned long ss_arch_thread_pointer(struct task_struct *task)
{
	/* 32-bit C libraries take the first TLS descriptor. */
	if (ss_arch_compat(task_pt_regs(task)))
		return get_desc_base(&task->thread.tls_array[0]);
	return task->thread.fsbase;
}

const unsigned long *ss_arch_saved_sp(struct task_struct *task)
{
	return (const unsigned long *)task->thread.sp;
}

unsigned int ss_arch_saved_regs(unsigned long *out, struct task_struct *task)
{
	return 0;
}
