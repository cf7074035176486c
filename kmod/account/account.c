// SPDX-License-Identifier: GPL-2.0
/* Turns a thread's phases into runs of ticks, and the runs into SAMPLES events. */
#include "account/account.h"
#include "copy/capture.h"
#include "copy/cgroup.h"
#include "copy/object.h"

static enum stacksampler_state ss_blocked_state(struct ss_thread *thread)
{
	unsigned int state = thread->task_state;
	bool frozen = state & TASK_FROZEN;

	if (state & (__TASK_STOPPED | __TASK_TRACED))
		return STACKSAMPLER_STATE_STOPPED;

#ifdef CONFIG_CGROUPS
	/*
	 * The freezer of cgroup v2 puts tasks into an ordinary sleep. It also
	 * counts the uninterruptible wait of vfork() as frozen, which it is not.
	 */
	frozen |= thread->task->frozen && state & TASK_INTERRUPTIBLE;
#endif
	if (frozen) {
		thread->flags |= STACKSAMPLER_F_FROZEN;
		return STACKSAMPLER_STATE_STOPPED;
	}
	if (state & (TASK_INTERRUPTIBLE | TASK_NOLOAD | TASK_PARKED))
		return STACKSAMPLER_STATE_SLEEPING;
	return STACKSAMPLER_STATE_UNINTERRUPTIBLE;
}

static enum stacksampler_state ss_thread_state(struct ss_thread *thread)
{
	switch (thread->phase) {
	case SS_BLOCKED:
		return ss_blocked_state(thread);
	case SS_QUEUED:
		return STACKSAMPLER_STATE_RUNNABLE;
	default:
		return STACKSAMPLER_STATE_RUNNING;
	}
}

static void ss_account_mark_lost(struct ss_thread *thread)
{
	thread->runs[0].state = STACKSAMPLER_STATE_LOST;
	thread->runs[0].count = thread->cursor - thread->reported;
	thread->nr_runs = thread->cursor != thread->reported;
	thread->loss |= SS_LOSS_OTHER;
}

static void ss_account_add_run(struct ss_thread *thread,
			       enum stacksampler_state state, u64 count)
{
	if (!thread->nr_runs || thread->runs[thread->nr_runs - 1].state != state) {
		if (thread->nr_runs == STACKSAMPLER_MAX_RUNS)
			ss_account_mark_lost(thread);
		thread->runs[thread->nr_runs++] =
			(struct ss_run){ .state = state };
	}
	thread->runs[thread->nr_runs - 1].count += count;
	WRITE_ONCE(thread->cursor, thread->cursor + count);
}

/*
 * The thread may have changed its phase unseen while its CPU skipped ticks, unless
 * it is in a wait that began before the first of them.
 */
static const struct ss_skip *ss_account_skip(const struct ss_thread *thread)
{
	const struct ss_skip *skip = ss_skip_after(thread->seen);

	if (skip && thread->phase == SS_BLOCKED &&
	    thread->since <= READ_ONCE(skip->due))
		return NULL;
	return skip;
}

void ss_account_advance(struct ss_thread *thread, u64 count)
{
	const struct ss_skip *skip = ss_account_skip(thread);
	u64 lost;

	lockdep_assert_held(&thread->lock);
	count = min(count, thread->end_tick);
	if (thread->cursor >= count)
		return;
	lost = skip ? ss_skip_count(skip, thread->cursor, count) : 0;
	if (lost) {
		thread->loss |= READ_ONCE(skip->late) ? SS_LOSS_OTHER :
							SS_LOSS_SHED;
		ss_account_add_run(thread, STACKSAMPLER_STATE_LOST, lost);
		if (thread->cursor == count)
			return;
	}
	ss_account_add_run(thread, ss_thread_state(thread),
			   count - thread->cursor);
	WRITE_ONCE(thread->sampled, true);
	thread->ongoing = true;
}

void ss_account_lose(struct ss_thread *thread, u64 count)
{
	lockdep_assert_held(&thread->lock);
	count = min(count, thread->end_tick);
	if (thread->cursor >= count)
		return;
	thread->loss |= SS_LOSS_OTHER;
	ss_account_add_run(thread, STACKSAMPLER_STATE_LOST,
			   count - thread->cursor);
}

void ss_account_set_phase(struct ss_accounts *accounts,
			  struct ss_thread *thread, enum ss_phase phase)
{
	lockdep_assert_held(&thread->lock);
	if (thread->phase == SS_BLOCKED && thread->ongoing)
		thread->woken = ktime_get_mono_fast_ns();
	thread->ongoing = false;
	WRITE_ONCE(thread->phase, phase);
	ss_thread_table_mark_changed(&accounts->threads, thread);
}

static void ss_account_identify(struct ss_event *event, struct ss_thread *thread)
{
	if (thread->task && !ss_thread_has_left(thread))
		thread->cgroup = ss_cgroup_id_of(thread->task);
	event->cgroup = thread->cgroup;
	event->thread = thread->id;
	event->ident = thread->ident;
	if (thread->ident.kernel)
		event->flags |= STACKSAMPLER_F_KERNEL;
	event->name_tick = thread->name_tick;
	event->birth_tick = thread->birth_tick;
	event->tick = thread->reported;
	if (thread->outside)
		event->flags |= STACKSAMPLER_F_OUTSIDE;
	if (thread->open)
		event->flags |= STACKSAMPLER_F_OPEN;
	thread->has_event = true;
	thread->name_reported = true;
}

static void ss_account_describe_wait(struct ss_event *event,
				     struct ss_thread *thread)
{
	event->since = thread->since;
	event->woken = thread->woken;
	event->lock = (unsigned long)thread->awaited_lock;
	event->lock_kind = thread->awaited_kind;
	if (event->captured)
		ss_capture_wait(event, thread->task);
}

struct ss_event *ss_account_report(struct ss_accounts *accounts,
				   struct ss_thread *thread, struct pt_regs *regs)
{
	struct ss_event *event;

	lockdep_assert_held(&thread->lock);
	if (ss_account_needs_capture(thread))
		event = ss_capture_begin(&accounts->output,
					 STACKSAMPLER_CMD_SAMPLES, thread->task,
					 regs, &thread->stamp);
	else
		event = ss_event_begin(&accounts->output,
				       STACKSAMPLER_CMD_SAMPLES, 0,
				       &thread->stamp);
	if (!event)
		return NULL;

	thread->ended = thread->cursor >= thread->end_tick;
	thread->ongoing &= !thread->ended;
	thread->open = thread->ongoing;
	ss_account_identify(event, thread);
	event->nr_runs = thread->nr_runs;
	memcpy(event->runs, thread->runs, sizeof(event->runs));
	if (thread->sampled && ss_thread_off_cpu(thread)) {
		event->flags |= thread->flags;
		if (thread->woken || thread->phase == SS_BLOCKED)
			ss_account_describe_wait(event, thread);
	}
	if (thread->phase == SS_DEAD || thread->ended)
		event->flags |= STACKSAMPLER_F_EXIT;
	if (thread->loss == SS_LOSS_SHED)
		event->flags |= STACKSAMPLER_F_SHED;

	thread->captured = thread->sampled;
	thread->reported = thread->cursor;
	thread->nr_runs = 0;
	thread->loss = 0;
	thread->woken = 0;
	return event;
}

static bool ss_account_find_object(struct ss_thread *thread,
				   struct ss_object *object)
{
	if (thread->awaited_lock)
		return ss_object_find_readers(object, thread->awaited_lock,
					      thread->awaited_kind);
	return (thread->task_state & TASK_IDLE) == TASK_UNINTERRUPTIBLE &&
	       ss_object_find(object, thread->task);
}

static void ss_account_put_object(struct ss_accounts *accounts,
				  struct ss_thread *thread,
				  const struct ss_object *object)
{
	u32 extra = object->has_file ? sizeof(object->file) : 0;
	struct ss_event *event;
	struct ss_thread *other;

	event = ss_event_begin(&accounts->output, STACKSAMPLER_CMD_OBJECT,
			       extra, &thread->stamp);
	if (!event)
		return;
	event->thread = thread->id;
	event->object_kind = object->kind;
	event->lock = (unsigned long)object->address;
	event->value = object->readers;
	event->has_file = object->has_file;
	if (object->has_file)
		*ss_file_of(event) = object->file;
	if (object->task) {
		ss_ident_read(&event->ident, &accounts->output, object->task);
		other = ss_thread_table_find(&accounts->threads, object->task);
		if (!ss_thread_is_target(other))
			event->flags = STACKSAMPLER_F_OUTSIDE;
	}
	ss_event_end(&accounts->output, event, extra);
}

void ss_account_report_object(struct ss_accounts *accounts,
			      struct ss_thread *thread)
{
	struct ss_object object = {};

	lockdep_assert_held(&thread->lock);
	rcu_read_lock();
	if (ss_account_find_object(thread, &object))
		ss_account_put_object(accounts, thread, &object);
	rcu_read_unlock();
}

struct ss_event *ss_account_flush(struct ss_accounts *accounts,
				  struct ss_thread *thread, struct pt_regs *regs)
{
	struct ss_event *event = NULL;

	thread->ongoing = false;
	if (ss_account_needs_event(thread)) {
		/* To take whatever still fits would favour shallow stacks. */
		if (!ss_account_needs_capture(thread) ||
		    !ss_output_above(&accounts->output, SS_FILL_SWEEP_ONLY))
			event = ss_account_report(accounts, thread, regs);
		if (!event) {
			atomic64_inc(&accounts->dropped);
			ss_account_mark_lost(thread);
			ss_thread_table_mark_changed(&accounts->threads, thread);
		}
	}
	WRITE_ONCE(thread->sampled, false);
	thread->captured = false;
	thread->woken = 0;
	return event;
}

void ss_account_rename(struct ss_accounts *accounts, struct ss_thread *thread,
		       const char *name, u64 ticks)
{
	struct ss_event *event;

	lockdep_assert_held(&thread->lock);
	if (ss_thread_has_left(thread))
		return;
	if (thread->phase != SS_UNKNOWN)
		ticks = max3(ticks, thread->cursor, thread->name_tick);
	/* The old name has samples, so report it before it is replaced. */
	if (thread->phase != SS_UNKNOWN && !thread->name_reported &&
	    thread->name_tick != ticks) {
		event = ss_event_begin(&accounts->output,
				       STACKSAMPLER_CMD_SAMPLES, 0,
				       &thread->stamp);
		if (event) {
			ss_account_identify(event, thread);
			ss_event_end(&accounts->output, event, 0);
		}
	}

	/* This may be an exec, which gives the thread its leader's id. */
	ss_ident_read(&thread->ident, &accounts->output, thread->task);
	strscpy(thread->ident.name, name, sizeof(thread->ident.name));
	thread->name_tick = ticks;
	thread->name_reported = false;
	if (thread->open)
		ss_thread_table_mark_changed(&accounts->threads, thread);
}

static void ss_account_leave(struct ss_accounts *accounts,
			     struct ss_thread *thread, u64 ticks)
{
	ticks = max(ticks, thread->cursor);
	ss_thread_table_leave(&accounts->threads, thread, ticks);
	thread->ended = !thread->has_event && ticks == thread->birth_tick;
	ss_thread_table_mark_changed(&accounts->threads, thread);
}

void ss_account_rejoin(struct ss_accounts *accounts, struct ss_thread *thread,
		       bool outside, u64 ticks)
{
	ss_thread_table_rejoin(&accounts->threads, thread, outside);
	ss_ident_read(&thread->ident, &accounts->output, thread->task);
	ss_account_begin(thread, max(ticks, thread->cursor));
	WRITE_ONCE(thread->sampled, false);
	thread->captured = false;
	thread->has_event = false;
	thread->ended = false;
	thread->name_reported = false;
	ss_thread_table_mark_changed(&accounts->threads, thread);
}

bool ss_account_move(struct ss_accounts *accounts, struct ss_thread *thread,
		     bool wanted, u64 ticks)
{
	lockdep_assert_held(&thread->lock);
	if (wanted == ss_thread_is_target(thread))
		return true;
	/* One that is only followed has to end as well, to come back as a target. */
	if (!ss_thread_has_left(thread))
		ss_account_leave(accounts, thread, ticks);
	if (wanted && thread->ended)
		ss_account_rejoin(accounts, thread, false, ticks);
	return wanted == ss_thread_is_target(thread);
}

void ss_account_report_exit(struct ss_accounts *accounts, struct ss_thread *thread)
{
	struct ss_event *event;

	WRITE_ONCE(thread->phase, SS_DEAD);
	event = ss_account_report(accounts, thread, NULL);
	if (!event) {
		ss_thread_table_mark_changed(&accounts->threads, thread);
		return;
	}
	ss_event_end(&accounts->output, event, 0);
	ss_thread_table_free(&accounts->threads, thread);
}

void ss_thread_exited(struct ss_accounts *accounts, struct ss_thread *thread)
{
	/* A thread that lived through no tick gets no event. */
	bool seen = !thread->ended && (thread->has_event || thread->nr_runs);

	if (thread->awaited_lock)
		ss_locks_end_wait(&accounts->locks, thread);
	ss_thread_table_remove(&accounts->threads, thread, seen);
	if (seen)
		ss_account_report_exit(accounts, thread);
	if (!READ_ONCE(accounts->threads.nr_targets))
		ss_output_alert(&accounts->output);
}
