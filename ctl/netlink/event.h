/* SPDX-License-Identifier: GPL-2.0 */
/* The module's events, decoded into structs. */
#ifndef SAMPCTL_NETLINK_EVENT_H
#define SAMPCTL_NETLINK_EVENT_H

#include <linux/stacksampler.h>
#include <netlink/msg.h>
#include <sys/socket.h>

#include "util/error.h"
#include "util/types.h"

#define EVENT_ARGS 6

struct event_run {
	u32 state;
	u64 count;
};

struct event_file {
	u32 mode;
	u32 device;
	u64 inode; /* 0: the event has no file. */
	char name[64];
	struct sockaddr_storage local;
	struct sockaddr_storage remote;
};

/* One event of the uapi header. What is absent is 0. */
struct event {
	u8 cmd;
	bool captured;
	bool in_syscall;
	u32 flags;
	u64 thread;
	u64 time_ns;
	u32 tid;
	u32 tgid;
	u32 ns_tid;
	char name[STACKSAMPLER_NAME_SIZE];
	u64 name_tick;
	u64 birth_tick;
	u64 tick;
	u64 count;
	struct event_run runs[STACKSAMPLER_MAX_RUNS];
	u32 nr_runs;
	u64 since_ns;
	u64 woken_ns;
	u64 lock;
	u32 lock_kind;
	u32 value;
	u32 context;
	u32 object_kind;
	u64 address;
	u64 cgroup;

	u32 cpu;
	char workqueue[STACKSAMPLER_WORKQUEUE_SIZE];
	u32 nr_regs;
	u64 regs[STACKSAMPLER_MAX_REGS];
	u64 thread_pointer;
	u32 syscall;
	u64 args[EVENT_ARGS];
	u8 arg_bytes[STACKSAMPLER_MAX_ARG_BYTES];
	u32 nr_arg_bytes;
	struct event_file file;
	u32 stack_size;
	u64 interrupted_sp;
	u32 interrupted_size; /* These bytes follow those of the stack. */
	u32 stack_received; /* Bytes received so far, of both stacks. */
	u32 stack_offset; /* Where they are among the replies. */
	const u8 *stack; /* Set by event_locate_stacks(). */
	u32 nr_frames;
	/* Last, as it is half of the struct, and need not be cleared. */
	u64 frames[STACKSAMPLER_MAX_FRAMES];
};

static inline size_t event_stack_bytes(const struct event *event)
{
	return (size_t)event->stack_size + event->interrupted_size;
}

/* The registers of x86-64 are 17, with rsp the eighth; arm64 ends in sp and pc. */
static inline bool event_is_arm64(const struct event *event)
{
	return event->nr_regs == STACKSAMPLER_MAX_REGS;
}

static inline u64 event_stack_pointer(const struct event *event)
{
	return event->regs[event_is_arm64(event) ? 31 : 7];
}

/*
 * Decodes one message of a drain onto the end of @events, whose elements are
 * to be freed with g_free(). Messages that are no event are passed over.
 *
 * Stacks are most of a drain, so they are not copied out. @replies holds @msg and
 * the messages before it, and the pieces of a stack are joined there, over the
 * headers between them.
 */
bool event_decode(const struct nlmsghdr *msg, u8 *replies, GPtrArray *events,
		  GError **err);

/* Points the events from @first on at their stacks, once @replies stays put. */
void event_locate_stacks(GPtrArray *events, u32 first, const u8 *replies);

#endif
