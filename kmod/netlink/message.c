// SPDX-License-Identifier: GPL-2.0
/* Puts the module's structures into the messages of the uapi header. */
#include <net/genetlink.h>

#include "netlink/attribute.h"
#include "netlink/message.h"
#include "probes/cost.h"
#include "probes/timer.h"

/* A smaller piece of a stack is not worth its headers. */
#define SS_MIN_STACK_PIECE 256

static void *ss_message_begin(const struct ss_destination *to, u8 cmd)
{
	return genlmsg_put(to->skb, to->portid, to->seq, to->family, to->flags,
			   cmd);
}

static int ss_message_end(const struct ss_destination *to, void *header,
			  bool overflow)
{
	if (overflow) {
		genlmsg_cancel(to->skb, header);
		return -EMSGSIZE;
	}
	genlmsg_end(to->skb, header);
	return 0;
}

/* The ss_put_*() functions return nonzero when they run out of room. */

static int ss_put_file(struct sk_buff *skb, const struct ss_file *file)
{
	struct nlattr *nest = nla_nest_start(skb, STACKSAMPLER_A_EVENT_FILE);

	if (!nest || ss_put_u32(skb, STACKSAMPLER_A_FILE_MODE, file->mode) ||
	    ss_put_u32(skb, STACKSAMPLER_A_FILE_DEVICE, file->device) ||
	    ss_put_u64(skb, STACKSAMPLER_A_FILE_INODE, file->inode) ||
	    ss_put_string(skb, STACKSAMPLER_A_FILE_NAME, file->name) ||
	    ss_put_bytes_if(skb, STACKSAMPLER_A_FILE_LOCAL, file->local.size,
			    &file->local.un) ||
	    ss_put_bytes_if(skb, STACKSAMPLER_A_FILE_REMOTE, file->remote.size,
			    &file->remote.un))
		return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

static int ss_put_syscall(struct sk_buff *skb, const struct ss_capture *capture)
{
	return ss_put_u32(skb, STACKSAMPLER_A_EVENT_SYSCALL, capture->syscall) ||
	       ss_put(skb, STACKSAMPLER_A_EVENT_ARGS, sizeof(capture->args),
		      capture->args) ||
	       ss_put_bytes_if(skb, STACKSAMPLER_A_EVENT_ARG_BYTES,
			       capture->nr_arg_bytes, capture->arg_bytes) ||
	       (capture->has_file && ss_put_file(skb, &capture->file));
}

static int ss_put_interrupted(struct sk_buff *skb,
			      const struct ss_capture *capture)
{
	return ss_put_u64(skb, STACKSAMPLER_A_EVENT_INTERRUPTED_SP,
			  capture->interrupted_sp) ||
	       ss_put_u32(skb, STACKSAMPLER_A_EVENT_INTERRUPTED_SIZE,
			  capture->interrupted_size);
}

static int ss_put_capture(struct sk_buff *skb, const struct ss_capture *capture)
{
	if (ss_put_u32(skb, STACKSAMPLER_A_EVENT_CPU, capture->cpu) ||
	    ss_put(skb, STACKSAMPLER_A_EVENT_KERNEL_STACK,
		   capture->nr_frames * sizeof(u64), capture->frames))
		return -EMSGSIZE;
	if (!capture->nr_regs)
		return capture->workqueue[0] &&
		       ss_put_string(skb, STACKSAMPLER_A_EVENT_WORKQUEUE,
				     capture->workqueue);
	return ss_put(skb, STACKSAMPLER_A_EVENT_USER_REGS,
		      capture->nr_regs * sizeof(u64), capture->regs) ||
	       ss_put_u32(skb, STACKSAMPLER_A_EVENT_USER_STACK_SIZE,
			  capture->stack_size) ||
	       ss_put_u64_if(skb, STACKSAMPLER_A_EVENT_THREAD_POINTER,
			     capture->thread_pointer) ||
	       (capture->interrupted_size && ss_put_interrupted(skb, capture)) ||
	       (capture->syscall >= 0 && ss_put_syscall(skb, capture));
}

static int ss_put_ident(struct sk_buff *skb, const struct ss_ident *ident)
{
	return ss_put_u32(skb, STACKSAMPLER_A_EVENT_TID, ident->tid) ||
	       ss_put_u32(skb, STACKSAMPLER_A_EVENT_TGID, ident->tgid) ||
	       ss_put_u32(skb, STACKSAMPLER_A_EVENT_NS_TID, ident->ns_tid) ||
	       ss_put_string(skb, STACKSAMPLER_A_EVENT_NAME, ident->name);
}

static int ss_put_lock(struct sk_buff *skb, const struct ss_event *event)
{
	return ss_put_u64(skb, STACKSAMPLER_A_EVENT_LOCK, event->lock) ||
	       ss_put_u32(skb, STACKSAMPLER_A_EVENT_LOCK_KIND, event->lock_kind);
}

static int ss_put_run(struct sk_buff *skb, const struct ss_run *run)
{
	struct nlattr *nest = nla_nest_start(skb, STACKSAMPLER_A_EVENT_RUN);

	if (!nest || ss_put_u32(skb, STACKSAMPLER_A_RUN_STATE, run->state) ||
	    ss_put_u64(skb, STACKSAMPLER_A_RUN_COUNT, run->count))
		return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

static int ss_put_samples(struct sk_buff *skb, const struct ss_event *event)
{
	int i;

	for (i = 0; i < event->nr_runs; i++) {
		if (ss_put_run(skb, &event->runs[i]))
			return -EMSGSIZE;
	}
	return ss_put_u64(skb, STACKSAMPLER_A_EVENT_THREAD, event->thread) ||
	       ss_put_ident(skb, &event->ident) ||
	       ss_put_u64(skb, STACKSAMPLER_A_EVENT_NAME_TICK, event->name_tick) ||
	       ss_put_u64(skb, STACKSAMPLER_A_EVENT_BIRTH_TICK,
			  event->birth_tick) ||
	       ss_put_u64(skb, STACKSAMPLER_A_EVENT_TICK, event->tick) ||
	       ss_put_u64_if(skb, STACKSAMPLER_A_EVENT_CGROUP, event->cgroup) ||
	       ss_put_u64_if(skb, STACKSAMPLER_A_EVENT_SINCE, event->since) ||
	       ss_put_u64_if(skb, STACKSAMPLER_A_EVENT_WOKEN, event->woken) ||
	       (event->lock && ss_put_lock(skb, event));
}

static int ss_put_waker(struct sk_buff *skb, const struct ss_event *event)
{
	return ss_put_u64(skb, STACKSAMPLER_A_EVENT_THREAD, event->thread) ||
	       ss_put_ident(skb, &event->ident) ||
	       ss_put_u32(skb, STACKSAMPLER_A_EVENT_CONTEXT, event->context) ||
	       (!event->captured &&
		ss_put_u32(skb, STACKSAMPLER_A_EVENT_CPU, event->value));
}

static int ss_put_hold(struct sk_buff *skb, const struct ss_event *event)
{
	if (ss_put_lock(skb, event) ||
	    ss_put_u64(skb, STACKSAMPLER_A_EVENT_TICK, event->tick) ||
	    ss_put_u64(skb, STACKSAMPLER_A_EVENT_COUNT, event->count))
		return -EMSGSIZE;
	if (event->lock_kind != STACKSAMPLER_LOCK_WORD)
		return ss_put_ident(skb, &event->ident);
	return ss_put_u32(skb, STACKSAMPLER_A_EVENT_TGID, event->ident.tgid) ||
	       ss_put_u32(skb, STACKSAMPLER_A_EVENT_VALUE, event->value);
}

static int ss_put_object(struct sk_buff *skb, struct ss_event *event)
{
	return ss_put_u64(skb, STACKSAMPLER_A_EVENT_THREAD, event->thread) ||
	       ss_put_u32(skb, STACKSAMPLER_A_EVENT_OBJECT_KIND,
			  event->object_kind) ||
	       ss_put_u64_if(skb, STACKSAMPLER_A_EVENT_ADDRESS, event->lock) ||
	       ss_put_u32(skb, STACKSAMPLER_A_EVENT_VALUE, event->value) ||
	       (event->ident.ns_tid && ss_put_ident(skb, &event->ident)) ||
	       (event->has_file && ss_put_file(skb, ss_file_of(event)));
}

static int ss_put_event(struct sk_buff *skb, struct ss_event *event)
{
	if (ss_put_u64(skb, STACKSAMPLER_A_EVENT_TIME, event->time) ||
	    ss_put_u32(skb, STACKSAMPLER_A_EVENT_FLAGS, event->flags) ||
	    (event->captured && ss_put_capture(skb, ss_capture_of(event))))
		return -EMSGSIZE;

	switch (event->cmd) {
	case STACKSAMPLER_CMD_SAMPLES:
		return ss_put_samples(skb, event);
	case STACKSAMPLER_CMD_WAKER:
		return ss_put_waker(skb, event);
	case STACKSAMPLER_CMD_OBJECT:
		return ss_put_object(skb, event);
	default:
		return ss_put_hold(skb, event);
	}
}

int ss_message_event(const struct ss_destination *to, struct ss_event *event)
{
	void *header = ss_message_begin(to, event->cmd);

	return ss_message_end(to, header,
			      !header || ss_put_event(to->skb, event));
}

u32 ss_message_stack(const struct ss_destination *to, u8 cmd, const u8 *bytes,
		     u32 size)
{
	int room = min(skb_tailroom(to->skb), S16_MAX) - genlmsg_total_size(0) -
		   NLMSG_HDRLEN - NLA_HDRLEN;
	void *header;

	if (room < SS_MIN_STACK_PIECE)
		return 0;
	size = min_t(u32, size, round_down(room, sizeof(u64)));
	header = ss_message_begin(to, cmd);
	if (ss_message_end(to, header,
			   !header || nla_put(to->skb,
					      STACKSAMPLER_A_EVENT_USER_STACK,
					      size, bytes)))
		return 0;
	return size;
}

static int ss_put_targets(struct sk_buff *skb, const struct ss_targets *targets)
{
	unsigned int i;

	for (i = 0; i < targets->count; i++) {
		if (ss_put_u32(skb, STACKSAMPLER_A_TGID,
			       pid_vnr(targets->pids[i])))
			return -EMSGSIZE;
	}
	if (targets->text)
		return ss_put_string(skb,
				     targets->cgroup ? STACKSAMPLER_A_CGROUP :
						       STACKSAMPLER_A_PATTERN,
				     targets->text);
	return targets->kind == SS_TARGET_ALL &&
	       nla_put_flag(skb, STACKSAMPLER_A_ALL);
}

static int ss_put_config(struct sk_buff *skb, const struct ss_session *session)
{
	const struct ss_output *output = &session->sampler.accounts.output;

	return ss_put_targets(skb, &session->sampler.targets) ||
	       ss_put_u32(skb, STACKSAMPLER_A_ID, session->id) ||
	       ss_put_u32(skb, STACKSAMPLER_A_OWNER,
			  pid_vnr(session->sampler.owner)) ||
	       ss_put_u32(skb, STACKSAMPLER_A_HZ, session->sampler.schedule.hz) ||
	       ss_put_u64(skb, STACKSAMPLER_A_DURATION, session->clock.duration) ||
	       ss_put_u32(skb, STACKSAMPLER_A_STACK_SIZE, output->stack_size) ||
	       ss_put_u32(skb, STACKSAMPLER_A_BUFFER_SIZE,
			  READ_ONCE(output->buffer.size));
}

static int ss_put_clock(struct sk_buff *skb, const struct ss_session *session)
{
	const struct ss_clock *clock = &session->clock;
	const struct ss_schedule *schedule = &session->sampler.schedule;
	bool stopped = ss_clock_stopped(clock);
	u64 now = ktime_get_ns();
	u32 state = READ_ONCE(session->drain.ended) ? STACKSAMPLER_SESSION_ENDED :
						      READ_ONCE(clock->state);

	lockdep_assert_held(&ss_sessions_lock);
	return ss_put_u32(skb, STACKSAMPLER_A_STATE, state) ||
	       ss_put_u64(skb, STACKSAMPLER_A_START_TIME, clock->start) ||
	       ss_put_u64(skb, STACKSAMPLER_A_TIME,
			  stopped ? clock->stopped : now) ||
	       ss_put_u64(skb, STACKSAMPLER_A_REPORTED,
			  READ_ONCE(session->drain.reported)) ||
	       ss_put_u64(skb, STACKSAMPLER_A_TICKS,
			  ss_schedule_due(schedule, now + SS_MAX_CLOCK_SKEW)) ||
	       ss_put_u64(skb, STACKSAMPLER_A_PAUSED_TIME, clock->paused) ||
	       ss_put_u64(skb, STACKSAMPLER_A_RESUMED_TICK, schedule->first);
}

static int ss_put_counters(struct sk_buff *skb, const struct ss_session *session)
{
	const struct ss_accounts *accounts = &session->sampler.accounts;
	u64 late = READ_ONCE(session->clock.late_ticks);
	u64 shed = READ_ONCE(session->clock.shed_ticks);

	ss_timers_skipped(&session->sampler, &late, &shed);
	return ss_put_u32(skb, STACKSAMPLER_A_THREADS,
			  READ_ONCE(accounts->threads.nr_targets)) ||
	       ss_put_u64(skb, STACKSAMPLER_A_COST,
			  ss_cost_total(&session->sampler)) ||
	       ss_put_u64(skb, STACKSAMPLER_A_LATE_TICKS, late) ||
	       ss_put_u64(skb, STACKSAMPLER_A_SHED_TICKS, shed) ||
	       ss_put_u64(skb, STACKSAMPLER_A_DROPPED,
			  atomic64_read(&accounts->dropped)) ||
	       ss_put_u64(skb, STACKSAMPLER_A_MISSED_THREADS,
			  atomic64_read(&accounts->missed_threads));
}

int ss_message_status(const struct ss_destination *to,
		      struct ss_session *session, bool more)
{
	void *header = ss_message_begin(to, STACKSAMPLER_CMD_STATUS);
	bool overflow = !header || ss_put_config(to->skb, session) ||
			ss_put_clock(to->skb, session) ||
			ss_put_counters(to->skb, session) ||
			(more && nla_put_flag(to->skb, STACKSAMPLER_A_MORE));

	return ss_message_end(to, header, overflow);
}

static int ss_put_mapping(struct sk_buff *skb, const struct ss_map_change *change)
{
	return ss_put_u64(skb, STACKSAMPLER_A_CHANGE_START, change->start) ||
	       ss_put_u64(skb, STACKSAMPLER_A_CHANGE_END, change->end) ||
	       ss_put_u64(skb, STACKSAMPLER_A_CHANGE_OFFSET, change->offset) ||
	       ss_put_u32(skb, STACKSAMPLER_A_CHANGE_DEVICE, change->device) ||
	       ss_put_u64(skb, STACKSAMPLER_A_CHANGE_INODE, change->inode) ||
	       ss_put_bytes_if(skb, STACKSAMPLER_A_CHANGE_PATH,
			       change->path_size, change->path);
}

static int ss_put_change(struct sk_buff *skb, const struct ss_map_change *change)
{
	if (ss_put_u32(skb, STACKSAMPLER_A_CHANGE_KIND, change->kind) ||
	    ss_put_u64(skb, STACKSAMPLER_A_CHANGE_TIME, change->time))
		return -EMSGSIZE;
	if (change->kind == STACKSAMPLER_CHANGE_LOST)
		return 0;
	return ss_put_u32(skb, STACKSAMPLER_A_CHANGE_TGID, change->tgid) ||
	       ss_put_u32(skb, STACKSAMPLER_A_CHANGE_TID, change->tid) ||
	       (change->kind == STACKSAMPLER_CHANGE_FORK &&
		ss_put_u32(skb, STACKSAMPLER_A_CHANGE_PARENT, change->parent)) ||
	       (change->kind == STACKSAMPLER_CHANGE_MAP &&
		ss_put_mapping(skb, change));
}

int ss_message_change(const struct ss_destination *to,
		      const struct ss_map_change *change)
{
	void *header = ss_message_begin(to, STACKSAMPLER_CMD_CHANGES);

	return ss_message_end(to, header,
			      !header || ss_put_change(to->skb, change));
}
