/* SPDX-License-Identifier: GPL-2.0 */
/* Short ways to spell out who waits for whom, in a made-up recording. */
#ifndef SELFTESTS_LIB_RUNS_H
#define SELFTESTS_LIB_RUNS_H

#include "lib/builder.h"

/* The outermost frame of any thread but the main one. */
#define START "libc/start_thread "

/* Each of these returns a run for add_run(). @stack is as for builder_stack(). */
static inline struct run_record on_cpu(struct builder *b, const char *stack)
{
	return (struct run_record){ .state = STATE_RUNNING,
				    .user_stack = builder_stack(b, stack) };
}

static inline struct run_record queued(struct builder *b, const char *stack)
{
	return (struct run_record){ .state = STATE_RUNNABLE,
				    .user_stack = builder_stack(b, stack) };
}

static inline struct run_record blocked(struct builder *b, u32 resource,
					const char *syscall, const char *stack)
{
	return (struct run_record){ .state = STATE_SLEEPING,
				    .resource = resource,
				    .syscall = builder_string(b, syscall),
				    .user_stack = builder_stack(b, stack) };
}

static inline struct run_record asleep(struct builder *b, const char *stack)
{
	return blocked(b, builder_resource(b, RESOURCE_TIMER, ""),
		       "clock_nanosleep", stack);
}

static inline struct run_record accepting(struct builder *b, const char *stack)
{
	return blocked(b, builder_resource(b, RESOURCE_SOCKET, "tcp *:80"),
		       "accept4", stack);
}

static inline struct run_record woken_by(struct builder *b, struct run_record run,
					 u32 tid, const char *name)
{
	run.wake.kind = WAKER_THREAD;
	run.wake.waker = (struct thread_ref){ tid, BUILDER_TGID,
					      builder_string(b, name) };
	return run;
}

static inline void add_run(struct builder *b, u32 thread, u64 count,
			   struct run_record run)
{
	run.thread = thread;
	run.count = count;
	builder_add(b, run);
}

/* What the finders learned of a wait like @run. */
static inline void add_fact(struct builder *b, u32 thread,
			    struct run_record run, struct fact_record fact)
{
	struct record record = { RECORD_FACT, .fact = fact };

	record.fact.thread = thread;
	record.fact.resource = run.resource;
	record.fact.syscall = run.syscall;
	record.fact.user_stack = run.user_stack;
	record.fact.kernel_stack = run.kernel_stack;
	sink_put(b->sink, &record);
}

#endif
