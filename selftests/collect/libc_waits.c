// SPDX-License-Identifier: GPL-2.0
/* The holders of the C library's waits, whose locks here are its real ones. */
#include <linux/futex.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/syscall.h>

#include "collect/stage.h"
#include "lib/harness.h"

#define FUTEX_FRAMES "__schedule schedule futex_wait_queue futex_wait"
#define INTERNAL "__lll_lock_wait_private "
#define UNNAMED "stripped"
#define TIMED_WAIT (FUTEX_WAIT_BITSET | FUTEX_CLOCK_REALTIME)

/* Where 64-bit glibc keeps some fields of struct pthread. */
#define PTHREAD_LIST 704
#define PTHREAD_LOCK 1560

FIXTURE(libc)
{
	struct stage stage;
	u64 threads;
	u32 tid; /* Of a thread whose descriptor is the test's own. */
};

struct found {
	enum resource_kind kind;
	const char *name;
	u32 holder;
};

static struct event sleeper(FIXTURE_DATA(libc) * self, const char *kernel,
			    const char *user)
{
	struct event event = stage_event(++self->threads, 0);

	stage_capture(&event, kernel, user);
	event.runs[event.nr_runs++] =
		(struct event_run){ STACKSAMPLER_STATE_SLEEPING, 2 };
	event.flags = STACKSAMPLER_F_OPEN;
	event.since_ns = 1;
	return event;
}

FIXTURE_SETUP(libc)
{
	struct event holder;

	stage_init(&self->stage);
	holder = sleeper(self, "do_nanosleep", "sleep");
	holder.thread_pointer = pthread_self();
	holder.ns_tid = gettid();
	self->tid = holder.tid;
	collector_event(self->stage.collector, &holder);
}

FIXTURE_TEARDOWN(libc)
{
	stage_deinit(&self->stage);
}

/* The futex is at @word, and has a copy of the @size bytes at @bytes. */
static struct event waiter(FIXTURE_DATA(libc) * self, const char *user, u32 op,
			   u32 value, u64 word, const void *bytes, size_t size)
{
	struct event event = sleeper(self, FUTEX_FRAMES, user);

	event.in_syscall = true;
	event.syscall = SYS_futex;
	event.args[0] = word;
	event.args[1] = op;
	event.args[2] = value;
	event.nr_arg_bytes = size;
	memcpy(event.arg_bytes, bytes, size);
	return event;
}

static struct event timed_waiter(FIXTURE_DATA(libc) * self,
				 const pthread_mutex_t *mutex, u32 flags)
{
	struct event event = waiter(self, UNNAMED, TIMED_WAIT | flags, 2,
				    (u64)mutex, mutex, sizeof(*mutex));

	event.args[3] = 4096;
	return event;
}

static struct found collect(FIXTURE_DATA(libc) * self, struct event event)
{
	const struct profile *profile = self->stage.profile;
	const struct thread_ref *holder;
	struct run run = {};

	collector_event(self->stage.collector, &event);
	collector_reach(self->stage.collector, 2, self->stage.outsiders);
	thread_run_at(profile, event.thread, 0, &run);
	holder = resource_holder_at(profile, run.resource, 1);
	return (struct found){ profile_resource(profile, run.resource)->kind,
			       profile_resource(profile, run.resource)->name,
			       holder ? holder->tid : 0 };
}

static struct found internal_lock(FIXTURE_DATA(libc) * self, u64 word,
				  const void *bytes)
{
	return collect(self, waiter(self, INTERNAL "fputs", FUTEX_WAIT_PRIVATE,
				    2, word, bytes, 16));
}

TEST_F(libc, a_stream)
{
	struct found found;

	flockfile(stdin);
	found = internal_lock(self, (u64)stdin->_lock, stdin->_lock);
	funlockfile(stdin);
	EXPECT_EQ(RESOURCE_MUTEX, found.kind);
	EXPECT_EQ(self->tid, found.holder);
}

/* What follows an arena's lock is a flag or a pointer, by the release. */
TEST_F(libc, a_lock_with_no_owner)
{
	const u64 neighbours[] = { 1, gettid(), pthread_self() + PTHREAD_LIST };

	for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++) {
		struct found found = internal_lock(self, 4096 * (i + 1),
						   (u64[]){ 2, neighbours[i] });

		EXPECT_EQ(RESOURCE_MUTEX, found.kind);
		EXPECT_EQ(0, found.holder);
	}
	EXPECT_EQ(0, g_hash_table_size(self->stage.outsiders));
}

/* Before 2.43 it is followed by the joiner, or by the thread itself if detached. */
TEST_F(libc, the_lock_in_a_descriptor)
{
	EXPECT_EQ(0, internal_lock(self, pthread_self() + PTHREAD_LOCK,
				   (u64[]){ 2, pthread_self() })
			     .holder);
}

TEST_F(libc, timed_mutexes_of_each_type)
{
	static pthread_mutex_t mutexes[8];

	for (int i = 0; i < 8; i++) {
		bool shared = i % 2;
		pthread_mutexattr_t attr;
		struct found found;

		pthread_mutexattr_init(&attr);
		pthread_mutexattr_settype(&attr, i / 2);
		pthread_mutexattr_setpshared(&attr, shared);
		pthread_mutex_init(&mutexes[i], &attr);
		pthread_mutex_lock(&mutexes[i]);
		found = collect(self,
				timed_waiter(self, &mutexes[i],
					     shared ? 0 : FUTEX_PRIVATE_FLAG));
		EXPECT_EQ(RESOURCE_MUTEX, found.kind);
		EXPECT_EQ(self->tid, found.holder);
	}
}

TEST_F(libc, joins_of_each_release)
{
	const struct {
		u32 op, value;
		u64 timeout;
	} cases[] = {
		{ FUTEX_WAIT, gettid(), 0 }, /* Before 2.33. */
		{ TIMED_WAIT, gettid(), 0 },
		{ TIMED_WAIT, 2, 0 }, /* From 2.43. */
		{ TIMED_WAIT, 2, 4096 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		u32 bytes[8] = { cases[i].value };
		struct event event = waiter(self, UNNAMED, cases[i].op,
					    cases[i].value,
					    pthread_self() + PTHREAD_LOCK + 8,
					    bytes, sizeof(bytes));
		struct found found;

		event.args[3] = cases[i].timeout;
		found = collect(self, event);
		EXPECT_EQ(RESOURCE_JOIN, found.kind);
		EXPECT_EQ(self->tid, found.holder);
		EXPECT_STRNE("2", found.name);
	}
}

TEST_F(libc, a_state_word_of_no_known_thread)
{
	struct found found =
		collect(self, waiter(self, UNNAMED, TIMED_WAIT, 2,
				     pthread_self() + (1 << 20), "", 0));

	EXPECT_EQ(RESOURCE_JOIN, found.kind);
	EXPECT_EQ(0, found.holder);
	EXPECT_EQ(0, g_hash_table_size(self->stage.outsiders));
}

/* As when libc cannot be opened: the caller could be pthread_cond_wait(). */
TEST_F(libc, a_stack_of_one_frame_shows_no_semaphore)
{
	const u32 op = TIMED_WAIT | FUTEX_PRIVATE_FLAG;
	struct event whole = waiter(self, "helper main", op, 0, 4096, "", 0);
	struct event cut = waiter(self, "helper", op, 0, 8192, "", 0);

	EXPECT_EQ(RESOURCE_SEMAPHORE, collect(self, whole).kind);
	EXPECT_EQ(RESOURCE_FUTEX, collect(self, cut).kind);
}

/* A shared barrier waits on the number of its round. */
TEST_F(libc, a_barrier_is_no_join)
{
	struct found found =
		collect(self, waiter(self, "pthread_barrier_wait", FUTEX_WAIT,
				     gettid(), 4096, "", 0));

	EXPECT_EQ(RESOURCE_FUTEX, found.kind);
	EXPECT_EQ(0, found.holder);
}

TEST_F(libc, a_resumed_call_is_told_by_its_frames)
{
	static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
	struct event event;

	pthread_mutex_lock(&mutex);
	event = timed_waiter(self, &mutex, FUTEX_PRIVATE_FLAG);
	event.syscall = SYS_restart_syscall;
	EXPECT_EQ(self->tid, collect(self, event).holder);

	event = timed_waiter(self, &mutex, FUTEX_PRIVATE_FLAG);
	event.syscall = SYS_restart_syscall;
	stage_capture(&event, "schedule do_sys_poll do_restart_poll", UNNAMED);
	EXPECT_NE(RESOURCE_MUTEX, collect(self, event).kind);
}

/* Its count of futexes is where futex() has its operation. */
TEST_F(libc, futex_waitv)
{
	struct futex_waitv words[FUTEX_LOCK_PI] = { { 7, .uaddr = 0x5000 } };
	struct event event = waiter(self, "syscall", FUTEX_LOCK_PI, 0,
				    (u64)words, words, sizeof(*words));
	struct found found;

	event.syscall = SYS_futex_waitv;
	found = collect(self, event);
	EXPECT_EQ(RESOURCE_FUTEX, found.kind);
	EXPECT_STREQ("0x5000", found.name);
	EXPECT_EQ(0, found.holder);
}

/* Only a shared lock can be released by a thread of another process. */
TEST_F(libc, a_mutex_that_came_through_fork)
{
	pthread_mutex_t mutex = { .__data = { .__lock = 2,
					      .__owner = getppid() } };

	for (u32 shared = 0; shared < 2; shared++) {
		struct event event =
			waiter(self, "pthread_mutex_lock",
			       shared ? FUTEX_WAIT : FUTEX_WAIT_PRIVATE, 2,
			       4096 << shared, &mutex, sizeof(mutex));

		event.tgid = getpid();
		EXPECT_EQ((u32)getppid(), collect(self, event).holder);
		EXPECT_EQ(shared, g_hash_table_size(self->stage.outsiders));
	}
}

TEST_HARNESS_MAIN
