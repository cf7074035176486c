// SPDX-License-Identifier: GPL-2.0
#include <linux/ktime.h>

#include "event.h"
#include "session.h"

struct ss_event *ss_event_begin(struct ss_session *session, u8 cmd, u32 extra)
{
	struct ss_event *event;

	event = ss_ring_reserve(&session->ring, sizeof(*event) + extra);
	if (event) {
		*event = (struct ss_event){
			.cmd = cmd,
			.time = ktime_get_mono_fast_ns(),
		};
	}
	return event;
}

void ss_event_end(struct ss_session *session, struct ss_event *event, u32 extra)
{
	ss_ring_commit(&session->ring, event, sizeof(*event) + extra);
	if (ss_session_backed_up(session))
		ss_session_alert(session);
}

void ss_ident_read(struct ss_ident *ident, const struct ss_session *session,
		   struct task_struct *task)
{
	struct pid *pid;

	rcu_read_lock();
	pid = READ_ONCE(task->thread_pid);
	ident->tid = pid_nr_ns(pid, session->pid_ns);
	ident->tgid = task_tgid_nr_ns(task, session->pid_ns);
	ident->ns_tid = pid ? pid->numbers[pid->level].nr : 0;
	rcu_read_unlock();

	/* task_lock() cannot be taken here, and a torn name does no harm. */
	memcpy(ident->name, task->comm, sizeof(ident->name) - 1);
	ident->name[sizeof(ident->name) - 1] = '\0';
}
