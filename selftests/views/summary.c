// SPDX-License-Identifier: GPL-2.0
/* The summary and the snapshot of processes whose trouble is known. */
#include "lib/builder.h"
#include "lib/harness.h"
#include "lib/sampled.h"
#include "views/snapshot.h"

#define TICKS 1000
#define SCREEN_LINES 40

static const char *summary(void)
{
	return output_of("sampctl report %s", RECORDING);
}

TEST(lost_samples_do_not_make_a_busy_thread_idle)
{
	struct builder *b = builder_open(RECORDING);
	u32 thread = builder_thread(b, 100, "server");

	builder_run(b, thread, STATE_LOST, .count = 800);
	builder_run(b, thread, STATE_RUNNING, .count = 200,
		    .user_stack = builder_stack(b, "main:1 work:2"));
	builder_close(b);
	EXPECT_MATCH("^Mostly computing", summary());
}

TEST(the_main_wait_is_no_stall_too)
{
	struct builder *b = builder_open(RECORDING);
	u32 thread = builder_thread(b, 100, "server");
	u32 lock = builder_resource(b, RESOURCE_MUTEX, "lock");
	u32 file = builder_resource(b, RESOURCE_FILE, "/log");

	for (int i = 0; i < 20; i++) {
		builder_run(b, thread, STATE_SLEEPING, .count = 40,
			    .resource = lock,
			    .user_stack = builder_stack(b, "main:1 put:2"));
		for (int k = 0; k < 3; k++)
			builder_run(b, thread, STATE_UNINTERRUPTIBLE,
				    .count = 1, .resource = file,
				    .user_stack =
					    builder_stack(b, "main:1 append:3"));
	}
	builder_close(b);
	EXPECT_MATCH("^Mostly waiting:.*mutex lock", summary());
	EXPECT_EQ(NULL, strstr(summary(), "Stall:"));
}

static void add_parked(struct builder *b, const char *name, int count)
{
	u32 queue = builder_resource(b, RESOURCE_CONDITION, "queue");
	u32 stack = builder_stack(
		b,
		"libc/start_thread serve:40 pool_take:31 libc/pthread_cond_wait libc/futex_wait");

	for (int i = 0; i < count; i++)
		builder_run(b, builder_thread(b, 1000 + i, name), STATE_SLEEPING,
			    .count = TICKS, .flags = RUN_OLD | RUN_OPEN,
			    .since_ns = -42 * (s64)NSEC_PER_SEC,
			    .user_stack = stack, .resource = queue);
}

/* Of every 10 ticks, 8 workers wait 8 for a flusher that is in fsync. */
static void add_convoy(struct builder *b)
{
	u32 lock = builder_resource(b, RESOURCE_MUTEX, "db_lock");
	u32 wal = builder_resource(b, RESOURCE_FILE, "/var/db/wal");
	u32 flusher = builder_thread(b, 117, "flusher");
	u32 put = builder_stack(
		b, "libc/start_thread serve:41 put:88 libc/pthread_mutex_lock");

	for (u32 i = 0; i < 8; i++)
		builder_thread(b, 120 + i, "worker");
	for (u64 tick = 0; tick < TICKS; tick += 10) {
		builder_hold(b, lock, tick, 8, 117);
		builder_run(b, flusher, STATE_UNINTERRUPTIBLE, .count = 8,
			    .resource = wal,
			    .syscall = builder_string(b, "fsync"),
			    .user_stack = builder_stack(b, "flush:131 libc/fsync"),
			    .kernel_stack = builder_kernel_stack(
				    b, "do_syscall_64 ext4_sync_file schedule"));
		builder_run(b, flusher, STATE_RUNNING, .count = 2,
			    .user_stack = builder_stack(b, "flush:120"));
		for (u32 i = 1; i <= 8; i++) {
			builder_run(b, flusher + i, STATE_SLEEPING, .count = 8,
				    .resource = lock, .user_stack = put);
			builder_run(b, flusher + i, STATE_RUNNING, .count = 2,
				    .user_stack = builder_stack(
					    b, "libc/start_thread serve:42"));
		}
	}
}

TEST(an_idle_pool_of_the_same_name_dilutes_nothing)
{
	struct builder *b = builder_open(RECORDING);
	const char *text;

	add_convoy(b);
	add_parked(b, "worker", 3000);
	builder_close(b);
	text = summary();
	EXPECT_MATCH("^app \\(tgid 100\\)  10.0 s at 100 Hz  3,009 threads  3,009,000 samples, 0 lost",
		     text);
	EXPECT_MATCH("^Mostly waiting: 8 \"worker\" threads spend 80% of their time on mutex db_lock, held by flusher/117 in fsync /var/db/wal at flush app.c:131, waiting in the kernel's ext4_sync_file\\.$",
		     text);
	EXPECT_MATCH("^worker \\(idle\\) x3000 +never ran: pthread_cond_wait < pool_take app.c:31",
		     text);
	EXPECT_MATCH("800 sampled waits, typically 80 ms", text);
	EXPECT_MATCH("held by flusher/117 \\(100%\\), which was in fsync /var/db/wal  <- root\n"
		     " +u: fsync < flush app.c:131\n +k: ext4_sync_file$",
		     text);
	EXPECT_MATCH("^80% .*of worker +put app.c:88 +libc/pthread_mutex_lock\\(\\);",
		     text);
	EXPECT_LE(g_strv_length(g_strsplit(text, "\n", -1)), (guint)SCREEN_LINES);
	EXPECT_EQ(9U, json_array_size(view_rows("threads --hide-idle")));
}

TEST(threads_that_all_differ_still_fit_one_screen)
{
	struct builder *b = builder_open(RECORDING);

	for (u32 i = 0; i < 3000; i++) {
		const char *name = g_strdup_printf("t%uz", i);

		builder_run(b, builder_thread(b, 1000 + i, name),
			    i % STATE_LOST, .count = TICKS,
			    .resource = builder_resource(b, RESOURCE_MUTEX, name),
			    .user_stack = builder_stack(b, name));
	}
	builder_close(b);
	EXPECT_LE(g_strv_length(g_strsplit(summary(), "\n", -1)),
		  (guint)SCREEN_LINES);
}

TEST(a_parked_pool_is_no_problem)
{
	struct builder *b = builder_open(RECORDING);

	add_parked(b, "pool", 64);
	builder_close(b);
	EXPECT_MATCH("^Idle: .*64 \"pool\" threads .* condition queue",
		     summary());
	EXPECT_MATCH("\\A(?![\\s\\S]*(stuck|Stall|root))", summary());
}

TEST(a_thread_stuck_on_a_lock_is_not_lost_in_a_pool)
{
	struct builder *b = builder_open(RECORDING);

	add_parked(b, "app", 3000);
	builder_run(b, builder_thread(b, 101, "app"), STATE_UNINTERRUPTIBLE,
		    .count = TICKS, .flags = RUN_OLD | RUN_WRITER,
		    .since_ns = -32 * (s64)NSEC_PER_SEC,
		    .resource = builder_resource(b, RESOURCE_RWSEM, "mmap_lock"));
	builder_close(b);
	EXPECT_MATCH("^Stuck for about 42 s: \"app\" waits on rwsem \\(write\\) mmap_lock",
		     summary());
	EXPECT_MATCH("stuck for about 42 s, since before the start\n +holder unknown",
		     summary());
}

/* A thread that runs for 3 ticks in 10, and spends the others so. */
static const char *verdict_of(enum state state, enum resource_kind kind)
{
	struct builder *b = builder_open(RECORDING);
	u32 thread = builder_thread(b, 100, "app");
	u32 resource = builder_resource(b, kind, "");

	for (int tick = 0; tick < TICKS; tick += 10) {
		builder_run(b, thread, STATE_RUNNING, .count = 3);
		builder_run(b, thread, state, .count = 7, .resource = resource);
	}
	add_parked(b, "pool", 10);
	builder_close(b);
	return text_at(summary_json(), "verdict");
}

TEST(verdicts)
{
	EXPECT_STREQ("computing", verdict_of(STATE_RUNNING, RESOURCE_OTHER));
	EXPECT_STREQ("computing", verdict_of(STATE_SLEEPING, RESOURCE_POLL));
	EXPECT_STREQ("queueing", verdict_of(STATE_RUNNABLE, RESOURCE_OTHER));
	EXPECT_STREQ("throttled", verdict_of(STATE_RUNNABLE, RESOURCE_CPU_QUOTA));
	EXPECT_STREQ("stopped", verdict_of(STATE_STOPPED, RESOURCE_FREEZER));
	EXPECT_STREQ("waiting", verdict_of(STATE_SLEEPING, RESOURCE_TIMER));
	EXPECT_STREQ("waiting", verdict_of(STATE_SLEEPING, RESOURCE_SOCKET));
	EXPECT_STREQ("waiting",
		     verdict_of(STATE_UNINTERRUPTIBLE, RESOURCE_BLOCK_IO));
	builder_close(builder_open(RECORDING));
	EXPECT_STREQ("empty", text_at(summary_json(), "verdict"));
}

/* A thread that does nothing but wait so, in bouts of 100 ms. */
static const char *verdict_of_wait(enum resource_kind kind, const char *stack,
				   u64 nr_fds, enum waker_kind waker)
{
	struct builder *b = builder_open(RECORDING);
	struct run_record run = {
		.thread = builder_thread(b, 100, "app"),
		.state = STATE_SLEEPING,
		.count = 10,
		.resource = builder_resource(b, kind, ""),
		.user_stack = builder_stack(b, stack),
		.syscall = builder_string(b, kind == RESOURCE_POLL ? "poll" :
								     "futex"),
		.nr_args = 2,
		.args[1] = nr_fds,
		.wake.kind = waker,
	};

	for (int tick = 0; tick < TICKS; tick += 10)
		builder_add(b, run);
	builder_close(b);
	return text_at(summary_json(), "verdict");
}

TEST(a_lock_or_a_reply_is_told_from_a_wait_for_work)
{
	EXPECT_STREQ("idle", verdict_of_wait(RESOURCE_FUTEX, "main park", 0,
					     WAKER_THREAD));
	EXPECT_STREQ("waiting", verdict_of_wait(RESOURCE_SEMAPHORE,
						"main LWLockAcquire sem_wait",
						0, WAKER_THREAD));
	EXPECT_STREQ("waiting",
		     verdict_of_wait(RESOURCE_POLL, "main", 1, WAKER_THREAD));
	EXPECT_STREQ("unknown",
		     verdict_of_wait(RESOURCE_POLL, "main", 1, WAKER_TIMER));
	EXPECT_STREQ("idle",
		     verdict_of_wait(RESOURCE_POLL, "main", 5, WAKER_THREAD));
}

TEST(one_stall_is_told_from_many_short_waits)
{
	struct builder *b = builder_open(RECORDING);
	u32 thread = builder_thread(b, 100, "app");
	u32 socket = builder_resource(b, RESOURCE_SOCKET, "unix");

	for (s64 tick = 0; tick < 10 * TICKS; tick += tick == 200 ? 30 : 1) {
		s64 since = tick * BUILDER_PERIOD + 1;
		bool slow = tick == 200;

		builder_run(b, thread, STATE_SLEEPING, .count = slow ? 30 : 1,
			    .resource = socket, .since_ns = since,
			    .user_stack =
				    builder_stack(b, slow ? "main:1 rare:7" :
							    "main:2 ask:9"),
			    .wake.time_ns =
				    since + (slow ? 300 : 1) * NSEC_PER_MSEC);
	}
	builder_close(b);
	EXPECT_MATCH("^Stall: from 2.000 s, app/100 spent 300 ms .* at rare app.c:7; its usual wait is 1.0 ms",
		     summary());
	EXPECT_MATCH("u: rare app.c:7 < main app.c:1", summary());
}

static const char *summary_with_loss(u32 percent)
{
	struct builder *b = builder_open(RECORDING);
	u32 thread = builder_thread(b, 100, "app");

	builder_run(b, thread, STATE_RUNNING, .count = 100 - percent);
	builder_run(b, thread, STATE_LOST, .count = percent);
	builder_close(b);
	return summary();
}

TEST(a_heavy_loss_puts_the_verdict_in_doubt)
{
	EXPECT_MATCH("\\(9%\\), which count in every total\\.$",
		     summary_with_loss(9));
	EXPECT_MATCH("\\(10%\\), which count in every total\\. Losses can be uneven",
		     summary_with_loss(10));
}

TEST(every_loss_is_printed)
{
	struct builder *b = builder_open(RECORDING);
	u32 thread = builder_thread(b, 100, "app");
	u32 stack = builder_stack(b, "deep:1");
	const char *text;

	builder_run(b, thread, STATE_RUNNING, .count = 50, .user_stack = stack);
	builder_run(b, thread, STATE_RUNNING, .count = 30, .user_stack = stack,
		    .quality = STACK_CAPPED);
	builder_run(b, thread, STATE_SLEEPING, .count = 20,
		    .quality = STACK_UNREADABLE);
	builder_run(b, thread, STATE_LOST, .count = 100);
	builder_put(b, RECORD_GAP, .gap = { 200, 100 });
	builder_put(b, RECORD_TRIGGER, .trigger = { thread, 80 });
	dictionary_note(b->dict, 0, "No symbols for libfoo.so.");
	b->clock = (struct clock_record){ .tick = 300,
					  .late_ticks = 3,
					  .shed_ticks = 4,
					  .dropped_captures = 5,
					  .missed_threads = 6,
					  .module_cost_ns = 10 * NSEC_PER_MSEC,
					  .tool_cost_ns = 20 * NSEC_PER_MSEC };
	builder_close(b);

	text = summary();
	EXPECT_MATCH("100 samples, 100 lost  sampler cost 1.0% of a CPU", text);
	EXPECT_MATCH("^app +40% +0% +10% +0% +50%$", text);
	EXPECT_MATCH("50% whole, 30% truncated, 20% unreadable.*128K: raise --stack-size",
		     text);
	EXPECT_MATCH("5 captures.*\n.*shed 4 ticks.*\n.*skipped 3 ticks.*\n.*6 threads",
		     text);
	EXPECT_MATCH("true rate was 98 Hz", text);
	EXPECT_MATCH("kept 2.0 s of 3.0 s, with 1 gap, for 1 trigger: app/100 at 0.800 s",
		     text);
	EXPECT_MATCH("libfoo", text);
}

static const char *summary_of_losses(u32 causes)
{
	struct builder *b = builder_open(RECORDING);

	builder_run(b, builder_thread(b, 100, "app"), STATE_LOST, .count = 9);
	b->clock = (struct clock_record){ .shed_ticks = 4,
					  .dropped_captures = 5,
					  .loss_causes = causes };
	builder_close(b);
	return summary();
}

TEST(the_advice_on_a_loss_suits_its_cause)
{
	EXPECT_MATCH("captures: raise --buffer-size.\n.*ticks, .*: raise --buffer-size.$",
		     summary_of_losses(LOSS_BUFFER));
	EXPECT_MATCH("captures: raise --buffer-size.\n.*cost too much: lower -F.$",
		     summary_of_losses(LOSS_BUFFER | LOSS_COST));
	EXPECT_MATCH("captures, .* behind: lower -F.\n.*ticks, .* behind: lower -F.$",
		     summary_of_losses(LOSS_BUFFER | LOSS_READER));
}

static const char *summary_of_shedding(u64 shed_ticks, u32 causes)
{
	struct builder *b = builder_open(RECORDING);

	builder_run(b, builder_thread(b, 100, "app"), STATE_RUNNING,
		    .count = 100);
	b->clock = (struct clock_record){ .tick = 100,
					  .shed_ticks = shed_ticks,
					  .loss_causes = causes };
	builder_close(b);
	return summary();
}

TEST(shares_are_in_doubt_when_most_ticks_waited_for_sampctl)
{
	EXPECT_MATCH("was 10 Hz.* shares may be off",
		     summary_of_shedding(90, LOSS_READER));
	EXPECT_MATCH("was 50 Hz.* shares may be off",
		     summary_of_shedding(50, LOSS_BUFFER | LOSS_COST));
	EXPECT_MATCH("was 90 Hz.* before it.$",
		     summary_of_shedding(10, LOSS_READER));
	EXPECT_MATCH("was 10 Hz.* before it.$",
		     summary_of_shedding(90, LOSS_COST));
}

TEST(a_stripped_program_is_told_by_the_names_that_it_has)
{
	struct builder *b = builder_open(RECORDING);
	u32 thread = builder_thread(b, 100, "app");
	const char *text;

	/* Each library has more unnamed frames than the one before. */
	for (u32 i = 1; i <= 6; i++) {
		struct object_record object = {
			.path = builder_string(b, g_strdup_printf("lib%u.so", i))
		};
		struct frame_record frame = {
			.object = dictionary_object(b->dict, &object)
		};
		u32 stack = builder_stack(b, "main loop compress");

		for (; frame.offset < i; frame.offset++)
			stack = dictionary_stack(b->dict, stack,
						 dictionary_frame(b->dict,
								  &frame));
		builder_run(b, thread, STATE_RUNNING, .count = 10,
			    .user_stack = stack);
		dictionary_note(b->dict, frame.object, "lib%u.so is stripped", i);
	}
	builder_close(b);
	text = summary();
	EXPECT_MATCH("running, 100% of that under compress\\.$", text);
	EXPECT_MATCH("unreadable.\nlib6.*\nlib5.*\nlib4.*\n... and 3 more on symbols",
		     text);
	EXPECT_EQ(6U, json_array_size(json_object_get(summary_json(), "notes")));
}

static const char *snapshot_at(u64 tick)
{
	struct profile *p __destroy(profile) = profile_load(RECORDING, NULL);
	char *text;
	size_t size;
	FILE *file = open_memstream(&text, &size);

	snapshot_print(file, p, tick, false);
	fclose(file);
	return text;
}

TEST(snapshot)
{
	struct builder *b = builder_open(RECORDING);
	const char *text;

	add_parked(b, "pool", 3);
	add_convoy(b);
	builder_close(b);
	text = snapshot_at(14);
	EXPECT_MATCH("12 threads: 11 sleeping, 1 uninterruptible\n\n"
		     "Just now waiting: 8 .* held by flusher/117 in fsync .*\n\n"
		     "8 threads sleeping on mutex db_lock, for 50 ms\n"
		     "  worker 120 121 122 123 124 125 126 127\n"
		     "  held by flusher/117, which is in fsync /var/db/wal\n",
		     text);
	EXPECT_MATCH("k ext4_sync_file\n +k do_syscall_64\n +u fsync +libc.so.6\n +u flush +app.c:131",
		     text);
	EXPECT_MATCH("^3 threads sleeping on condition queue, for about 42 s\n  pool 1000 1001 1002$",
		     text);
}

TEST(a_snapshot_groups_stacks_that_read_the_same)
{
	struct builder *b = builder_open(RECORDING);
	struct frame_record frame = { .function = builder_string(b, "idle") };

	for (u32 tid = 3999; tid >= 1000; tid--) {
		frame.offset = tid % 3;
		builder_run(b, builder_thread(b, tid, "pool"), STATE_SLEEPING,
			    .count = 1,
			    .user_stack =
				    dictionary_stack(b->dict, 0,
						     dictionary_frame(b->dict,
								      &frame)));
	}
	builder_close(b);
	EXPECT_MATCH("^3,000 threads sleeping\n  pool 1000-3999$",
		     snapshot_at(0));
	EXPECT_EQ(1U, json_array_size(view_rows("waits")));
}

TEST_HARNESS_MAIN
