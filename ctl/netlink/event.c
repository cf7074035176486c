// SPDX-License-Identifier: GPL-2.0
/* Decodes the netlink messages of a drain into events. */
#include "netlink/event.h"

#include <netlink/genl/genl.h>
#include <string.h>

#include "netlink/fields.h"

static const struct attr_field event_fields[] = {
	[STACKSAMPLER_A_EVENT_THREAD] = NUMBER(struct event, thread),
	[STACKSAMPLER_A_EVENT_TIME] = NUMBER(struct event, time_ns),
	[STACKSAMPLER_A_EVENT_FLAGS] = NUMBER(struct event, flags),
	[STACKSAMPLER_A_EVENT_TID] = NUMBER(struct event, tid),
	[STACKSAMPLER_A_EVENT_TGID] = NUMBER(struct event, tgid),
	[STACKSAMPLER_A_EVENT_NS_TID] = NUMBER(struct event, ns_tid),
	[STACKSAMPLER_A_EVENT_NAME] = BYTES(struct event, name),
	[STACKSAMPLER_A_EVENT_NAME_TICK] = NUMBER(struct event, name_tick),
	[STACKSAMPLER_A_EVENT_BIRTH_TICK] = NUMBER(struct event, birth_tick),
	[STACKSAMPLER_A_EVENT_TICK] = NUMBER(struct event, tick),
	[STACKSAMPLER_A_EVENT_COUNT] = NUMBER(struct event, count),
	[STACKSAMPLER_A_EVENT_SINCE] = NUMBER(struct event, since_ns),
	[STACKSAMPLER_A_EVENT_WOKEN] = NUMBER(struct event, woken_ns),
	[STACKSAMPLER_A_EVENT_LOCK] = NUMBER(struct event, lock),
	[STACKSAMPLER_A_EVENT_LOCK_KIND] = NUMBER(struct event, lock_kind),
	[STACKSAMPLER_A_EVENT_VALUE] = NUMBER(struct event, value),
	[STACKSAMPLER_A_EVENT_CONTEXT] = NUMBER(struct event, context),
	[STACKSAMPLER_A_EVENT_CPU] = NUMBER(struct event, cpu),
	[STACKSAMPLER_A_EVENT_KERNEL_STACK] = BYTES(struct event, frames),
	[STACKSAMPLER_A_EVENT_USER_REGS] = BYTES(struct event, regs),
	[STACKSAMPLER_A_EVENT_USER_STACK_SIZE] = NUMBER(struct event, stack_size),
	[STACKSAMPLER_A_EVENT_SYSCALL] = NUMBER(struct event, syscall),
	[STACKSAMPLER_A_EVENT_ARGS] = NUMBER(struct event, args),
	[STACKSAMPLER_A_EVENT_ARG_BYTES] = BYTES(struct event, arg_bytes),
	[STACKSAMPLER_A_EVENT_INTERRUPTED_SP] =
		NUMBER(struct event, interrupted_sp),
	[STACKSAMPLER_A_EVENT_INTERRUPTED_SIZE] =
		NUMBER(struct event, interrupted_size),
	[STACKSAMPLER_A_EVENT_THREAD_POINTER] =
		NUMBER(struct event, thread_pointer),
	[STACKSAMPLER_A_EVENT_OBJECT_KIND] = NUMBER(struct event, object_kind),
	[STACKSAMPLER_A_EVENT_ADDRESS] = NUMBER(struct event, address),
	[STACKSAMPLER_A_EVENT_CGROUP] = NUMBER(struct event, cgroup),
	[STACKSAMPLER_A_EVENT_WORKQUEUE] = BYTES(struct event, workqueue),
};

static const struct attr_field run_fields[] = {
	[STACKSAMPLER_A_RUN_STATE] = NUMBER(struct event_run, state),
	[STACKSAMPLER_A_RUN_COUNT] = NUMBER(struct event_run, count),
};

static const struct attr_field file_fields[] = {
	[STACKSAMPLER_A_FILE_MODE] = NUMBER(struct event_file, mode),
	[STACKSAMPLER_A_FILE_DEVICE] = NUMBER(struct event_file, device),
	[STACKSAMPLER_A_FILE_INODE] = NUMBER(struct event_file, inode),
	[STACKSAMPLER_A_FILE_NAME] = BYTES(struct event_file, name),
	[STACKSAMPLER_A_FILE_LOCAL] = BYTES(struct event_file, local),
	[STACKSAMPLER_A_FILE_REMOTE] = BYTES(struct event_file, remote),
};

static bool decode_run(struct event *event, const struct nlattr *nest)
{
	struct event_run run = {};

	if (event->nr_runs == STACKSAMPLER_MAX_RUNS ||
	    !fields_store(run_fields, G_N_ELEMENTS(run_fields), nest, &run))
		return false;
	event->runs[event->nr_runs++] = run;
	return run.state <= STACKSAMPLER_STATE_LOST;
}

static bool decode_attribute(struct event *event, const struct nlattr *attr)
{
	switch (attr_type(attr)) {
	case STACKSAMPLER_A_EVENT_RUN:
		return decode_run(event, attr);
	case STACKSAMPLER_A_EVENT_FILE:
		return fields_store(file_fields, G_N_ELEMENTS(file_fields),
				    attr, &event->file);
	case STACKSAMPLER_A_EVENT_KERNEL_STACK:
		event->captured = true;
		event->nr_frames = nla_len(attr) / sizeof(u64);
		break;
	case STACKSAMPLER_A_EVENT_USER_REGS:
		event->nr_regs = nla_len(attr) / sizeof(u64);
		break;
	case STACKSAMPLER_A_EVENT_SYSCALL:
		event->in_syscall = true;
		break;
	case STACKSAMPLER_A_EVENT_ARG_BYTES:
		event->nr_arg_bytes = nla_len(attr);
		break;
	}
	return field_store(event_fields, G_N_ELEMENTS(event_fields), attr, event);
}

static bool decode_event(const struct nlmsghdr *msg, u8 cmd, GPtrArray *events)
{
	g_autofree struct event *event = g_new(struct event, 1);
	const struct nlattr *attr;
	int left;

	memset(event, 0, offsetof(struct event, frames));
	event->cmd = cmd;
	for_each_attr(attr, NLMSG_DATA(msg) + GENL_HDRLEN,
		      msg->nlmsg_len - NLMSG_LENGTH(GENL_HDRLEN), left) {
		if (!decode_attribute(event, attr))
			return false;
	}
	if (event_stack_bytes(event) > STACKSAMPLER_MAX_STACK_SIZE)
		return false;
	event->name[sizeof(event->name) - 1] = '\0';
	event->workqueue[sizeof(event->workqueue) - 1] = '\0';
	event->file.name[sizeof(event->file.name) - 1] = '\0';
	g_ptr_array_add(events, g_steal_pointer(&event));
	return true;
}

/* Closes the gap between the stack so far and @piece, by moving the shorter. */
static void join_piece(struct event *event, u8 *replies, u8 *piece, u32 size)
{
	u8 *stack = replies + event->stack_offset;
	u32 received = event->stack_received;

	if (received <= size) {
		memmove(piece - received, stack, received);
		event->stack_offset = piece - received - replies;
	} else {
		memmove(stack + received, piece, size);
	}
	event->stack_received += size;
}

static bool decode_stack(const struct nlmsghdr *msg, u8 *replies,
			 GPtrArray *events)
{
	const struct nlattr *attr =
		nlmsg_find_attr((struct nlmsghdr *)msg, GENL_HDRLEN,
				STACKSAMPLER_A_EVENT_USER_STACK);
	struct event *event = events->len ? events->pdata[events->len - 1] : NULL;

	if (!attr || !event ||
	    (u32)nla_len(attr) > event_stack_bytes(event) - event->stack_received)
		return false;
	join_piece(event, replies, nla_data(attr), nla_len(attr));
	return true;
}

bool event_decode(const struct nlmsghdr *msg, u8 *replies, GPtrArray *events,
		  GError **err)
{
	const struct genlmsghdr *header = NLMSG_DATA(msg);
	bool valid = msg->nlmsg_len >= NLMSG_LENGTH(GENL_HDRLEN);

	switch (valid ? header->cmd : 0) {
	case STACKSAMPLER_CMD_SAMPLES:
	case STACKSAMPLER_CMD_WAKER:
	case STACKSAMPLER_CMD_HOLD:
	case STACKSAMPLER_CMD_OBJECT:
		valid = decode_event(msg, header->cmd, events);
		break;
	case STACKSAMPLER_CMD_STACK:
	case STACKSAMPLER_CMD_INTERRUPTED_STACK:
		valid = decode_stack(msg, replies, events);
		break;
	}
	return valid || fail(err, "the module sent a malformed event");
}

void event_locate_stacks(GPtrArray *events, u32 first, const u8 *replies)
{
	for (u32 i = first; i < events->len; i++) {
		struct event *event = events->pdata[i];

		event->stack = replies + event->stack_offset;
	}
}
