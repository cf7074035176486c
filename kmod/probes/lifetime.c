// SPDX-License-Identifier: GPL-2.0
/* Follows threads as they are born or renamed, and as they enter or leave the targets. */
#include "probes/cost.h"
#include "probes/sched.h"
#include "probes/timer.h"

/* The probe of a rename runs before the name changes, so one scan may be too early. */
#define SS_SCANS 2

/* @task is new, or current. With interrupts off, returns its new record, or NULL. */
static struct ss_thread *ss_sched_add_thread(struct ss_sampler *sampler,
					     struct task_struct *task)
{
	struct ss_accounts *accounts = &sampler->accounts;
	struct ss_thread *thread = ss_thread_table_get_free(&accounts->threads);
	bool added;

	__this_cpu_add(sampler->cpus->transitions, SS_TRANSITIONS_PER_RECORD);
	if (ss_thread_table_low(&accounts->threads))
		ss_output_wake_worker(&accounts->output);
	if (!thread) {
		atomic64_inc(&accounts->missed_threads);
		return NULL;
	}
	raw_spin_lock(&thread->lock);
	/* An attach may have found the task first. */
	added = ss_thread_table_add(&accounts->threads, thread, task, false);
	if (added) {
		ss_ident_read(&thread->ident, &accounts->output, task);
		thread->attached = true;
	}
	if (added && task != current)
		ss_account_queue(accounts, thread,
				 ss_timer_read(this_cpu_ptr(sampler->cpus)));
	raw_spin_unlock(&thread->lock);
	return added ? thread : NULL;
}

static bool ss_is_wanted_now(struct ss_sampler *sampler,
			     struct task_struct *task, const char *name)
{
	bool wanted;

	rcu_read_lock();
	wanted = READ_ONCE(sampler->admitting) &&
		 ss_is_wanted(sampler, task, name);
	rcu_read_unlock();
	return wanted;
}

static bool ss_is_born_wanted(struct ss_sampler *sampler,
			      struct task_struct *task, ss_clone_flags_t flags)
{
	const struct ss_targets *targets = &sampler->targets;
	bool of_target = ss_thread_is_target(
		ss_thread_table_find(&sampler->accounts.threads, current));

	if (targets->kind == SS_TARGET_PROCESSES)
		return of_target && (flags & CLONE_THREAD || targets->children);
	return (of_target && targets->children) ||
	       ss_is_wanted_now(sampler, task, NULL);
}

void ss_sched_newtask(void *data, struct task_struct *task, ss_clone_flags_t flags)
{
	struct ss_sampler *sampler = data;
	unsigned long irqs;

	if (!ss_is_born_wanted(sampler, task, flags))
		return;
	local_irq_save(irqs);
	ss_sched_add_thread(sampler, task);
	local_irq_restore(irqs);
}

/* With interrupts off. Returns false if a scan has to see to it. */
static bool ss_sched_move_current(struct ss_sampler *sampler,
				  struct ss_thread *thread, bool wanted)
{
	u64 ticks = ss_timer_read(this_cpu_ptr(sampler->cpus)).count;
	bool done;

	if (!thread) {
		thread = ss_sched_add_thread(sampler, current);
		if (thread)
			ss_sched_adopt_current(sampler, thread);
		return true;
	}
	raw_spin_lock(&thread->lock);
	done = thread->phase != SS_UNKNOWN &&
	       ss_account_move(&sampler->accounts, thread, wanted, ticks);
	raw_spin_unlock(&thread->lock);
	return done;
}

/* @task, or its @whole_process, has moved to another cgroup or is to be called @name. */
static void ss_sched_reconsider(struct ss_sampler *sampler,
				struct task_struct *task, const char *name,
				bool whole_process)
{
	struct ss_thread *thread =
		ss_thread_table_find(&sampler->accounts.threads, task);
	bool wanted = ss_is_wanted_now(sampler, task, name);
	bool done = false;
	unsigned long irqs;

	if (wanted == ss_thread_is_target(thread) ||
	    (!wanted && !ss_targets_can_leave(&sampler->targets)))
		return;
	if (task == current) {
		local_irq_save(irqs);
		done = ss_sched_move_current(sampler, thread, wanted);
		local_irq_restore(irqs);
	}
	if (done && (!whole_process || thread_group_empty(task)))
		return;
	atomic_set(&sampler->scans_due, SS_SCANS);
	ss_output_alert(&sampler->accounts.output);
}

void ss_sched_cgroup_move(void *sampler, struct cgroup *to, const char *path,
			  struct task_struct *task, bool whole_process)
{
	ss_sched_reconsider(sampler, task, NULL, whole_process);
}

void ss_sched_rename(void *data, struct task_struct *task, const char *name)
{
	struct ss_sampler *sampler = data;
	struct ss_thread *thread;
	unsigned long irqs;

	if (sampler->targets.kind == SS_TARGET_PATTERN &&
	    thread_group_leader(task))
		ss_sched_reconsider(sampler, task, name, true);
	thread = ss_thread_table_find(&sampler->accounts.threads, task);
	if (!thread)
		return;
	raw_spin_lock_irqsave(&thread->lock, irqs);
	/* Another thread may rename one that is dying. */
	if (thread->task == task)
		ss_account_rename(&sampler->accounts, thread, name,
				  ss_timer_read_task(sampler, task).count);
	raw_spin_unlock_irqrestore(&thread->lock, irqs);
}
