// SPDX-License-Identifier: GPL-2.0
/* The root causes, for made-up machines whose troubles are known. */
#include "lib/builder.h"
#include "lib/harness.h"
#include "lib/sampled.h"

#define TICKS 500
#define FROZEN "entry_SYSCALL_64 vfs_write percpu_rwsem_wait __schedule"
#define WORK "ret_from_fork kthread worker_thread process_one_work "

static u32 last_tid;

static struct builder *open_machine(void)
{
	last_tid = 100;
	return builder_open_scope(RECORDING, SCOPE_ALL);
}

static u32 add_process(struct builder *b, const char *name, const char *cgroup)
{
	builder_put(b, RECORD_PROCESS,
		    .process = { last_tid + 1, 0, cgroup ? 0 : PROCESS_KERNEL,
				 builder_string(b, name),
				 builder_string(b, cgroup) });
	return last_tid + 1;
}

static struct run_record waiting(struct builder *b, enum state how, u32 resource,
				 const char *syscall, const char *kernel)
{
	return (struct run_record){
		.state = how,
		.flags = RUN_OLD | RUN_OPEN,
		.since_ns = -35 * (s64)NSEC_PER_SEC,
		.resource = resource,
		.syscall = builder_string(b, syscall),
		.kernel_stack = builder_kernel_stack(b, kernel),
		.user_stack =
			syscall ? builder_stack(b, "main:3 work:9 libc/call") : 0,
	};
}

/* A thread that is in @run all along. Returns it with the thread's number. */
static struct run_record add_task(struct builder *b, u32 tgid, const char *name,
				  struct run_record run)
{
	run.thread = builder_thread_in(b, tgid, ++last_tid, name);
	run.count = TICKS;
	builder_add(b, run);
	return run;
}

static struct run_record add_lone(struct builder *b, const char *name,
				  const char *cgroup, struct run_record run)
{
	return add_task(b, add_process(b, name, cgroup), name, run);
}

static void add_fact(struct builder *b, struct run_record run,
		     struct fact_record fact)
{
	fact.thread = run.thread;
	fact.resource = run.resource;
	fact.syscall = run.syscall;
	fact.kernel_stack = run.kernel_stack;
	fact.user_stack = run.user_stack;
	builder_put(b, RECORD_FACT, .fact = fact);
}

static void add_idlers(struct builder *b, u32 count)
{
	u32 events = builder_resource(b, RESOURCE_POLL, "");

	for (u32 i = 0; i < count; i++)
		add_lone(b, "daemon", "/system.slice/daemon.service",
			 waiting(b, STATE_SLEEPING, events, "epoll_wait",
				 "ep_poll"));
	/* Its frames alone would say that it waits for a file server. */
	add_lone(b, "cifsd", NULL,
		 waiting(b, STATE_SLEEPING, 0, NULL,
			 "kthread cifs_demultiplex_thread sk_wait_data"));
}

/* The finders have got only to the first of these processes. */
static void add_frozen(struct builder *b, const char *mount, u32 volume,
		       u32 processes, u32 threads)
{
	for (u32 i = 0; i < processes; i++) {
		u32 tgid = add_process(b, i ? "logger" : "rsync", "/batch/jobs");
		struct run_record run;

		builder_put(b, RECORD_RESOURCE,
			    .resource = { RESOURCE_FROZEN_FS,
					  builder_string(b, "/f"), volume });
		run = waiting(b, STATE_UNINTERRUPTIBLE, ++b->nr_resources,
			      "write", FROZEN);
		for (u32 k = 0; k < threads; k++)
			run = add_task(b, tgid, "writer", run);
		if (!i)
			add_fact(b, run,
				 (struct fact_record){
					 FACT_DEVICE,
					 .name = builder_string(b, mount + 1),
					 .scope = builder_string(b, mount) });
	}
}

/* The holder is known from the tick @known on. */
static void add_queue(struct builder *b, const char *lock, u32 waiters, u64 known)
{
	u32 mutex = builder_resource(b, RESOURCE_KERNEL_MUTEX, lock), holder;

	add_lone(b, "modprobe", "/user.slice",
		 waiting(b, STATE_UNINTERRUPTIBLE, 0, "ioctl",
			 "probe_card msleep"));
	holder = last_tid;
	builder_put(b, RECORD_HOLD,
		    .hold = { mutex, known, TICKS - known, { holder, holder } });
	for (u32 i = 0; i < waiters; i++)
		add_lone(b, "ip", "/user.slice",
			 waiting(b, STATE_UNINTERRUPTIBLE, mutex, "sendmsg",
				 "rtnetlink_rcv_msg __mutex_lock"));
}

static struct run_record running(struct builder *b, const char *user,
				 const char *kernel)
{
	return (struct run_record){ .state = STATE_RUNNING,
				    .user_stack = builder_stack(b, user),
				    .kernel_stack =
					    builder_kernel_stack(b, kernel) };
}

static const char *finding(size_t index)
{
	return json_string_value(
		json_array_get(json_object_get(summary_json(), "findings"),
			       index));
}

TEST(idle_daemons_and_kernel_threads_take_one_line)
{
	struct builder *b = open_machine();

	add_idlers(b, 40);
	builder_close(b);
	EXPECT_STREQ("Idle: no task is busy or held up for long.", finding(0));
	EXPECT_MATCH("\nIdle: 40 tasks in 40 processes and 1 kernel thread\n",
		     output_of("sampctl report %s", RECORDING));
	EXPECT_STREQ("0\n",
		     output_of("sampctl report %s | grep -c 'daemon\\|cifsd' || true",
			       RECORDING));
}

TEST(unrelated_troubles_come_largest_first_and_before_busy_cpus)
{
	struct builder *b = open_machine();

	add_idlers(b, 10);
	add_lone(b, "miner", "/", running(b, "main:1 dig:2", ""));
	add_queue(b, "rtnl_mutex", 3, 0);
	add_frozen(b, "/data", 1, 5, 7);
	builder_close(b);
	EXPECT_STREQ("Stuck for about 40 s: 35 tasks in 5 processes wait on frozen file system /data; they are logger x28 and rsync x7.",
		     finding(0));
	EXPECT_MATCH("^Also stuck for about 40 s: 3 tasks in 3 processes wait for modprobe/113, which holds kernel mutex rtnl_mutex and is in ioctl",
		     finding(1));
	EXPECT_MATCH("^Also: \"miner\" spends 1.0 of the 2 CPUs running, .* in dig",
		     finding(2));
}

TEST(a_holder_that_is_read_late_makes_no_second_cause)
{
	struct builder *b = open_machine();

	add_queue(b, "rtnl_mutex", 3, TICKS - 20);
	builder_close(b);
	EXPECT_MATCH("3 tasks in 3 processes wait for modprobe/101", finding(0));
	EXPECT_EQ(NULL, finding(1));
}

TEST(a_fuse_server_is_named_with_its_mount)
{
	struct builder *b = open_machine();
	struct run_record reader =
		add_lone(b, "cat", "/",
			 waiting(b, STATE_UNINTERRUPTIBLE, 0, "read",
				 "filemap_read folio_wait_bit_common io_schedule"));

	add_lone(b, "sshfs", "/",
		 waiting(b, STATE_STOPPED, 0, "kill", "do_signal_stop"));
	add_fact(b, reader,
		 (struct fact_record){ FACT_DEVICE,
				       .scope = builder_string(b, "/mnt/far") });
	add_fact(b, reader,
		 (struct fact_record){ FACT_PEER,
				       .who = { last_tid, last_tid,
						builder_string(b, "sshfs") } });
	builder_close(b);
	EXPECT_MATCH("cat/101 waits for sshfs/102, which serves the FUSE mount /mnt/far and is stopped",
		     finding(0));
}

TEST(whoever_ends_a_lookup_is_not_taken_for_a_fuse_server)
{
	struct builder *b = open_machine();
	struct run_record run = waiting(b, STATE_UNINTERRUPTIBLE, 0, "statx",
					"lookup_slow d_alloc_parallel schedule");

	add_lone(b, "find", "/",
		 running(b, "main:1 walk:2", "lookup_slow ext4_lookup"));
	run.flags = 0;
	run.since_ns = 0;
	run.wake = (struct wake){ .time_ns = TICKS * NSEC_PER_SEC / 100,
				  .kind = WAKER_THREAD,
				  .waker = { last_tid, last_tid,
					     builder_string(b, "find") } };
	add_lone(b, "ls", "/", run);
	builder_close(b);
	EXPECT_MATCH("ls/102 waits for find/101, which is running", finding(0));
}

TEST(a_kworker_that_sleeps_in_its_work_is_not_idle)
{
	struct builder *b = open_machine();

	add_idlers(b, 1);
	add_lone(b, "kworker:events:poll_card", NULL,
		 waiting(b, STATE_SLEEPING, 0, NULL, WORK "poll_card schedule"));
	builder_close(b);
	EXPECT_MATCH("what kworker:events:poll_card/103 waits for is not understood",
		     finding(0));
}

TEST(a_wait_that_may_be_for_work_raises_no_alarm_and_is_not_called_idle)
{
	struct builder *b = open_machine();

	add_idlers(b, 3);
	add_lone(b, "shipper", "/",
		 waiting(b, STATE_SLEEPING,
			 builder_resource(b, RESOURCE_PIPE, "pipe:[7]"), "read",
			 "pipe_read"));
	builder_close(b);
	EXPECT_MATCH("^Idle, as far as can be told: .* what shipper/105 waits for is not understood",
		     finding(0));
}

TEST(a_stopped_job_that_nobody_waits_for_comes_last)
{
	struct builder *b = open_machine();

	add_lone(b, "vim", "/",
		 waiting(b, STATE_STOPPED, 0, "kill", "do_signal_stop"));
	add_lone(b, "miner", "/", running(b, "main:1 dig:2", ""));
	builder_close(b);
	EXPECT_MATCH("^Busy: \"miner\"", finding(0));
	EXPECT_MATCH("^Also: vim/101 is stopped by a signal", finding(1));
}

TEST(a_queue_names_who_has_its_cpu_and_not_the_busiest)
{
	struct builder *b = open_machine();
	struct run_record run = running(b, "main:1 dig:2", "");

	add_lone(b, "bystander", "/", run);
	run.cpu = 1;
	add_lone(b, "miner", "/", run);
	run.state = STATE_RUNNABLE;
	run.syscall = builder_string(b, "read");
	add_lone(b, "app", "/", run);
	builder_close(b);
	EXPECT_STREQ("Queueing for a CPU: app/103 is ready to run, without a CPU, while miner/102 has 100% of CPU 1.",
		     finding(0));
}

TEST(softirqs_are_not_the_work_of_the_task_that_they_interrupt)
{
	struct builder *b = open_machine();
	struct run_record run = running(b, "main:1 dig:2", "");

	add_lone(b, "ksoftirqd/1", NULL,
		 running(b, "",
			 "kthread run_ksoftirqd __do_softirq net_rx_action"));
	run.thread =
		builder_thread_in(b, add_process(b, "miner", "/"), 102, "miner");
	run.count = TICKS * 3 / 5;
	builder_add(b, run);
	run.count = TICKS * 2 / 5;
	run.kernel_stack =
		builder_kernel_stack(b,
				     "irq_exit_rcu __do_softirq net_rx_action");
	builder_add(b, run);
	b->clock.softirq_ns = TICKS * BUILDER_PERIOD * 7 / 5;
	builder_close(b);
	EXPECT_MATCH("\"miner\" .* 100% of that in dig; but 40% of that time goes to softirqs",
		     output_of("COLUMNS=200 sampctl report %s", RECORDING));
	EXPECT_MATCH("softirqs take 1.4 and hard interrupts 0.0", finding(2));
	EXPECT_MATCH("\nksoftirqd/1 +1.0 +100% +0% +0% +0% +0% +kernel\nminer +1.0 +60% +0% +0% +0% +40% +/\n",
		     output_of("sampctl report %s", RECORDING));
}

TEST(the_lines_of_a_kernel_thread_are_its_own)
{
	struct builder *b = open_machine();

	add_idlers(b, 1);
	add_lone(b, "kworker:events:poll_card", NULL,
		 waiting(b, STATE_UNINTERRUPTIBLE, 0, NULL,
			 WORK "poll_card:12 __mutex_lock schedule __schedule"));
	builder_close(b);
	EXPECT_STREQ("poll_card\n",
		     output_of("sampctl report %s --format json | gojq -r '.lines[].function'",
			       RECORDING));
}

TEST(filters_by_process_and_cgroup)
{
	const char *count = "--format json | gojq .threads";
	struct builder *b = open_machine();

	add_idlers(b, 10);
	add_frozen(b, "/data", 1, 3, 2);
	builder_close(b);
	EXPECT_STREQ("4\n", output_of("sampctl report %s --process 'log*' %s",
				      RECORDING, count));
	EXPECT_STREQ("2\n", output_of("sampctl report %s --process 112 %s",
				      RECORDING, count));
	EXPECT_STREQ("6\n", output_of("sampctl report %s --cgroup batch/ %s",
				      RECORDING, count));
	EXPECT_STREQ("10\n",
		     output_of("sampctl report %s --cgroup '/sys/fs/cgroup/*.slice' %s",
			       RECORDING, count));
	EXPECT_STREQ("17\n", output_of("sampctl report %s --cgroup / %s",
				       RECORDING, count));
	EXPECT_MATCH("--cgroup '/bat' matches no process",
		     output_of("sampctl report %s --cgroup /bat 2>&1", RECORDING));
	/* One program alone gets the verdict of a process. */
	EXPECT_MATCH("Idle: 10 \"daemon\" processes wait for work",
		     output_of("sampctl report %s --process daemon", RECORDING));
}

static int compare_sizes(const void *a, const void *b)
{
	return (int)*(const u32 *)b - (int)*(const u32 *)a;
}

TEST(random_machines_have_a_cause_for_each_trouble)
{
	for (u32 seed = 1; seed <= 12; seed++) {
		g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
		u32 count = g_rand_int_range(rand, 1, 8), sizes[8];
		struct builder *b = open_machine();
		json_t *causes;

		for (u32 i = 0; i < count; i++) {
			g_autofree char *name = g_strdup_printf("/disk%u", i);
			u32 processes = g_rand_int_range(rand, 1, 9);
			u32 threads = g_rand_boolean(rand) *
				      g_rand_int_range(rand, 1, 5);

			add_idlers(b, g_rand_int_range(rand, 0, 20));
			if (threads)
				add_frozen(b, name, i + 1, processes, threads);
			else
				add_queue(b, name + 1, processes, 0);
			sizes[i] = processes * MAX(threads, 1);
		}
		builder_close(b);
		qsort(sizes, count, sizeof(*sizes), compare_sizes);
		causes = json_object_get(summary_json(), "root_causes");
		ASSERT_EQ(count, json_array_size(causes))
		TH_LOG("seed %u", seed);
		for (u32 i = 0; i < count; i++)
			EXPECT_EQ(sizes[i],
				  number_at(json_array_get(causes, i), "tasks"));
	}
}

TEST_HARNESS_MAIN
