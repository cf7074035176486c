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
};

struct futex {
	enum resource_kind kind;
	u64 address; /* Of the lock, or of its word where that is all we know. */
	u64 owner_address; /* Of the word that names its holder; or 0. */
	u32 joined; /* The thread that a join waits for. */
};

/* The kind of futex that a function of this name waits on, or 0. */
enum resource_kind futex_kind_in(const char *function);

/* For a capture in futex(). */
struct futex futex_identify(const struct event *event,
			    struct futex_caller caller);

/*
 * What @owner_address would be if the futex is a lock, or 0 if it cannot be. This
 * needs no symbols, so a word can be watched before they are loaded.
 */
u64 futex_likely_owner(const struct event *event);

/* The thread id in such a word, as the thread itself knows it. */
u32 futex_owner_id(u32 word);

/* The holder that the capture found at @owner_address, or 0. */
u32 futex_captured_owner(const struct event *event, u64 owner_address);

#endif
