// SPDX-License-Identifier: GPL-2.0
/* Kernel stack walks and user registers on arm64. */
#include <linux/sched/task_stack.h>
#include <asm/irq_regs.h>

#include "compat/versions.h"
#include "copy/arch.h"

struct ss_frame_record {
	unsigned long fp;
	unsigned long lr;
};

/* Pointer authentication uses the top bits, which are all ones in kernel text. */
static unsigned long ss_strip_signature(unsigned long address)
{
	return address | GENMASK(63, VA_BITS_MIN);
}

static bool ss_record_within(unsigned long fp, unsigned long low,
			     unsigned long high)
{
	return IS_ALIGNED(fp, sizeof(long)) && fp >= low &&
	       fp <= high - sizeof(struct ss_frame_record);
}

/*
 * The record of an exception is part of its saved registers. From 6.13 it is
 * empty, and the walk goes on from those registers.
 */
static __no_sanitize_address struct ss_frame_record
ss_read_record(unsigned long fp, unsigned long low, unsigned long high)
{
	const struct ss_frame_record *record = (const void *)fp;
	const struct pt_regs *regs =
		(void *)fp - offsetof(struct pt_regs, stackframe);

	if (!record->lr && (unsigned long)regs >= low &&
	    (unsigned long)(regs + 1) <= high && ss_is_exception_record(regs))
		return (struct ss_frame_record){ regs->regs[29], regs->pc };
	return *record;
}

/*
 * Frame records only ever lead up a stack, and at most once from this CPU's
 * interrupt stack to that of the task, so the walk ends on any junk.
 */
static __no_sanitize_address bool ss_walk_records(struct ss_capture *capture,
						  struct task_struct *task,
						  unsigned long fp)
{
	unsigned long last = (unsigned long)&task_pt_regs(task)->stackframe;
	unsigned long low = (unsigned long)task_stack_page(task);
	unsigned long high = low + THREAD_SIZE;
	unsigned long irq_low = current_stack_pointer;
	unsigned long irq_high = irq_low;
	struct ss_frame_record record;

	if (task == current && (irq_low < low || irq_low >= high))
		irq_high = ALIGN(irq_low, IRQ_STACK_SIZE);

	for (; fp != last; fp = record.fp) {
		if (ss_record_within(fp, irq_low, irq_high)) {
			record = ss_read_record(fp, irq_low, irq_high);
			irq_low = fp + sizeof(record);
		} else if (ss_record_within(fp, low, high)) {
			record = ss_read_record(fp, low, high);
			low = fp + sizeof(record);
			irq_low = irq_high;
		} else {
			return false;
		}
		if (!record.lr ||
		    !ss_capture_add_frame(capture, ss_strip_signature(record.lr)))
			return false;
	}
	return true;
}

bool ss_arch_walk(struct ss_capture *capture, struct task_struct *task,
		  struct pt_regs *regs)
{
	unsigned long fp = (unsigned long)__builtin_frame_address(0);

	if (regs) {
		ss_capture_add_frame(capture, regs->pc);
		fp = regs->regs[29];
	} else if (task != current) {
		ss_capture_add_frame(capture,
				     ss_strip_signature(thread_saved_pc(task)));
		fp = thread_saved_fp(task);
	}
	return ss_walk_records(capture, task, fp);
}

noinline void ss_arch_caller_regs(struct pt_regs *regs)
{
	const struct ss_frame_record *record = __builtin_frame_address(0);

	regs->pstate = PSR_MODE_EL1h;
	regs->pc = _RET_IP_;
	regs->regs[29] = record->fp;
}

struct pt_regs *ss_arch_irq_regs(void)
{
	return get_irq_regs();
}

unsigned int ss_arch_user_regs(u64 *out, const struct pt_regs *regs)
{
	unsigned int count = ARRAY_SIZE(regs->regs);

	memcpy(out, regs->regs, sizeof(regs->regs));
	out[count++] = regs->sp;
	out[count++] = regs->pc;
	return count;
}

bool ss_arch_compat(struct pt_regs *regs)
{
	return compat_user_mode(regs);
}

unsigned long ss_arch_thread_pointer(struct task_struct *task)
{
	if (task == current)
		return read_sysreg(tpidr_el0);
	return task->thread.uw.tp_value;
}

const unsigned long *ss_arch_saved_sp(struct task_struct *task)
{
	return (const unsigned long *)thread_saved_sp(task);
}

/* The context begins with x19 to x28. */
unsigned int ss_arch_saved_regs(unsigned long *out, struct task_struct *task)
{
	memcpy(out, &task->thread.cpu_context, SS_MAX_SAVED_REGS * sizeof(*out));
	return SS_MAX_SAVED_REGS;
}
