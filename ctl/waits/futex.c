// SPDX-License-Identifier: GPL-2.0
/* The layouts and values are glibc's: see nptl/ and bits/struct_{mutex,rwlock}.h. */
#include "waits/futex.h"

#include <linux/futex.h>
#include <string.h>

#include "waits/functions.h"
#include "waits/syscall.h"

/* These calls have one number on every architecture, and arguments of their own. */
#define NR_FUTEX_WAITV 449
#define NR_FUTEX_WAIT 455
#define WAITV_ADDRESS 8

#define MUTEX_CONTENDED 2
#define MUTEX_OWNER 8 /* In libc's own recursive locks too. */
#define MUTEX_KIND 16
#define MUTEX_KIND_32_BIT 12
#define MUTEX_KIND_PLAIN 0x303 /* The bits of its type, and of lock elision. */
#define MUTEX_KIND_SHARED 0x80

/* From 2.43 a join waits on a state, of which this is the last, not on an id. */
#define THREAD_JOINABLE 2

#define RWLOCK_FUTEX_USED 2
#define RWLOCK_FUTEXES 8 /* Two words, for the phase and for the writers. */
#define RWLOCK_WRITER 24

/* musl waits for a condition on a word in the waiter's own frame. */
#define OWN_FRAME_SIZE 512

#define INTERNAL_LOCK "lll_lock_wait_private"

static const struct {
	const char *part;
	enum resource_kind kind;
} functions[] = {
	{ INTERNAL_LOCK, RESOURCE_MUTEX },
	{ "pthread_mutex_", RESOURCE_MUTEX },
	{ "pthread_rwlock_", RESOURCE_RWLOCK },
	{ "pthread_cond_", RESOURCE_CONDITION },
	{ "pthread_join", RESOURCE_JOIN },
	{ "pthread_clockjoin", RESOURCE_JOIN },
	{ "pthread_timedjoin", RESOURCE_JOIN },
	{ "pthread_barrier_", RESOURCE_FUTEX },
	{ "new_sem_wait", RESOURCE_SEMAPHORE },
	{ "sem_wait", RESOURCE_SEMAPHORE },
	{ "sem_timedwait", RESOURCE_SEMAPHORE },
	{ "sem_clockwait", RESOURCE_SEMAPHORE },
};

struct futex_caller futex_caller_named(const char *function)
{
	struct futex_caller caller = {};

	function = function_bare_name(function).text;
	for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
		if (g_str_has_prefix(function, functions[i].part))
			caller.kind = functions[i].kind;
	}
	caller.internal = g_str_has_prefix(function, INTERNAL_LOCK);
	return caller;
}

static bool is_futex2(const struct event *event)
{
	return event->in_syscall && (event->syscall == NR_FUTEX_WAITV ||
				     event->syscall == NR_FUTEX_WAIT);
}

bool futex_is_call(const struct event *event)
{
	return is_futex2(event) || syscall_of(event)->subject == SUBJECT_FUTEX;
}

bool futex_may_be_resumed(const struct event *event)
{
	return !strcmp(syscall_of(event)->name, "restart_syscall");
}

/* Whether the capture has these bytes, at @offset from the first argument. */
static bool read_captured(const struct event *event, u64 offset, void *to,
			  size_t size)
{
	if (offset >= event->nr_arg_bytes || offset + size > event->nr_arg_bytes)
		return false;
	memcpy(to, event->arg_bytes + offset, size);
	return true;
}

static u32 command(const struct event *event)
{
	return (u32)event->args[1] & FUTEX_CMD_MASK;
}

static u32 expected(const struct event *event)
{
	return (u32)event->args[2];
}

static bool is_private(const struct event *event)
{
	return event->args[1] & FUTEX_PRIVATE_FLAG;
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
	       futex_owner_id(expected(event)) && !is_private(event);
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

/* Only a wait with a timeout is resumed; any other is begun again. */
static bool has_timed_arguments(const struct event *event)
{
	return (command(event) == FUTEX_WAIT ||
		command(event) == FUTEX_WAIT_BITSET) &&
	       event->args[3];
}

u64 futex_likely_owner(const struct event *event)
{
	u64 owner = mutex_owner(event);

	if (futex_may_be_resumed(event) ?
		    !has_timed_arguments(event) :
		    !futex_is_call(event) || is_futex2(event))
		return 0;
	if (!owner && rwlock_address(event))
		owner = rwlock_address(event) + RWLOCK_WRITER;
	return owner % sizeof(u32) ? 0 : owner;
}

static bool in_own_frame(const struct event *event)
{
	return event->args[0] - event_stack_pointer(event) < OWN_FRAME_SIZE;
}

/* Its arguments are those of a timed join too, but a mutex records its kind. */
static bool is_timed_mutex(const struct event *event)
{
	bool compat = event->flags & STACKSAMPLER_F_COMPAT;
	u32 kind;

	return expected(event) == MUTEX_CONTENDED && has_timed_arguments(event) &&
	       read_captured(event, compat ? MUTEX_KIND_32_BIT : MUTEX_KIND,
			     &kind, sizeof(kind)) &&
	       (kind & ~MUTEX_KIND_PLAIN) ==
		       (is_private(event) ? 0 : MUTEX_KIND_SHARED);
}

/* The kernel ends a join, and its wake-up reaches only a shared futex. */
static bool awaits_thread_id(const struct event *event)
{
	return !is_private(event) && expected(event) > THREAD_JOINABLE;
}

/* Without debug symbols, the functions that these waits jump to have no name. */
static enum resource_kind kind_in_libc(const struct event *event, bool cut_short)
{
	/* A 32-bit semaphore has a bit for "there are waiters" below its value. */
	u32 empty_semaphore = !!(event->flags & STACKSAMPLER_F_COMPAT);

	if (is_robust(event) || is_timed_mutex(event))
		return RESOURCE_MUTEX;
	/* Before 2.33, a join used plain FUTEX_WAIT. */
	if (command(event) == FUTEX_WAIT && awaits_thread_id(event))
		return RESOURCE_JOIN;
	if (command(event) != FUTEX_WAIT_BITSET)
		return RESOURCE_FUTEX;
	/* The wait on a condition looks the same, but has a frame with its name. */
	if (expected(event) <= empty_semaphore)
		return cut_short ? RESOURCE_FUTEX : RESOURCE_SEMAPHORE;
	return is_private(event) ? RESOURCE_FUTEX : RESOURCE_JOIN;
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
	if (caller.kind)
		return caller.kind;
	return caller.in_libc ? kind_in_libc(event, caller.cut_short) :
				RESOURCE_FUTEX;
}

/* No C library builds its locks on these calls. The first word names the wait. */
static struct futex identify_futex2(const struct event *event)
{
	struct futex futex = { RESOURCE_FUTEX, .address = event->args[0] };

	if (event->syscall == NR_FUTEX_WAITV)
		read_captured(event, WAITV_ADDRESS, &futex.address,
			      sizeof(futex.address));
	return futex;
}

static void identify_join(const struct event *event, struct futex *futex)
{
	/* Whatever else the word holds, it lies in the thread's descriptor. */
	bool by_id = awaits_thread_id(event);

	futex->joined = by_id ? expected(event) : (u32)event->args[0];
	futex->form = by_id ? OWNER_SIBLING_ID : OWNER_IN_DESCRIPTOR;
}

struct futex futex_identify(const struct event *event, struct futex_caller caller)
{
	struct futex futex = { .kind = kind_of(event, caller),
			       .address = event->args[0],
			       .form = is_private(event) ? OWNER_SIBLING_ID :
							   OWNER_ID };

	if (is_futex2(event))
		return identify_futex2(event);
	switch (futex.kind) {
	case RESOURCE_MUTEX:
	case RESOURCE_PI_MUTEX:
		futex.owner_address = mutex_owner(event);
		if (caller.internal)
			futex.form = OWNER_PTHREAD;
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
		identify_join(event, &futex);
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
	u32 word = 0;

	read_captured(event, owner_address - event->args[0], &word, sizeof(word));
	return word;
}
