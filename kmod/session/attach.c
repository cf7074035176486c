// SPDX-License-Identifier: GPL-2.0
/*
 * Makes records for threads that exist already, in two steps. A record goes into
 * the table as SS_UNKNOWN, so that the probes see the thread's next switch. Then,
 * once the switches that began too early to see the record are over, a thread
 * that is still unknown has not switched, and its phase is read from its task.
 */
#include <linux/sched/clock.h>
#include <linux/sched/signal.h>

#include "account/waiters.h"
#include "compat/versions.h"
#include "probes/timer.h"
#include "session/attach.h"

/* A pass finds a new thread only if its parent was new to the pass before. */
#define SS_MAX_PASSES 16
/* A thread that ran this recently is likely to be captured at the next ticks. */
#define SS_ACTIVE_AGE (50 * NSEC_PER_MSEC)

/* The second step, over the whole table. */
struct ss_attach_walk {
	struct ss_sampler *sampler;
	u64 start;
	int nr_active;
};

static bool ss_attach_record(struct ss_sampler *sampler, struct ss_thread *thread,
			     struct task_struct *task, bool outside)
{
	if (!ss_thread_table_add(&sampler->accounts.threads, thread, task,
				 outside))
		return false;
	ss_ident_read(&thread->ident, &sampler->accounts.output, task);
	/*
	 * Pairs with the barrier in __schedule(): either the last switch finds
	 * the record, or we find the task dead.
	 */
	smp_mb();
	if (READ_ONCE(task->__state) != TASK_DEAD)
		return true;
	ss_thread_exited(&sampler->accounts, thread);
	return false;
}

/* Returns 1 if @task is new to the session, 0 if not, or -ENOBUFS. */
static int ss_attach_task(struct ss_sampler *sampler, struct task_struct *task,
			  bool outside)
{
	struct ss_thread *thread;
	int ret = -ENOBUFS;

	if (READ_ONCE(task->__state) == TASK_DEAD ||
	    ss_thread_table_find(&sampler->accounts.threads, task))
		return 0;

	local_irq_disable();
	thread = ss_thread_table_get_free(&sampler->accounts.threads);
	if (thread) {
		raw_spin_lock(&thread->lock);
		ret = ss_attach_record(sampler, thread, task, outside);
		raw_spin_unlock(&thread->lock);
	}
	local_irq_enable();
	return ret;
}

/*
 * When @task last ran. Both sources err early, so take the later: exec_start
 * lags by interrupt time, and last_arrival by the last time slice.
 */
static u64 ss_last_ran(struct task_struct *task)
{
	u64 ran = task->se.exec_start, now = ktime_get_mono_fast_ns();
	s64 age;

#ifdef CONFIG_SCHED_INFO
	ran = max_t(u64, ran, task->sched_info.last_arrival);
#endif
	age = cpu_clock(task_cpu(task)) - ran;
	return now - clamp_t(s64, age, 0, now - 1);
}

static void ss_attach_classify(struct ss_sampler *sampler,
			       struct ss_thread *thread)
{
	struct task_struct *task = thread->task;
	unsigned int state = READ_ONCE(task->__state);

	ss_account_update(thread, ss_timer_read_task(sampler, task));
	if (READ_ONCE(task->on_cpu)) {
		ss_account_set_phase(&sampler->accounts, thread, SS_ON_CPU);
		WRITE_ONCE(per_cpu_ptr(sampler->cpus, task_cpu(task))->running,
			   thread);
	} else if ((task_is_runnable(task) && !ss_task_is_donor(task)) ||
		   !state || state & (TASK_NEW | TASK_WAKING)) {
		if (ss_task_throttled(task))
			thread->flags = STACKSAMPLER_F_THROTTLED;
		ss_account_set_phase(&sampler->accounts, thread, SS_QUEUED);
	} else {
		thread->task_state = state;
		thread->since = ss_last_ran(task);
		thread->flags = STACKSAMPLER_F_OLD;
		if (state & TASK_FROZEN)
			WRITE_ONCE(sampler->accounts.any_frozen, true);
		ss_account_set_phase(&sampler->accounts, thread, SS_BLOCKED);
	}
}

/* Returns false if the thread has blocked, but has yet to leave its stack. */
static bool ss_attach_find_lock(struct ss_sampler *sampler,
				struct ss_thread *thread)
{
	if (thread->phase != SS_BLOCKED || thread->awaited_lock)
		return true;
	/* Pairs with finish_task(). */
	if (smp_load_acquire(&thread->task->on_cpu))
		return false;
	ss_waiters_find(&sampler->accounts.locks, thread);
	return true;
}

static void ss_attach_finish(struct ss_sampler *sampler, struct ss_thread *thread)
{
	bool done;

	do {
		cpu_relax();
		rcu_read_lock();
		raw_spin_lock_irq(&thread->lock);
		if (thread->phase == SS_UNKNOWN)
			ss_attach_classify(sampler, thread);
		done = thread->attached || ss_attach_find_lock(sampler, thread);
		thread->attached = done;
		raw_spin_unlock_irq(&thread->lock);
		rcu_read_unlock();
	} while (!done);
}

static void ss_attach_walk_step(void *data, struct ss_thread *thread)
{
	struct ss_attach_walk *walk = data;
	enum ss_phase phase;

	ss_attach_finish(walk->sampler, thread);
	phase = READ_ONCE(thread->phase);
	if (phase == SS_QUEUED ||
	    (phase == SS_BLOCKED &&
	     READ_ONCE(thread->since) + SS_ACTIVE_AGE > walk->start))
		walk->nr_active++;
}

static bool ss_is_target(const struct ss_sampler *sampler,
			 struct task_struct *task)
{
	/* The reader is left out, even if it descends from a target such as a shell. */
	while (!ss_is_wanted(sampler, task, NULL)) {
		if (!sampler->targets.children || !task->pid ||
		    task_tgid(task) == sampler->owner)
			return false;
		task = rcu_dereference(task->real_parent);
	}
	return true;
}

/* A task that has a record may have come back, or left. */
static void ss_attach_move(struct ss_sampler *sampler, struct ss_thread *thread,
			   struct task_struct *task, bool wanted)
{
	if (wanted == ss_thread_is_target(thread) ||
	    (!wanted && !ss_targets_can_leave(&sampler->targets)))
		return;
	raw_spin_lock_irq(&thread->lock);
	if (thread->task == task &&
	    (thread->phase == SS_UNKNOWN ||
	     !ss_account_move(&sampler->accounts, thread, wanted,
			      ss_timer_read_task(sampler, task).count)))
		atomic_cmpxchg(&sampler->scans_due, 0, 1);
	raw_spin_unlock_irq(&thread->lock);
}

/* Returns 1 if @task is new to the session, 0 if not, or -ENOBUFS. */
static int ss_attach_visit(struct ss_sampler *sampler, struct task_struct *task)
{
	struct ss_thread *thread =
		ss_thread_table_find(&sampler->accounts.threads, task);
	bool wanted = ss_is_target(sampler, task);

	if (!thread)
		return wanted ? ss_attach_task(sampler, task, false) : 0;
	ss_attach_move(sampler, thread, task, wanted);
	return 0;
}

/* Returns how many threads were new, and adds those without a record to @left. */
static unsigned int ss_attach_pass(struct ss_sampler *sampler, unsigned int *left)
{
	struct task_struct *process, *task;
	unsigned int added = 0;
	int ret;

	rcu_read_lock();
	for_each_process(process) {
		/* Spares the threads of all other processes a look. */
		if (sampler->targets.kind == SS_TARGET_PROCESSES &&
		    !ss_is_target(sampler, process))
			continue;
		for_each_thread(process, task) {
			ret = ss_attach_visit(sampler, task);
			if (ret < 0)
				++*left;
			else
				added += ret;
		}
	}
	rcu_read_unlock();
	return added;
}

int ss_attach_targets(struct ss_sampler *sampler)
{
	struct ss_thread_table *table = &sampler->accounts.threads;
	struct ss_attach_walk walk = { .sampler = sampler };
	unsigned int left = 0, added = 1;
	int pass, err = 0;

	for (pass = 0; pass < SS_MAX_PASSES && (added || left); pass++) {
		if (READ_ONCE(table->nr_targets) + left > STACKSAMPLER_MAX_THREADS)
			err = -E2BIG;
		err = err ?: ss_thread_table_grow(table, left);
		if (err)
			break;
		left = 0;
		added = ss_attach_pass(sampler, &left);
		/* A switch runs with interrupts off, so this waits for all under way. */
		if (added)
			kick_all_cpus_sync();
	}
	atomic64_add(left, &sampler->accounts.missed_threads);

	walk.start = ktime_get_mono_fast_ns();
	ss_thread_table_for_each(table, ss_attach_walk_step, &walk);
	return err ?: ss_thread_table_grow(table, 0) ?: walk.nr_active;
}

/* One that is still ending is passed over, as a dying one would be. */
static void ss_attach_former_target(struct ss_sampler *sampler,
				    struct ss_thread *thread,
				    struct task_struct *task)
{
	raw_spin_lock_irq(&thread->lock);
	if (thread->task == task && thread->ended)
		ss_account_rejoin(&sampler->accounts, thread, true,
				  ss_timer_read_task(sampler, task).count);
	raw_spin_unlock_irq(&thread->lock);
}

static void ss_attach_nothing(void *unused)
{
}

/* Returns the record of @task if that is new, or an error. */
static struct ss_thread *ss_attach_outsider(struct ss_sampler *sampler,
					    struct task_struct *task)
{
	struct ss_thread_table *table = &sampler->accounts.threads;
	struct ss_thread *thread = ss_thread_table_find(table, task);
	int ret;

	if (thread && !ss_thread_has_left(thread))
		return NULL;
	if (READ_ONCE(table->nr_outside) >= STACKSAMPLER_MAX_FOLLOWED)
		return ERR_PTR(-E2BIG);
	if (thread) {
		ss_attach_former_target(sampler, thread, task);
		return NULL;
	}
	ret = ss_attach_task(sampler, task, true);
	return ret < 0 ? ERR_PTR(ret) : ss_thread_table_find(table, task);
}

int ss_attach_outside_thread(struct ss_sampler *sampler, pid_t tid)
{
	struct ss_thread *thread = NULL;
	struct task_struct *task;

	rcu_read_lock();
	task = pid_task(find_pid_ns(tid, sampler->accounts.output.pid_ns),
			PIDTYPE_PID);
	if (task)
		thread = ss_attach_outsider(sampler, task);
	/* Only its own CPU can be switching the task, so leave the others alone. */
	if (!IS_ERR_OR_NULL(thread))
		smp_call_function_single(task_cpu(task), ss_attach_nothing,
					 NULL, true);
	rcu_read_unlock();

	if (IS_ERR_OR_NULL(thread))
		return PTR_ERR_OR_ZERO(thread);
	ss_attach_finish(sampler, thread);
	if (READ_ONCE(thread->phase) == SS_ON_CPU)
		ss_timers_sync(sampler);
	return 0;
}
