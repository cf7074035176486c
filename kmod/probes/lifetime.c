// SPDX-License-Identifier: GPL-2.0
/* Gives new threads their records, and follows their names. */
#include "probes/cost.h"
#include "probes/sched.h"
#include "probes/timer.h"

static void ss_sched_add_thread(struct ss_sampler *sampler,
				struct ss_thread *thread,
				struct task_struct *task)
{
	raw_spin_lock(&thread->lock);
	/* An attach may have found the task first. */
	if (ss_thread_table_add(&sampler->accounts.threads, thread, task, false)) {
		ss_ident_read(&thread->ident, &sampler->accounts.output, task);
		ss_account_update(thread,
				  ss_timer_read(this_cpu_ptr(sampler->cpus)));
		WRITE_ONCE(thread->phase, SS_QUEUED);
		thread->attached = true;
		ss_thread_table_mark_changed(&sampler->accounts.threads, thread);
	}
	raw_spin_unlock(&thread->lock);
}

void ss_sched_newtask(void *data, struct task_struct *task, ss_clone_flags_t flags)
{
	struct ss_sampler *sampler = data;
	struct ss_thread *thread =
		ss_thread_table_find(&sampler->accounts.threads, current);
	unsigned long irqs;

	if (!thread || thread->outside ||
	    !(flags & CLONE_THREAD || sampler->children))
		return;

	local_irq_save(irqs);
	thread = ss_thread_table_get_free(&sampler->accounts.threads);
	if (thread)
		ss_sched_add_thread(sampler, thread, task);
	else
		atomic64_inc(&sampler->accounts.missed_threads);
	if (ss_thread_table_low(&sampler->accounts.threads))
		ss_output_wake_worker(&sampler->accounts.output);
	__this_cpu_add(sampler->cpus->transitions, SS_TRANSITIONS_PER_RECORD);
	local_irq_restore(irqs);
}

void ss_sched_rename(void *data, struct task_struct *task, const char *name)
{
	struct ss_sampler *sampler = data;
	struct ss_thread *thread =
		ss_thread_table_find(&sampler->accounts.threads, task);
	unsigned long irqs;

	if (!thread)
		return;
	raw_spin_lock_irqsave(&thread->lock, irqs);
	/* Another thread may rename one that is dying. */
	if (thread->task == task)
		ss_account_rename(&sampler->accounts, thread, name,
				  ss_timer_read_task(sampler, task).count);
	raw_spin_unlock_irqrestore(&thread->lock, irqs);
}
