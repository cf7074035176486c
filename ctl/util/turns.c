// SPDX-License-Identifier: GPL-2.0
/* Changes the policy of all of sampctl's threads, and has them rest between turns. */
#include "util/turns.h"

#include <glib.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "util/clock.h"
#include "util/parallel.h"

#define TURN_NS NSEC_PER_MSEC
/* A thread may take one part in this many of the CPUs that sampctl has. */
#define SHARE_DIVISOR 3
/*
 * The first so many percent of a gap are left to the module's captures. With our work
 * in the rest, the two are centred in the gap. Work that came earlier or later would
 * have each tick find the target less or more held up than it is on average.
 */
#define CAPTURING_PERCENT 41
/* Nice -20 weighs as 87 threads at 0, and beside so many gets under a quarter. */
#define CROWD (3 * 87)

static atomic_bool taking;
static atomic_uint rest_ns; /* After each turn. */
static _Atomic u64 tick_ns, gap_ns;
static __thread bool hurried;

bool could_crowd_cpus(u32 threads)
{
	return threads / get_nprocs() > CROWD;
}

bool cpus_are_crowded(void)
{
	g_autofree char *load = NULL;
	u32 runnable;

	return g_file_get_contents("/proc/loadavg", &load, NULL, NULL) &&
	       sscanf(load, "%*s %*s %*s %u", &runnable) == 1 &&
	       could_crowd_cpus(runnable);
}

/* The threads wait for each other, so none can be left out. New ones inherit it. */
static void set_policy(int policy)
{
	struct sched_param param = { sched_get_priority_min(policy) };
	g_autoptr(GDir) threads = g_dir_open("/proc/self/task", 0, NULL);
	const char *name;

	while (threads && (name = g_dir_read_name(threads))) {
		pid_t tid = strtol(name, NULL, 10);

		/* If /proc is of another PID namespace, the number is a stranger's. */
		if (!tgkill(getpid(), tid, 0))
			sched_setscheduler(tid, policy, &param);
	}
}

/* Some desktops set this limit, and the kernel kills a process that passes it. */
static bool real_time_is_limited(void)
{
	struct rlimit limit;

	return getrlimit(RLIMIT_RTTIME, &limit) ||
	       limit.rlim_cur != RLIM_INFINITY;
}

void turns_take(bool wanted)
{
	u32 cpus;

	if (wanted == taking)
		return;
	if (wanted &&
	    (sched_getscheduler(0) != SCHED_OTHER || real_time_is_limited()))
		return;
	set_policy(wanted ? SCHED_RR : SCHED_OTHER);
	taking = sched_getscheduler(0) == SCHED_RR;
	cpus = MIN(parallel_threads(), SHARE_DIVISOR);
	rest_ns = taking ? TURN_NS * (SHARE_DIVISOR - cpus) / cpus : 0;
}

u32 turns_threads(void)
{
	return taking ? MAX(parallel_threads() / SHARE_DIVISOR, 1) :
			parallel_threads();
}

void turns_hurry(bool hurry)
{
	hurried = hurry;
}

void turns_avoid(u64 time_ns, u64 interval_ns)
{
	tick_ns = time_ns;
	gap_ns = interval_ns;
}

static u64 capturing_left_ns(void)
{
	u64 gap = gap_ns, busy = gap * CAPTURING_PERCENT / 100;
	s64 since = (s64)(now_ns() - tick_ns);

	return gap && since >= 0 ? busy - MIN(busy, since % gap) : 0;
}

void turns_rest(void)
{
	static __thread u64 turn_end_ns; /* By the thread's CPU clock. */
	u64 cpu_ns;

	if (!rest_ns || hurried)
		return;
	cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
	if (cpu_ns < turn_end_ns)
		return;
	turn_end_ns = cpu_ns + TURN_NS;
	g_usleep(MAX(rest_ns, capturing_left_ns()) / NSEC_PER_USEC);
}

struct stopwatch stopwatch_start(void)
{
	return (struct stopwatch){ now_ns(), clock_ns(CLOCK_THREAD_CPUTIME_ID) };
}

u64 stopwatch_read(struct stopwatch start)
{
	struct stopwatch end = stopwatch_start();

	return MAX(end.time_ns - start.time_ns,
		   (end.cpu_ns - start.cpu_ns) * (TURN_NS + rest_ns) / TURN_NS);
}
