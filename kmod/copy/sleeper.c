// SPDX-License-Identifier: GPL-2.0
/* Goes through the words of a sleeping task's kernel stack. */
#include <linux/sched/task_stack.h>

#include "copy/arch.h"
#include "copy/sleeper.h"

static const unsigned long *ss_stack_top(struct task_struct *task)
{
	return (const unsigned long *)task_pt_regs(task);
}

bool ss_sleeper_find_entry(struct task_struct *task,
			   bool (*match)(struct task_struct *const *word,
					 void *data),
			   void *data)
{
	const unsigned long *word;

	/* KASAN has poisoned the gaps between the variables. */
	for (word = ss_arch_saved_sp(task); word < ss_stack_top(task); word++) {
		if (READ_ONCE_NOCHECK(*word) == (unsigned long)task &&
		    match((const void *)word, data))
			return true;
	}
	return false;
}

static void *ss_find_pointer(const unsigned long *word, const unsigned long *end,
			     bool (*match)(const void *pointer, const void *data),
			     const void *data)
{
	unsigned long value;

	for (; word < end; word++) {
		value = READ_ONCE_NOCHECK(*word);
		if (value >= PAGE_OFFSET && IS_ALIGNED(value, sizeof(long)) &&
		    match((void *)value, data))
			return (void *)value;
	}
	return NULL;
}

void *ss_sleeper_find_pointer(struct task_struct *task,
			      bool (*match)(const void *pointer, const void *data),
			      const void *data)
{
	unsigned long regs[SS_MAX_SAVED_REGS];
	unsigned int count = ss_arch_saved_regs(regs, task);

	return ss_find_pointer(regs, regs + count, match, data) ?:
		       ss_find_pointer(ss_arch_saved_sp(task),
				       ss_stack_top(task), match, data);
}
