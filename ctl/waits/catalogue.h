/* SPDX-License-Identifier: GPL-2.0 */
/* The catalogue: all that sampctl knows of each kind of wait, in one row. */
#ifndef SAMPCTL_WAITS_CATALOGUE_H
#define SAMPCTL_WAITS_CATALOGUE_H

#include "recording/record.h"
#include "waits/finders.h"

#define MAX_WAIT_KINDS 112
#define MAX_ALTERNATIVES 2

enum wait_class {
	WAIT_UNKNOWN,
	WAIT_IDLE, /* Known to be waiting for work. */
	WAIT_BLOCKED, /* Known to be in the way of work. */
	NR_WAIT_CLASSES,
};

/* Where profile/idle.c looks for evidence that overrules a row's class. */
enum wait_evidence {
	BY_NOTHING,
	BY_PLACE, /* Where in its thread's work loop the wait is. */
	BY_DESCRIPTOR, /* Who began the connection, and who spoke last. */
	BY_CHILD, /* Whether the child is sampled, and speaks for itself. */
	BY_REQUESTS, /* Whether any I/O is in flight. */
};

enum wait_traits {
	/* A thread is "on" it. For the others, it is "in" a system call. */
	WAIT_THING = 1 << 0,
	/* A thread that waits for it wants what another one has. */
	WAIT_LOCK = 1 << 1,
	/* Storage or memory: all waiters share the cause, whatever their files. */
	WAIT_SYSTEM = 1 << 2,
	/* Whoever ends the wait only brings the news. */
	WAIT_MESSENGER = 1 << 3,
	/* It is not awaited, but holds the thread back. */
	WAIT_BRAKE = 1 << 4,
	/* The thread chose to let time pass. */
	WAIT_SLEEP = 1 << 5,
	/* When idle, this is how work gets into the process. */
	WAIT_INPUT = 1 << 6,
	/* The program's own frames are hidden in an interpreter or a JIT. */
	WAIT_OPAQUE = 1 << 7,
	/* It is a lock if several threads wait for one such object at once. */
	WAIT_LOCK_IF_SHARED = 1 << 8,
	/* The kernel may also be running it, and not only waiting. */
	WAIT_ON_CPU = 1 << 9,
	/* The name of its resource would only confuse. */
	WAIT_NAMELESS = 1 << 10,
	/* The thread wants the lock as a reader, or as a writer. */
	WAIT_READER = 1 << 11,
	WAIT_WRITER = 1 << 12,
	/* A session holds it, even while that session's thread is idle. */
	WAIT_OF_SESSION = 1 << 13,
	/* Each waiter sleeps on a word of its own, so addresses do not tell locks apart. */
	WAIT_OWN_WORD = 1 << 14,
	/* Only the name of the kernel function that waits says what it is for. */
	WAIT_OF_CALLER = 1 << 15,
};

/*
 * Each of these is a list of names with spaces between them, of which one must
 * match. A name may begin or end with '*'. Leading underscores, parameters and a
 * compiler's suffixes are left out of the comparison, as are the inlined frames
 * of the kernel. A user frame also matches by the name of its binary.
 */
enum sign {
	SIGN_KERNEL, /* Any kernel frame. */
	SIGN_KERNEL_CALLER, /* The frames up to the one that asked for the wait. */
	SIGN_USER,
	SIGN_USER_CALLER,
	SIGN_WAKER, /* Any kernel frame of whatever ended the wait. */
	SIGN_SYSCALL,
	SIGN_RESOURCE, /* Its name. */
	/* No test of the wait: a user frame of a thread that has the lock. */
	SIGN_HOLDER,
	NR_SIGNS,
};

/* One way to recognise a wait. All that is set must be so. */
struct wait_signs {
	union {
		struct {
			const char *kernel;
			const char *kernel_caller;
			const char *user;
			const char *user_caller;
			const char *waker;
			const char *syscall;
			const char *resource;
			const char *holder;
		};
		const char *names[NR_SIGNS];
	};
	u32 resources; /* A bit for each enum resource_kind. */
	u32 states; /* A bit for each enum state. */
	bool one_descriptor;
};

struct wait_kind {
	const char *name; /* The "reason" of CSV and JSON. Scripts rely on it. */
	/*
	 * For a thing, what it is: "mutex". Otherwise what the system call is
	 * waiting for: "a free tag". NULL if the call says it all.
	 */
	const char *text;
	enum wait_class class;
	enum wait_evidence evidence;
	u32 traits; /* enum wait_traits */
	u32 finders; /* enum finder */
	/* What a kernel stack of this kind says that the thread waits on. */
	enum resource_kind resource;
	const char *blind_spot; /* What looks the same, though it is not idle. */
	const char *hint; /* The next step. "PID" stands for the process's id. */
	struct wait_signs signs[MAX_ALTERNATIVES];
};

/*
 * The first row that matches is the kind of a wait. Row 0 stands for no wait,
 * and the last one matches any.
 */
extern const struct wait_kind wait_kinds[];
extern const u32 nr_wait_kinds;

extern const char *const wait_class_names[NR_WAIT_CLASSES];

#endif
