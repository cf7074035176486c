/* SPDX-License-Identifier: GPL-2.0 */
/* The system calls that wait, and what their arguments mean. */
#ifndef SAMPCTL_WAITS_SYSCALL_H
#define SAMPCTL_WAITS_SYSCALL_H

#include "netlink/event.h"

/* What the arguments of a system call say that it waits for. */
enum subject {
	SUBJECT_NONE,
	SUBJECT_DESCRIPTOR, /* The first argument. */
	SUBJECT_PATH, /* The first that is a pointer. */
	SUBJECT_FUTEX,
	SUBJECT_EVENTS, /* Of a queue, such as epoll's. */
	SUBJECT_POLL, /* These three have a count of descriptors, and a timeout. */
	SUBJECT_PPOLL,
	SUBJECT_SELECT,
	SUBJECT_TIMER,
	SUBJECT_SIGNAL,
	SUBJECT_PID, /* The first argument. */
	SUBJECT_TYPED_ID, /* The first two, as of waitid(). */
	SUBJECT_NEW_CHILD,
};

struct syscall {
	const char *name;
	enum subject subject;
	u32 nr_args;
};

/* Never NULL: outside a system call, the name is "". Any thread may ask. */
const struct syscall *syscall_of(const struct event *event);

#endif
