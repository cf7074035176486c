// SPDX-License-Identifier: GPL-2.0
/* Judges runs and threads by what they wait for. */
#include "profile/idle.h"

#include "profile/timeline.h"

/* This much housekeeping leaves a thread idle. */
#define IDLE_SHARE 0.01
#define QUIET_CPU_SHARE 0.05

bool run_is_throttled(const struct profile *p, const struct run *run)
{
	return run->state == STATE_RUNNABLE &&
	       profile_resource(p, run->resource)->kind == RESOURCE_CPU_QUOTA;
}

static bool is_receiving(const char *syscall)
{
	return g_str_has_prefix(syscall, "read") ||
	       g_str_has_prefix(syscall, "recv");
}

/* A poll of one descriptor is how a client reads with a timeout. */
static bool awaits_reply(const char *syscall, const struct run *run)
{
	return g_str_has_suffix(syscall, "poll") && run->nr_args > 1 &&
	       run->args[1] == 1 && run->wake && run->wake->kind != WAKER_TIMER;
}

bool run_awaits_work(const struct profile *p, const struct run *run)
{
	const char *syscall = profile_string(p, run->syscall);

	if (run->state != STATE_SLEEPING ||
	    profile_stack(p, run->user_stack)->takes_lock)
		return false;

	switch (profile_resource(p, run->resource)->kind) {
	case RESOURCE_POLL:
		return !awaits_reply(syscall, run);
	case RESOURCE_OTHER:
	case RESOURCE_TIMER:
	case RESOURCE_SIGNAL:
	case RESOURCE_CHILD:
	case RESOURCE_FUTEX:
	case RESOURCE_CONDITION:
	case RESOURCE_SEMAPHORE:
	case RESOURCE_JOIN:
		return true;
	case RESOURCE_FILE:
	case RESOURCE_PIPE:
		/* Input that never came in the whole session. */
		return is_receiving(syscall) && (run->flags & RUN_OLD) &&
		       !run->wake;
	case RESOURCE_SOCKET:
		return g_str_has_prefix(syscall, "accept");
	default:
		return false;
	}
}

static bool is_within(const struct profile *p, u32 thread, u64 first_tick,
		      u64 end_tick, double cpu_share)
{
	u32 index = thread_run_index(p, thread, first_tick);
	u64 all = 0, on_cpu = 0, other = 0;
	struct run run;

	while (thread_run(p, thread, index++, &run) && run.tick < end_tick) {
		u64 count = MIN(run_end(&run), end_tick) -
			    MAX(run.tick, first_tick);

		all += count;
		if (run.state == STATE_RUNNING || run.state == STATE_RUNNABLE)
			on_cpu += count;
		else if (!run_awaits_work(p, &run))
			other += count;
	}
	return (double)on_cpu <= cpu_share * (double)all &&
	       (double)other <= IDLE_SHARE * (double)all;
}

bool thread_is_idle(const struct profile *p, u32 thread, u64 first_tick,
		    u64 end_tick)
{
	return is_within(p, thread, first_tick, end_tick, IDLE_SHARE);
}

bool thread_is_quiet(const struct profile *p, u32 thread, u64 first_tick,
		     u64 end_tick)
{
	return is_within(p, thread, first_tick, end_tick, QUIET_CPU_SHARE);
}
