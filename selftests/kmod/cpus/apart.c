// SPDX-License-Identifier: GPL-2.0
/* What happens on one CPU is no concern of another. */
#include "kmod/faults/audit.h"
#include "kmod/faults/kernel.h"
#include "lib/harness.h"
#include "lib/sampled.h"

#define BUSY "kmod/sampling/workloads/cycle 1 busy 1000"

static pid_t pin(pid_t pid, int cpu)
{
	output_of("taskset -apc %d %d", cpu, pid);
	return pid;
}

/* Has the kernel's tracer note what the session makes CPU 1 do, for 2 s. */
static const char *trace_second_cpu(void)
{
	return output_of(
		"set -e; cd /sys/kernel/tracing/instances; mkdir apart; cd apart\n"
		"echo 2 >tracing_cpumask; echo 1 >events/timer/hrtimer_expire_entry/enable\n"
		"sleep 2; echo 0 >tracing_on; grep -o 'function=[a-z_]*' trace | sort -u\n"
		"cd ..; rmdir apart");
}

#define SCHED_FEATURES "/sys/kernel/debug/sched/features"

/* Those in use of the features by which the scheduler itself calls another CPU. */
static const char *calling_features(void)
{
	return output_of("grep -sowE 'HRTICK|RT_PUSH_IPI|TTWU_QUEUE' " SCHED_FEATURES
			 " | tr '\\n' ' '");
}

static void set_features(const char *features, const char *prefix)
{
	output_of("set -e; for each in %s; do echo %s$each >" SCHED_FEATURES
		  "; done",
		  features, prefix);
}

/* The second CPU is kept busy: an idle one may be called without an interrupt. */
TEST(a_cpu_that_runs_no_sampled_thread_gets_no_call)
{
	pid_t sampctl;
	long calls, fewest = LONG_MAX;
	const char *features = calling_features();

	set_features(features, "NO_");
	pin(getpid(), 0);
	pin(spawn_workload(BUSY), 1);
	sampctl = sample_begin("-p %d", spawn_workload(BUSY));
	/* The kernel makes a few calls of its own, now and then. */
	for (int tries = 0; tries < 10 && fewest; tries++) {
		calls = calls_to_second_cpu();
		g_usleep(3 * G_USEC_PER_SEC / 2);
		fewest = MIN(fewest, calls_to_second_cpu() - calls);
	}
	sample_end(sampctl, SIGINT);
	set_features(features, "");
	EXPECT_EQ(0, fewest);
}

TEST(a_cpu_ticks_only_while_it_runs_a_sampled_thread)
{
	struct audit *audit __destroy(audit) = NULL;
	pid_t target;
	u64 ticks;

	pin(getpid(), 0);
	target = pin(spawn_workload(BUSY), 1);
	audit = audit_process(target, 100);
	EXPECT_MATCH("ss_timer_fire", trace_second_cpu());

	pin(target, 0);
	audit_run(audit, 0);
	for (ticks = audit->status.ticks; audit->status.reported < ticks + 5;)
		audit_run(audit, 50);
	EXPECT_EQ(NULL, strstr(trace_second_cpu(), "=ss_"));
	audit_finish(audit);
}

TEST(following_a_running_thread_starts_its_cpu)
{
	struct audit *audit __destroy(audit) = NULL;
	u32 outsider;

	pin(getpid(), 0);
	outsider = pin(spawn_workload(BUSY), 1);
	/* Nothing then preempts it, so no probe sees it. */
	output_of("chrt -fp 1 %u", outsider);
	audit = audit_process(getpid(), 100);
	ASSERT_TRUE(session_follow(audit->transport, &outsider, 1, NULL));
	audit_run(audit, 300);
	audit_finish(audit);
	finish(outsider, SIGKILL);
	EXPECT_LT(0,
		  audit_named(audit, "cycle")->ticks[STACKSAMPLER_STATE_RUNNING]);
}

#define PROBE "/sys/module/timer_probe/parameters/"

TEST(a_session_that_ends_while_a_cpu_comes_up_loses_no_tick_in_silence)
{
	struct audit *audit __destroy(audit) = NULL;
	pid_t plugging;
	u64 ticks;

	pin(getpid(), 0);
	ASSERT_TRUE(set_cpu_online(1, false));
	output_of("insmod ${STACKSAMPLER_KO%%/*}/timer_probe.ko hold_cpu=1");
	audit = audit_start(&(struct session_request){ .name = "cpuhp/1" });
	audit_run(audit, 100);
	plugging = spawn("echo 1 >/sys/devices/system/cpu/cpu1/online");
	output_of("until grep -q Y " PROBE "holding; do sleep 0.1; done");
	audit_run(audit, 0);
	for (ticks = audit->status.ticks; audit->status.ticks < ticks + 20;)
		audit_run(audit, 50);
	audit_control(audit, STACKSAMPLER_CMD_STOP);
	audit_run(audit, 200 * 1000);

	EXPECT_TRUE(write_setting(PROBE "hold_cpu", "0"));
	EXPECT_EQ(0, finish(plugging, 0));
	output_of("rmmod timer_probe");
	audit_finish(audit);
	EXPECT_EQ(audit->status.ticks, audit_named(audit, "cpuhp/1")->next_tick);
}

static u64 shed_deep, shed_shallow;

static void count_shed(const struct event *event)
{
	u64 *shed = strcmp(event->name, "deep") ? &shed_shallow : &shed_deep;

	for (u32 i = 0; i < event->nr_runs; i++) {
		if (event->flags & STACKSAMPLER_F_SHED &&
		    event->runs[i].state == STACKSAMPLER_STATE_LOST)
			*shed += event->runs[i].count;
	}
}

TEST(one_busy_cpu_does_not_shed_for_the_other)
{
	struct session_request request = {
		.tgids = { pin(spawn_workload("kmod/cpus/workloads/deep"), 1),
			   pin(spawn_workload(BUSY), 0) },
		.nr_tgids = 2,
		.hz = on_debug_kernel() ? 400 : 2000,
		.stack_size = STACKSAMPLER_MAX_STACK_SIZE,
		.buffer_size = STACKSAMPLER_MAX_BUFFER_SIZE,
	};
	struct audit *audit __destroy(audit) = NULL;

	/* The buffer holds a whole round, so only the budget can shed. */
	request.duration_ns = 200 * NSEC_PER_MSEC;
	for (int round = 0; round < 12 && shed_deep < 100; round++) {
		g_clear_pointer(&audit, audit_destroy);
		audit = audit_start(&request);
		audit->observe = count_shed;
		g_usleep(request.duration_ns / 1000);
		audit_finish(audit);
	}
	TH_LOG("shed: %" PRIu64 " and %" PRIu64, shed_deep, shed_shallow);
	if (shed_deep < 100)
		SKIP(return, "this machine copies 1 MiB within the budget");
	/* A host that holds a CPU up within a capture can make it shed a few. */
	EXPECT_GT(shed_deep / 4, shed_shallow);
}

TEST_HARNESS_MAIN
