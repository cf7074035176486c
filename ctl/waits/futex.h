/* SPDX-License-Identifier: GPL-2.0 */
/* How the C library builds its locks from futexes. */
#ifndef SAMPCTL_WAITS_FUTEX_H
#define SAMPCTL_WAITS_FUTEX_H

#include "netlink/event.h"
#include "recording/record.h"

/* What a user stack says of the wait on top of it. */
struct futex_caller {
	enum resource_kind kind; /* By the name of a function, else 0. */
	bool in_libc; /* In code of libc's own, as opposed to syscall(). */
	bool cut_short; /* The stack ends before it could show the function that was called. */
	bool internal; /* For a lock that libc keeps for itself, such as a FILE's. */
};

/* How a word names a thread. Of an address, it has the low 32 bits. */
enum owner_form {
	OWNER_ID,
	OWNER_SIBLING_ID, /* No other process can release the lock. */
	OWNER_PTHREAD, /* A pthread_t, if the lock is one that has an owner at all. */
	OWNER_IN_DESCRIPTOR, /* An address inside the thread's struct pthread. */
};

struct futex {
	enum resource_kind kind;
	u64 address; /* Of the lock, or of its word where that is all we know. */
	u64 owner_address; /* Of the word that names its holder; or 0. */
	u32 joined; /* The thread that a join waits for; or 0. */
	enum owner_form form; /* Of that word, or of @joined. */
};

/* What a frame of this function says of the wait. It sets only @kind and @internal. */
struct futex_caller futex_caller_named(const char *function);

/* Whether the capture is in a system call that waits on futexes. */
bool futex_is_call(const struct event *event);

/*
 * Whether it is in restart_syscall(). That finds the arguments of the call that
 * it resumes still in their registers, but only the kernel's frames tell which
 * call that was.
 */
bool futex_may_be_resumed(const struct event *event);

/* For a capture in a futex call, or in a resumed one. */
struct futex futex_identify(const struct event *event,
			    struct futex_caller caller);

/*
 * What @owner_address would be if the capture waits for a lock, or 0 if it cannot.
 * This needs no symbols, so a word can be watched before they are loaded.
 */
u64 futex_likely_owner(const struct event *event);

/* The thread id in such a word, as the thread itself knows it. */
u32 futex_owner_id(u32 word);

/* The word that the capture found at @owner_address, or 0. */
u32 futex_captured_owner(const struct event *event, u64 owner_address);

#endif
