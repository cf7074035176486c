// SPDX-License-Identifier: GPL-2.0
/* Real waits on each kind of resource are given the right name, holder and waker. */
#include "lib/harness.h"
#include "lib/sampled.h"

/* Matches the empty text alone, whereas an empty pattern would match any. */
#define NOTHING "\\A\\z"

struct cause {
	const char *thread;
	const char *kind;
	const char *resource; /* A regular expression. */
	const char *holder;
};

static void expect_causes(struct __test_metadata *_metadata,
			  const struct cause *causes, size_t count)
{
	json_t *waits = view_rows("waits");

	for (const struct cause *c = causes; c < causes + count; c++) {
		json_t *wait = row_with(waits, "threads", c->thread);

		EXPECT_STREQ(c->kind, text_at(wait, "kind"));
		EXPECT_MATCH(c->resource, text_at(wait, "resource"));
		EXPECT_STREQ(c->holder, text_at(wait, "holder"))
		TH_LOG("of thread %s", c->thread);
		/* None of these waits has ended. */
		EXPECT_STREQ("", text_at(wait, "waker"));
	}
}

TEST(futexes_and_their_holders)
{
	pid_t pid = spawn_workload("waits/workloads/locks");
	g_autofree char *joined =
		g_strdup_printf("^%d$", tid_named(pid, "owner"));
	const struct cause causes[] = {
		{ "mutex", "mutex", "^table\\+(0x40|64)$", "owner" },
		{ "pi-mutex", "pi_mutex", "^pi_lock$", "owner" },
		{ "rwlock-reader", "rwlock", "^written_lock$", "owner" },
		{ "rwlock-writer", "rwlock", "^written_lock$", "owner" },
		/* Readers leave no name in the lock. */
		{ "behind-readers", "rwlock", "^read_lock$", "" },
		{ "join", "join", joined, "owner" },
		{ "condition", "condition", "^changed", "" },
		{ "semaphore", "semaphore", "^slots$", "" },
		{ "futex", "futex", "^bare_word$", "" },
	};

	sample("-p %d -d 2", pid);
	expect_causes(_metadata, causes, G_N_ELEMENTS(causes));
	EXPECT_MATCH(";own_all;", stack_at(top_row("chains"), "user_stack"));
}

static const char *with_number(const char *fmt, const char *key)
{
	return g_strdup_printf(fmt,
			       number_at(json_array_get(findings(), 0), key));
}

TEST(files_sockets_and_the_rest)
{
	pid_t pid = spawn_workload("waits/workloads/resources %s 2>%s",
				   scratch_path(""), FINDINGS);
	const struct cause causes[] = {
		{ "file", "file", scratch_path("state.lock"), "" },
		{ "pipe", "pipe", with_number("\\b%.0f\\b", "pipe"), "" },
		{ "tcp", "socket",
		  with_number("^tcp 127.0.0.1:%.0f\\b", "port"), "" },
		{ "unix", "socket", "^unix.*control.sock", "" },
		{ "child", "child", with_number("\\b%.0f\\b", "child"), "" },
		{ "poll", "poll", NOTHING, "" },
		{ "timer", "timer", NOTHING, "" },
		{ "signal", "signal", NOTHING, "" },
		{ "fault", "page_fault", NOTHING, "" },
	};

	sample("-p %d -d 1", pid);
	expect_causes(_metadata, causes, G_N_ELEMENTS(causes));
}

/* Starts the work of workloads/toucher.c, and returns its commonest wait. */
static json_t *touchers_wait(pid_t pid)
{
	kill(pid, SIGUSR1);
	sample("-p %d -d 2", pid);
	finish(pid, SIGKILL);
	return top_row("waits --include touch_pages");
}

TEST(memory_reclaim)
{
	pid_t pid = spawn_workload("waits/workloads/toucher");
	json_t *wait;

	confine(pid, "memory.high", "1M");
	wait = touchers_wait(pid);
	EXPECT_STREQ("reclaim", text_at(wait, "kind"));
	EXPECT_STREQ("", text_at(wait, "syscall"));
}

TEST(block_io)
{
	const char *disk = scratch_path("disk");
	g_autofree char *limit = g_strconcat(mount_ext4(disk), " riops=20", NULL);
	json_t *wait;
	pid_t pid;

	output_of("dd if=/dev/zero of=%s/data bs=1M count=16 oflag=direct", disk);
	pid = spawn_workload("waits/workloads/toucher %s/data", disk);
	confine(pid, "io.max", limit);
	wait = touchers_wait(pid);
	output_of("umount %s", disk);
	EXPECT_STREQ("block_io", text_at(wait, "kind"));
	EXPECT_STREQ("", text_at(wait, "syscall"));
}

TEST(wakers)
{
	/* With PREEMPT_RT a reader also waits, uninterruptibly, for its waker's lock. */
	static const struct {
		const char *thread, *state, *kind, *waker, *stack;
	} wakes[] = {
		{ "by-thread", "sleeping", "thread", "insider", "pipe_write" },
		{ "by-process", "sleeping", "thread", "outsider", "pipe_write" },
		{ "by-timer", "sleeping", "timer", "", "hrtimer_wakeup" },
		{ "by-device", "sleeping,uninterruptible", "interrupt", "",
		  "vring_interrupt" },
	};
	pid_t pid = spawn_workload("waits/workloads/wakers $SHARED");

	sample("-p %d -d 2", pid);
	finish(pid, SIGKILL);
	for (size_t i = 0; i < G_N_ELEMENTS(wakes); i++) {
		json_t *wait = top_row("waits --state %s -t %s", wakes[i].state,
				       wakes[i].thread);

		EXPECT_STREQ(wakes[i].kind, text_at(wait, "waker_kind"));
		EXPECT_STREQ(wakes[i].waker, text_at(wait, "waker"));
		EXPECT_MATCH(wakes[i].stack,
			     stack_at(wait, "waker_kernel_stack"));
		EXPECT_STREQ("", text_at(wait, "holder"));
		if (*wakes[i].waker)
			EXPECT_MATCH(";write_bytes;",
				     stack_at(wait, "waker_user_stack"));
	}
}

TEST_HARNESS_MAIN
