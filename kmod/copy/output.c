// SPDX-License-Identifier: GPL-2.0
/* Puts events into the buffer, and alerts the reader when it fills up. */
#include <linux/ktime.h>
#include <linux/sched/signal.h>

#include "copy/output.h"

void ss_output_wake_worker(struct ss_output *output)
{
	irq_work_queue(&output->wake_worker);
}

void ss_output_alert(struct ss_output *output)
{
	/* Pairs with ss_drain_status(). Testing first keeps the line shared. */
	smp_mb();
	if (test_bit(SS_ALERTED, &output->flags) ||
	    test_and_set_bit(SS_ALERTED, &output->flags))
		return;
	set_bit(SS_READY_DUE, &output->flags);
	ss_output_wake_worker(output);
}

struct ss_event *ss_event_begin(struct ss_output *output, u8 cmd, u32 extra,
				u64 *stamp)
{
	u64 now = ktime_get_mono_fast_ns();
	struct ss_event *event;

	*stamp = max(*stamp, now);
	event = ss_buffer_reserve(&output->buffer, sizeof(*event) + extra, stamp);
	if (event)
		*event = (struct ss_event){ .cmd = cmd, .time = now };
	return event;
}

void ss_event_end(struct ss_output *output, struct ss_event *event, u32 extra)
{
	struct ss_ring *ring =
		ss_buffer_commit(&output->buffer, event, sizeof(*event) + extra);

	if (!ss_ring_above(ring, SS_FILL_ALERT))
		return;
	ss_output_alert(output);
	if (ss_output_above(output, SS_FILL_GROW) &&
	    ss_buffer_growth(&output->buffer) &&
	    !test_and_set_bit(SS_GROWTH_DUE, &output->flags))
		ss_output_wake_worker(output);
}

void ss_ident_read(struct ss_ident *ident, const struct ss_output *output,
		   struct task_struct *task)
{
	/* Either is NULL once the task has been reaped, and freed by RCU. */
	struct pid *pid = READ_ONCE(task->thread_pid);
	struct pid *tgid = READ_ONCE(task->signal->pids[PIDTYPE_TGID]);

	lockdep_assert_irqs_disabled();
	ident->tid = pid_nr_ns(pid, output->pid_ns);
	ident->tgid = pid_nr_ns(tgid, output->pid_ns);
	ident->ns_tid = pid ? pid->numbers[pid->level].nr : 0;
	ident->kernel = task->flags & PF_KTHREAD;

	/* task_lock() cannot be taken here, and a torn name does no harm. */
	memcpy(ident->name, task->comm, sizeof(ident->name));
	ident->name[sizeof(ident->name) - 1] = '\0';
}
