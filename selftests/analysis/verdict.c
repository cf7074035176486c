// SPDX-License-Identifier: GPL-2.0
/* The first sentence, for made-up processes whose trouble is known. */
#include "lib/harness.h"
#include "lib/runs.h"
#include "lib/sampled.h"

#define TICKS 1000

/* A way to sleep. Whatever is left out was not seen. */
struct sleep {
	enum resource_kind kind;
	const char *resource;
	const char *syscall;
	const char *user;
	const char *kernel;
	bool uninterruptible;
};

static struct run_record run_of(struct builder *b, struct sleep s)
{
	return (struct run_record){
		.state = s.uninterruptible ? STATE_UNINTERRUPTIBLE :
					     STATE_SLEEPING,
		.resource = builder_resource(b, s.kind, s.resource),
		.syscall = builder_string(b, s.syscall),
		.user_stack = builder_stack(b, s.user ?: ""),
		.kernel_stack = builder_kernel_stack(b, s.kernel ?: ""),
	};
}

#define SLEEP(b, ...) run_of(b, (struct sleep){ .kind = __VA_ARGS__ })

/* Threads from @tid on that are in @run from before the start to the end. */
static u32 add_stuck(struct builder *b, u32 tid, const char *name, u32 count,
		     struct run_record run)
{
	run.count = TICKS;
	run.flags |= RUN_OLD | RUN_OPEN;
	run.since_ns = -30 * (s64)NSEC_PER_SEC;
	for (u32 i = 0; i < count; i++) {
		run.thread = builder_thread(b, tid + i, name);
		builder_add(b, run);
	}
	return run.thread;
}

static void add_listener(struct builder *b)
{
	add_stuck(b, BUILDER_TGID, "app", 1,
		  SLEEP(b, RESOURCE_SOCKET, "tcp *:80", "accept4",
			"main:9 libc/accept4"));
}

static const char *headline(struct builder *b)
{
	builder_close(b);
	return text_at(summary_json(), "headline");
}

TEST(waits_at_one_line_are_one_row_whatever_their_addresses)
{
	struct builder *b = builder_open(RECORDING);

	for (u32 i = 0; i < 6; i++)
		add_stuck(b, 101 + i, "clerk", 1,
			  SLEEP(b, RESOURCE_MUTEX,
				g_strdup_printf("shelves+%#x", 64 * i), "futex",
				START "pick:12 libc/pthread_mutex_lock"));
	EXPECT_MATCH("^Stuck for about 40 s: 6 \"clerk\" threads wait on mutex shelves.* and 5 others at pick app.c:12",
		     headline(b));
	EXPECT_EQ(1U, json_array_size(view_rows("waits")));
	EXPECT_EQ(1, number_at(top_row("waits"), "share"));
}

/* The call of the first row, when one thread of a pool is once in flock. */
static const char *first_wait_with_flock(u64 ticks)
{
	struct builder *b = builder_open(RECORDING);
	struct run_record idle = SLEEP(b, RESOURCE_SOCKET, "tcp *:80",
				       "accept4", START "serve:2 libc/accept4");
	u32 thread = builder_thread(b, 101, "clerk");

	add_stuck(b, 102, "clerk", 200, idle);
	add_run(b, thread, TICKS / 2, idle);
	add_run(b, thread, ticks,
		SLEEP(b, RESOURCE_FILE, "/db", "flock",
		      START "serve:3 save:8 libc/flock"));
	add_run(b, thread, TICKS / 2 - ticks, idle);
	builder_close(b);
	return text_at(top_row("waits"), "syscall");
}

TEST(a_stray_sample_does_not_head_the_waits)
{
	EXPECT_STREQ("accept4", first_wait_with_flock(1));
	EXPECT_STREQ("flock", first_wait_with_flock(100));
}

TEST(one_stuck_thread_is_not_averaged_with_its_siblings)
{
	struct builder *b = builder_open(RECORDING);

	add_stuck(b, 101, "clerk", 1,
		  SLEEP(b, RESOURCE_FILE, "/db", "flock",
			START "serve:3 save:8 libc/flock"));
	add_stuck(b, 104, "clerk", 1,
		  SLEEP(b, RESOURCE_FUTEX, "gate", "futex",
			START "serve:4 admit:9 enter:2 libc/syscall"));
	EXPECT_MATCH("^Stuck for about 40 s: 1 of 2 \"clerk\" threads is in flock /db",
		     headline(b));
}

TEST(a_wait_below_the_idle_point_is_not_idle)
{
	struct builder *b = builder_open(RECORDING);

	add_listener(b);
	add_stuck(b, 101, "worker", 2,
		  SLEEP(b, RESOURCE_CONDITION, "jobs", "futex",
			START "serve:20 next_job:5 libc/pthread_cond_wait"));
	add_stuck(b, 103, "worker", 6,
		  SLEEP(b, RESOURCE_CONDITION, "gate", "futex",
			START
			"serve:21 admit:30 take_ticket:41 libc/pthread_cond_wait"));
	EXPECT_MATCH("^Nothing runs, for no known reason: 6 \"worker\" .* take_ticket app.c:41, below the idle point",
		     headline(b));
}

TEST(a_queue_on_a_home_made_lock_is_one_hop_to_its_keeper)
{
	struct builder *b = builder_open(RECORDING);
	struct run_record waiting =
		SLEEP(b, RESOURCE_FUTEX, "gate", "futex",
		      START "serve:3 book:7 gate_enter:11 libc/syscall");
	struct run_record saving = SLEEP(b, RESOURCE_FILE, "/db", "fsync",
					 START "save:50 libc/fsync",
					 .uninterruptible = true);
	u32 keeper = builder_thread(b, 101, "keeper");

	for (u32 i = 0; i < 4; i++)
		builder_thread(b, 102 + i, "handler");
	for (int tick = 0; tick < TICKS; tick += 10) {
		add_run(b, keeper, 9, saving);
		add_run(b, keeper, 1, on_cpu(b, START "save:49"));
		for (u32 i = 0; i < 4; i++) {
			add_run(b, keeper + 1 + i, 9,
				woken_by(b, waiting, 101 + i,
					 i ? "handler" : "keeper"));
			add_run(b, keeper + 1 + i, 1, on_cpu(b, START "serve:4"));
		}
	}
	EXPECT_MATCH("^Mostly waiting: 4 \"handler\" threads spend 90% .* woken by keeper/101, .*fsync /db at save app.c:50",
		     headline(b));
}

TEST(the_sentence_goes_on_to_the_last_link)
{
	struct builder *b = builder_open(RECORDING);
	struct run_record locked = SLEEP(b, RESOURCE_MUTEX, "stock", "futex",
					 START "sell:3 libc/pthread_mutex_lock");
	struct run_record asking = SLEEP(b, RESOURCE_PIPE, "pipe:[7]", "read",
					 START "ask:8 libc/read");
	u32 pricer;

	add_stuck(b, 101, "cashier", 4, locked);
	pricer = add_stuck(b, 110, "pricer", 1, asking);
	builder_hold(b, locked.resource, 0, TICKS, 110);
	builder_run(b, builder_outsider(b, 300, "supplier"), STATE_STOPPED,
		    .count = TICKS);
	add_fact(b, pricer, asking,
		 (struct fact_record){
			 FACT_PEER,
			 .who = { 300, 300, builder_string(b, "supplier") } });
	EXPECT_MATCH("\"cashier\" .* mutex stock, held by pricer/110 .* supplier/300, which is stopped",
		     headline(b));
	EXPECT_STREQ("peer", text_at(top_row("chains"), "relation"));
	EXPECT_EQ(300, number_at(top_row("chains"), "root_tid"));
}

/* A thread that is in one poll all along, of a descriptor with this role. */
static const char *headline_of_poll(enum descriptor_role role, const char *awaited)
{
	struct builder *b = builder_open(RECORDING);
	struct run_record poll = SLEEP(b, RESOURCE_POLL, "", "epoll_wait",
				       "main:1 loop:2 libc/epoll_wait");

	add_fact(b, add_stuck(b, 100, "app", 1, poll), poll,
		 (struct fact_record){
			 FACT_DESCRIPTOR, .value = role,
			 .name = builder_string(b, "tcp 10.0.0.1:5432"),
			 .detail = builder_string(b, awaited) });
	return headline(b);
}

TEST(a_poll_is_judged_by_its_descriptors)
{
	EXPECT_MATCH("^Idle: ",
		     headline_of_poll(DESCRIPTOR_LISTENER, "a connection"));
	EXPECT_MATCH("^Idle: ", headline_of_poll(DESCRIPTOR_ACCEPTED, "data"));
	EXPECT_MATCH("^Stuck for about 40 s: .* a reply on tcp 10.0.0.1:5432",
		     headline_of_poll(DESCRIPTOR_CLIENT, "a reply"));
	EXPECT_MATCH("^Idle, as far as can be told: .* just sent on tcp 10.0.0.1:5432",
		     headline_of_poll(DESCRIPTOR_CLIENT,
				      "a reply, if one is due"));
	EXPECT_MATCH("^Stuck for .* the peer's window",
		     headline_of_poll(DESCRIPTOR_ACCEPTED, "the peer's window"));
}

TEST(a_peer_that_was_never_sampled_is_told_by_the_state_that_was_read)
{
	struct builder *b = builder_open(RECORDING);
	struct run_record read =
		SLEEP(b, RESOURCE_PIPE, "pipe:[7]", "read", "main:1 libc/read");

	add_fact(b, add_stuck(b, 100, "app", 1, read), read,
		 (struct fact_record){
			 FACT_PEER,
			 .who = { 300, 300, builder_string(b, "feeder") },
			 .detail = builder_string(b, "stopped") });
	EXPECT_MATCH("feeder/300, which is stopped\\.$", headline(b));
}

/* The headline for "app" in @wait, whose peer or child "helper" is in @other. */
static const char *headline_with_helper(struct sleep wait, struct sleep other)
{
	struct builder *b = builder_open(RECORDING);
	struct run_record run = run_of(b, wait);
	bool piped = wait.kind == RESOURCE_PIPE;
	u32 pipe = piped ? builder_string(b, wait.resource) : 0;
	u32 thread;

	run.nr_args = 1;
	thread = add_stuck(b, 100, "app", 1, run);
	add_run(b, builder_outsider(b, 300, "helper"), TICKS, run_of(b, other));
	if (piped)
		add_fact(b, thread, run,
			 (struct fact_record){ FACT_DESCRIPTOR, .name = pipe,
					       .value = DESCRIPTOR_PIPE });
	add_fact(b, thread, run,
		 (struct fact_record){
			 FACT_PEER, .name = pipe,
			 .who = { 300, 300, builder_string(b, "helper") } });
	return headline(b);
}

static const struct sleep locking = { .kind = RESOURCE_FILE,
				      .resource = "/db",
				      .syscall = "flock",
				      .user = "main:3 libc/flock" };
static const struct sleep listening = { .kind = RESOURCE_SOCKET,
					.resource = "tcp *:80",
					.syscall = "accept4",
					.user = "main:9 libc/accept4" };

TEST(a_supervisor_is_as_idle_as_its_child)
{
	static const struct sleep calls[] = {
		{ .kind = RESOURCE_SIGNAL,
		  .resource = "",
		  .syscall = "rt_sigsuspend",
		  .user = "main:1 libc/sigsuspend" },
		{ .kind = RESOURCE_POLL,
		  .resource = "",
		  .syscall = "pselect6",
		  .user = "main:1 libc/pselect" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
		EXPECT_MATCH("^Mostly waiting: .* probably for its child helper/300, which is in flock /db",
			     headline_with_helper(calls[i], locking));
		EXPECT_MATCH("^Idle: ",
			     headline_with_helper(calls[i], listening));
	}
}

static const struct sleep pausing = { .kind = RESOURCE_SIGNAL,
				      .resource = "",
				      .syscall = "pause",
				      .user = "main:1 libc/pause" };
static const struct sleep reaping = { .kind = RESOURCE_CHILD,
				      .resource = "300",
				      .syscall = "wait4",
				      .user = "main:1 libc/wait4" };

/* The main thread is in @wait all along, while its child "helper" is held up. */
static struct builder *open_with_parent(struct sleep wait)
{
	struct builder *b = builder_open(RECORDING);
	struct run_record run = run_of(b, wait);
	u32 parent = add_stuck(b, 100, "app", 1, run);

	add_run(b, builder_outsider(b, 300, "helper"), TICKS, run_of(b, locking));
	add_fact(b, parent, run,
		 (struct fact_record){
			 FACT_PEER,
			 .who = { 300, 300, builder_string(b, "helper") } });
	return b;
}

/* A thread that is in @busy for 30% of its time, and otherwise waits for work. */
static void add_worker(struct builder *b, struct run_record busy)
{
	struct run_record idle = SLEEP(b, RESOURCE_CONDITION, "jobs", "futex",
				       START "next_job:8 libc/pthread_cond_wait");
	u32 thread = builder_thread(b, 101, "worker");

	for (int tick = 0; tick < TICKS; tick += 10) {
		add_run(b, thread, 3, busy);
		add_run(b, thread, 7, idle);
	}
}

static struct run_record writing_to_helper(struct builder *b)
{
	return woken_by(b,
			SLEEP(b, RESOURCE_PIPE, "pipe:[7]", "write",
			      START "report:4 libc/write"),
			300, "helper");
}

static size_t count_findings(void)
{
	return json_array_size(json_object_get(summary_json(), "findings"));
}

TEST(a_parent_adds_nothing_to_a_chain_that_leads_to_its_child)
{
	const struct sleep calls[] = { pausing, reaping };

	for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
		struct builder *b = open_with_parent(calls[i]);

		add_worker(b, writing_to_helper(b));
		EXPECT_MATCH("^Partly waiting: \"worker\" .* helper/300, .*in flock /db",
			     headline(b));
		EXPECT_EQ(1U, count_findings());
	}
}

TEST(only_a_sure_wait_for_a_child_stands_beside_another_finding)
{
	struct builder *b = open_with_parent(pausing);

	add_worker(b, on_cpu(b, START "work:2"));
	EXPECT_MATCH("^Partly computing: \"worker\"", headline(b));
	EXPECT_EQ(1U, count_findings());

	b = open_with_parent(reaping);
	add_worker(b, on_cpu(b, START "work:2"));
	EXPECT_MATCH("^Mostly waiting: \"app\" .* helper/300", headline(b));
	EXPECT_EQ(2U, count_findings());
}

TEST(a_filter_is_not_stuck_while_its_feeder_is_idle)
{
	struct sleep reading = { .kind = RESOURCE_PIPE,
				 .resource = "pipe:[7]",
				 .syscall = "read",
				 .user = "main:1 libc/read" };

	EXPECT_MATCH("^Mostly waiting: .* helper/300, which is idle",
		     headline_with_helper(reading, listening));
	EXPECT_MATCH("^Stuck for .* helper/300, which is in flock",
		     headline_with_helper(reading, locking));
}

TEST(a_shortened_chain_keeps_the_call_of_a_link_that_has_no_place)
{
	struct builder *b = builder_open(RECORDING);
	struct run_record reap =
		SLEEP(b, RESOURCE_CHILD, "300", "wait4", "libc/wait4");
	struct run_record write = SLEEP(b, RESOURCE_PIPE, "pipe:[1234567]",
					"write", "libc/write", "pipe_write");
	u32 app = add_stuck(b, 100, "supervisor", 1, reap);
	u32 child = builder_outsider(b, 300, "report-builder");

	add_run(b, child, TICKS, write);
	add_fact(b, app, reap,
		 (struct fact_record){
			 FACT_PEER,
			 .who = { 300, 300,
				  builder_string(b, "report-builder") } });
	add_fact(b, child, write,
		 (struct fact_record){
			 FACT_PEER, .who = { 100, BUILDER_TGID,
					     builder_string(b, "supervisor") } });
	EXPECT_MATCH("report-builder/300 in write pipe:.1234567., which waits for supervisor/100",
		     headline(b));
}

TEST(an_unmapped_address_is_not_taken_for_a_kernel_frame)
{
	struct builder *b = builder_open(RECORDING);
	u32 unmapped = dictionary_frame(b->dict,
					&(struct frame_record){ .offset = 4096 });
	struct run_record run =
		SLEEP(b, RESOURCE_FILE, "/db", "flock", NULL, "[unknown]");

	run.user_stack = dictionary_stack(b->dict, 0, unmapped);
	add_stuck(b, 100, "app", 1, run);
	EXPECT_MATCH("is in flock /db, waiting", headline(b));
}

TEST(a_wait_that_no_row_explains_goes_by_its_kernel_function)
{
	struct builder *b = builder_open(RECORDING);

	add_stuck(b, 100, "app", 1,
		  SLEEP(b, RESOURCE_FILE, "/dev/widget", "ioctl",
			"main:1 libc/ioctl",
			"__x64_sys_ioctl widget_reset wait_woken schedule", true));
	EXPECT_MATCH("waiting in the kernel's widget_reset\\.$", headline(b));
}

TEST(a_sentence_that_is_too_long_loses_the_folders_of_its_files)
{
	g_autofree char *folder = g_strnfill(100, 'a');
	struct builder *b = builder_open(RECORDING);

	add_stuck(b, 100, "app", 1,
		  SLEEP(b, RESOURCE_FILE,
			g_strdup_printf("/%s/%s/db", folder, folder), "flock",
			"main:1 libc/flock"));
	EXPECT_MATCH("is in flock \\.\\.\\./db ", headline(b));
}

static const char *headline_with_competitor(u64 percent)
{
	struct builder *b = builder_open(RECORDING);
	struct run_record read =
		SLEEP(b, RESOURCE_FILE, "/data/a", "pread64", "main:1 libc/pread",
		      "vfs_read blk_mq_get_tag io_schedule", true);
	u32 thread = add_stuck(b, 100, "app", 1, read);

	add_fact(b, thread, read,
		 (struct fact_record){ FACT_DEVICE,
				       .name = builder_string(b, "sda") });
	add_fact(b, thread, read,
		 (struct fact_record){
			 FACT_COMPETITOR, .value = percent,
			 .who = { 300, 300, builder_string(b, "backup") },
			 .name = builder_string(b, "sda"),
			 .detail = builder_string(b, "keeps it busy") });
	return headline(b);
}

TEST(a_journal_is_named_whichever_file_it_was_found_by)
{
	struct builder *b = builder_open(RECORDING);
	u32 thread = builder_thread(b, 100, "app");
	struct run_record run;

	for (int i = 0; i < 2; i++) {
		run = SLEEP(b, RESOURCE_FILE, "", "fsync", "main:1 libc/fsync",
			    "ext4_sync_file jbd2_log_wait_commit", true);
		builder_put(b, RECORD_RESOURCE,
			    .resource = {
				    .kind = RESOURCE_FILE,
				    .name = builder_string(b, i ? "/data/db/b" :
								  "/data/db/a"),
				    .volume = 1 });
		run.resource = ++b->nr_resources;
		add_run(b, thread, i ? 10 : TICKS, run);
	}
	add_fact(b, thread, run,
		 (struct fact_record){
			 FACT_OBJECT, .name = builder_string(b, "jbd2/sda-8"),
			 .detail = builder_string(b, "writing the log") });
	EXPECT_MATCH("/data/db/a .* a journal commit \\(writing the log\\)",
		     headline(b));
}

TEST(a_chain_goes_on_through_a_stage_that_writes_from_several_places)
{
	struct builder *b = builder_open(RECORDING);
	u32 first = builder_thread(b, 101, "first");
	u32 middle = builder_outsider(b, 300, "middle");

	add_run(b, builder_outsider(b, 301, "last"), TICKS, run_of(b, locking));
	for (int i = 0; i < 10; i++) {
		add_run(b, first, TICKS / 10,
			woken_by(b,
				 SLEEP(b, RESOURCE_PIPE, "pipe:[1]", "write",
				       "main:1 libc/write"),
				 300, "middle"));
		add_run(b, middle, TICKS / 10,
			woken_by(b,
				 SLEEP(b, RESOURCE_PIPE, "pipe:[2]", "write",
				       g_strdup_printf("main:%d libc/write",
						       1 + i % 3)),
				 301, "last"));
	}
	EXPECT_MATCH("middle/300.* last/301, .*in flock /db", headline(b));
}

TEST(only_a_large_user_of_the_disk_is_blamed)
{
	EXPECT_MATCH("a free tag on sda, while backup/300 keeps it busy \\(90%\\)\\.$",
		     headline_with_competitor(90));
	EXPECT_MATCH("a free tag on sda\\.$", headline_with_competitor(5));
}

TEST(a_thread_that_waits_for_itself_is_a_deadlock)
{
	struct builder *b = builder_open(RECORDING);
	struct run_record run =
		SLEEP(b, RESOURCE_FUTEX, "main_arena", "futex",
		      "main:3 libc/malloc libc/_int_malloc on_alarm:9 libc/malloc libc/__lll_lock_wait_private");

	run.nr_args = 4;
	run.args[1] = 128; /* FUTEX_WAIT_PRIVATE */
	add_stuck(b, 100, "app", 1, run);
	EXPECT_MATCH("^Deadlock: .*malloc's lock.* itself", headline(b));
}

TEST(parked_goroutines_are_said_to_be_out_of_sight)
{
	struct builder *b = builder_open(RECORDING);

	add_stuck(b, 100, "app", 4,
		  SLEEP(b, RESOURCE_FUTEX, "", "futex",
			"runtime.mcall runtime.stopm runtime.notesleep runtime.futex"));
	EXPECT_MATCH("^Cannot tell: .* goroutines .* cannot be seen.* dlv",
		     headline(b));
}

TEST(a_wait_in_a_library_is_placed_by_names)
{
	struct builder *b = builder_open(RECORDING);

	add_stuck(b, 100, "app", 1,
		  SLEEP(b, RESOURCE_FILE, "/db", "fsync",
			"main:1 book:22 libsqlite3/sqlite3_step libsqlite3/? libsqlite3/? libc/fsync",
			.uninterruptible = true));
	EXPECT_MATCH("under sqlite3_step < book app.c:22", headline(b));
}

TEST(a_lambda_keeps_its_brackets)
{
	struct builder *b = builder_open(RECORDING);

	add_stuck(b, 100, "app", 1,
		  SLEEP(b, RESOURCE_MUTEX, "lock", "futex",
			"main:1 operator():7 libc/pthread_mutex_lock"));
	EXPECT_MATCH("at operator\\(\\) app.c:7", headline(b));
}

TEST(a_kworker_goes_by_its_work_function)
{
	struct builder *b = builder_open(RECORDING);
	struct run_record run =
		woken_by(b,
			 SLEEP(b, RESOURCE_OTHER, "", "ioctl", "main:1 libc/ioctl",
			       "widget_ioctl wait_for_completion schedule", true),
			 50, "kworker/0:1");
	u32 thread = builder_thread(b, 100, "app");

	run.wake.kernel_stack = builder_kernel_stack(
		b,
		"ret_from_fork kthread worker_thread process_one_work widget_reset_work complete try_to_wake_up");
	for (int tick = 0; tick < TICKS; tick += 10)
		add_run(b, thread, 10, run);
	EXPECT_MATCH("ended by the work function widget_reset_work\\.$",
		     headline(b));
}

TEST(thrashing_is_not_computing)
{
	struct builder *b = builder_open(RECORDING);
	struct run_record run = on_cpu(b, "main:1 scan:5");
	u32 thread = builder_thread(b, 100, "app");

	add_run(b, thread, 90, run);
	run.kernel_stack = builder_kernel_stack(
		b,
		"asm_exc_page_fault handle_mm_fault try_to_free_mem_cgroup_pages shrink_node");
	add_run(b, thread, 910, run);
	EXPECT_MATCH("^Mostly in the kernel: .* 91% of that in the kernel, .*memory.max",
		     headline(b));
}

TEST(spinning_is_not_computing)
{
	struct builder *b = builder_open(RECORDING);
	struct run_record run = on_cpu(b, "main:1");
	u32 thread = builder_thread(b, 100, "app");

	run.kernel_stack = builder_kernel_stack(b, "widget_ioctl widget_copy");
	add_run(b, thread, 700, run);
	run.kernel_stack = builder_kernel_stack(
		b,
		"widget_ioctl _raw_spin_lock native_queued_spin_lock_slowpath");
	add_run(b, thread, 300, run);
	EXPECT_MATCH("^Partly spinning: .* 30% of its time spinning on a kernel lock that widget_ioctl takes",
		     headline(b));
}

TEST(time_with_interrupts_off_is_not_the_unlocks)
{
	struct builder *b = builder_open(RECORDING);
	struct run_record run = on_cpu(b, "main:1");

	run.kernel_stack = builder_kernel_stack(
		b, "widget_ioctl widget_scan _raw_spin_unlock_irqrestore");
	add_run(b, builder_thread(b, 100, "app"), TICKS, run);
	EXPECT_MATCH("most of all in widget_scan\\b", headline(b));
}

TEST(one_tick_of_a_long_sleep_deep_in_a_server_is_not_idle)
{
	struct builder *b = builder_open(RECORDING);
	struct run_record run =
		SLEEP(b, RESOURCE_TIMER, "", "clock_nanosleep",
		      "main:1 loop:2 serve:3 run:4 retry:5 libc/sleep");

	run.since_ns = -5 * (s64)NSEC_PER_SEC;
	add_run(b, builder_thread(b, 100, "app"), 1, run);
	add_run(b, builder_thread(b, 101, "helper"), 1,
		SLEEP(b, RESOURCE_CONDITION, "jobs", "futex",
		      START "help:9 libc/pthread_cond_wait"));
	EXPECT_MATCH("^Just now waiting: \"app\" is in clock_nanosleep at retry",
		     headline(b));
}

/* Each of 64 threads is ready 1% of the time, and @lost ticks in 100 are lost. */
static const char *verdict_of_naps(u64 lost)
{
	struct builder *b = builder_open(RECORDING);
	struct run_record nap = SLEEP(b, RESOURCE_TIMER, "", "clock_nanosleep",
				      START "doze:4 libc/usleep");

	for (u32 i = 0; i < 64; i++) {
		u32 thread = builder_thread(b, 101 + i, "napper");

		for (int tick = 0; tick < TICKS; tick += 100) {
			add_run(b, thread, 99 - lost, nap);
			builder_run(b, thread, STATE_RUNNABLE, .count = 1,
				    .user_stack = nap.user_stack);
			if (lost)
				builder_run(b, thread, STATE_LOST, .count = lost);
		}
	}
	builder_close(b);
	return text_at(summary_json(), "verdict");
}

TEST(loss_does_not_change_the_verdict)
{
	EXPECT_STRNE("queueing", verdict_of_naps(0));
	EXPECT_STREQ(verdict_of_naps(0), verdict_of_naps(10));
}

static void add_crowded_housekeeper(struct builder *b)
{
	struct run_record nap = SLEEP(b, RESOURCE_TIMER, "", "clock_nanosleep",
				      START "tidy:4 libc/usleep");
	u32 thread = builder_thread(b, 101, "janitor");

	for (int tick = 0; tick < TICKS; tick += 10) {
		add_run(b, thread, 6, nap);
		builder_run(b, thread, STATE_RUNNABLE, .count = 2,
			    .user_stack = nap.user_stack);
		add_run(b, thread, 2, on_cpu(b, START "tidy:5"));
	}
}

TEST(a_housekeeper_on_a_crowded_machine_is_no_alarm)
{
	struct builder *b = builder_open(RECORDING);

	add_listener(b);
	add_crowded_housekeeper(b);
	EXPECT_MATCH("^Idle: ", headline(b));
}

TEST(finders_that_run_out_of_time_raise_no_alarm)
{
	struct builder *b = builder_open(RECORDING);
	struct run_record read = SLEEP(b, RESOURCE_SOCKET, "", "read",
				       "main:1 serve:2 libc/read");

	add_fact(b, add_stuck(b, 100, "app", 1, read), read,
		 (struct fact_record){
			 FACT_NOTHING,
			 .detail = builder_string(b, "out of time") });
	add_crowded_housekeeper(b);
	EXPECT_MATCH("^Cannot tell: .* at serve [^,]*; it may only be waiting for work",
		     headline(b));
}

TEST(a_brake_is_named_before_the_io_beside_it)
{
	struct builder *b = builder_open(RECORDING);
	u32 thread = builder_thread(b, 100, "app");

	add_run(b, thread, 550,
		SLEEP(b, RESOURCE_FILE, "/a", "write", "main:1",
		      "folio_wait_writeback", true));
	add_run(b, thread, 450,
		SLEEP(b, RESOURCE_FILE, "/a", "write", "main:1", "wbt_wait",
		      true));
	EXPECT_MATCH("^Mostly waiting: .* 45% .* writeback throttling; other waits take 55%",
		     headline(b));
}

TEST(mostly_is_said_only_of_most)
{
	struct builder *b = builder_open(RECORDING);
	u32 thread = builder_thread(b, 100, "app");

	add_run(b, thread, 300, on_cpu(b, "main:1 work:2"));
	add_run(b, thread, 700,
		SLEEP(b, RESOURCE_SOCKET, "tcp *:80", "accept4", "main:2"));
	EXPECT_MATCH("^Partly computing: \"app\" spends 30%", headline(b));
}

static void add_bystander(struct builder *b, GRand *r, u32 tid, u32 count)
{
	static const struct sleep idle_ways[] = {
		{ .kind = RESOURCE_CONDITION,
		  "work_queue",
		  "futex",
		  START "pool_main:3 next_job:8 libc/pthread_cond_wait" },
		{ .kind = RESOURCE_TIMER,
		  "",
		  "clock_nanosleep",
		  START "tidy:6 libc/sleep" },
		{ .kind = RESOURCE_POLL,
		  "",
		  "epoll_wait",
		  START "loop:7 libc/epoll_wait" },
		{ .kind = RESOURCE_SIGNAL,
		  "",
		  "rt_sigtimedwait",
		  START "signals:2 libc/sigwait" },
	};
	const struct sleep *way =
		&idle_ways[g_rand_int_range(r, 0, G_N_ELEMENTS(idle_ways))];

	add_stuck(b, tid, way->syscall, count, run_of(b, *way));
}

/* The same seed gives the same bystanders. */
static const char *headline_among_bystanders(u32 seed, bool trouble)
{
	g_autoptr(GRand) r = g_rand_new_with_seed(seed);
	struct builder *b = builder_open(RECORDING);

	add_listener(b);
	for (int i = g_rand_int_range(r, 0, 6); i; i--)
		add_bystander(b, r, 1000 * i, g_rand_int_range(r, 1, 300));
	if (trouble)
		add_stuck(b, 101, "writer", 1,
			  SLEEP(b, RESOURCE_MUTEX, "log_lock", "futex",
				START "append:4 libc/pthread_mutex_lock"));
	return headline(b);
}

TEST(idle_threads_neither_raise_an_alarm_nor_hide_one)
{
	g_autoptr(GRand) r = seeded_random();

	for (int i = 0; i < 10; i++) {
		u32 seed = g_rand_int(r);

		EXPECT_MATCH("^Idle: ", headline_among_bystanders(seed, false));
		EXPECT_MATCH("^Stuck for about 40 s: \"writer\" waits on mutex log_lock",
			     headline_among_bystanders(seed, true));
	}
}

TEST_HARNESS_MAIN
