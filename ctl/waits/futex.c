// SPDX-License-Identifier: GPL-2.0
/* The layouts and values are glibc's: see nptl/ and bits/struct_{mutex,rwlock}.h. */
#include "waits/futex.h"

#include <linux/futex.h>
#include <string.h>

#define MUTEX_CONTENDED 2
#define MUTEX_OWNER 8

#define RWLOCK_FUTEX_USED 2
#define RWLOCK_FUTEXES 8 /* Two words, for the phase and for the writers. */
#define RWLOCK_WRITER 24

/* musl waits for a condition on a word in the waiter's own frame. */
#define OWN_FRAME_SIZE 512

static const struct {
	const char *part;
	enum resource_kind kind;
} functions[] = {
	{ "pthread_mutex_", RESOURCE_MUTEX },
	{ "pthread_rwlock_", RESOURCE_RWLOCK },
	{ "pthread_cond_", RESOURCE_CONDITION },
	{ "pthread_join", RESOURCE_JOIN },
	{ "pthread_clockjoin", RESOURCE_JOIN },
	{ "pthread_timedjoin", RESOURCE_JOIN },
	{ "new_sem_wait", RESOURCE_SEMAPHORE },
	{ "sem_wait", RESOURCE_SEMAPHORE },
	{ "sem_timedwait", RESOURCE_SEMAPHORE },
	{ "sem_clockwait", RESOURCE_SEMAPHORE },
};

enum resource_kind futex_kind_in(const char *function)
{
	function += strspn(function, "_");
	if (g_str_has_prefix(function, "GI_"))
		function += strspn(function, "GI_");
	for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
		if (g_str_has_prefix(function, functions[i].part))
			return functions[i].kind;
	}
	return RESOURCE_OTHER;
}

static u32 command(const struct event *event)
{
	return (u32)event->args[1] & FUTEX_CMD_MASK;
}

static u32 expected(const struct event *event)
{
	return (u32)event->args[2];
}

static bool inherits_priority(const struct event *event)
{
	return command(event) == FUTEX_LOCK_PI ||
	       command(event) == FUTEX_LOCK_PI2;
}

/* A robust mutex keeps its holder in the futex, as a PI one does. */
static bool is_robust(const struct event *event)
{
	return expected(event) & FUTEX_WAITERS &&
	       futex_owner_id(expected(event)) &&
	       !(event->args[1] & FUTEX_PRIVATE_FLAG);
}

static u64 mutex_owner(const struct event *event)
{
	if (inherits_priority(event) || is_robust(event))
		return event->args[0];
	return expected(event) == MUTEX_CONTENDED ? event->args[0] + MUTEX_OWNER :
						    0;
}

/* 0 unless it is known: a 32-bit lock is not aligned so as to tell. */
static u64 rwlock_address(const struct event *event)
{
	if (event->flags & STACKSAMPLER_F_COMPAT ||
	    (expected(event) & ~1U) != RWLOCK_FUTEX_USED)
		return 0;
	return (event->args[0] & ~7ULL) - RWLOCK_FUTEXES;
}

u64 futex_likely_owner(const struct event *event)
{
	u64 owner = mutex_owner(event);

	if (!owner && rwlock_address(event))
		owner = rwlock_address(event) + RWLOCK_WRITER;
	return owner % sizeof(u32) ? 0 : owner;
}

static bool in_own_frame(const struct event *event)
{
	return event->args[0] - event_stack_pointer(event) < OWN_FRAME_SIZE;
}

/* Without debug symbols, the functions that these waits jump to have no name. */
static enum resource_kind kind_in_libc(const struct event *event)
{
	if (is_robust(event))
		return RESOURCE_MUTEX;
	if (command(event) != FUTEX_WAIT_BITSET)
		return RESOURCE_FUTEX;
	if (!expected(event))
		return RESOURCE_SEMAPHORE;
	return event->args[1] & FUTEX_PRIVATE_FLAG ? RESOURCE_FUTEX :
						     RESOURCE_JOIN;
}

static enum resource_kind kind_of(const struct event *event,
				  struct futex_caller caller)
{
	if (inherits_priority(event))
		return RESOURCE_PI_MUTEX;
	/* It has been signalled, and wants its mutex back. */
	if (caller.kind == RESOURCE_CONDITION && command(event) == FUTEX_WAIT &&
	    mutex_owner(event) && !in_own_frame(event))
		return RESOURCE_MUTEX;
	return caller.kind	      ?:
		       caller.in_libc ? kind_in_libc(event) :
					RESOURCE_FUTEX;
}

struct futex futex_identify(const struct event *event, struct futex_caller caller)
{
	struct futex futex = { .kind = kind_of(event, caller),
			       .address = event->args[0] };

	switch (futex.kind) {
	case RESOURCE_MUTEX:
	case RESOURCE_PI_MUTEX:
		futex.owner_address = mutex_owner(event);
		break;
	case RESOURCE_RWLOCK:
		if (rwlock_address(event)) {
			futex.address = rwlock_address(event);
			futex.owner_address = futex.address + RWLOCK_WRITER;
		}
		break;
	case RESOURCE_CONDITION:
		/* Its waiters take turns at two words side by side. */
		futex.address &= ~7ULL;
		break;
	case RESOURCE_JOIN:
		if (command(event) == FUTEX_WAIT_BITSET)
			futex.joined = expected(event);
		break;
	default:
		break;
	}
	return futex;
}

u32 futex_owner_id(u32 word)
{
	return word & FUTEX_TID_MASK;
}

u32 futex_captured_owner(const struct event *event, u64 owner_address)
{
	u64 offset = owner_address - event->args[0];
	u32 word = 0;

	if (offset < event->nr_arg_bytes &&
	    offset + sizeof(word) <= event->nr_arg_bytes)
		memcpy(&word, event->arg_bytes + offset, sizeof(word));
	return futex_owner_id(word);
}
