// SPDX-License-Identifier: GPL-2.0
/* How the collector classifies a wait and its waker, from frames and arguments. */
#include <linux/futex.h>
#include <pthread.h>
#include <sys/syscall.h>

#include "collect/stage.h"
#include "lib/harness.h"

#define SLEEP "__schedule schedule "
#define WAKE "__traceiter_sched_waking try_to_wake_up "

FIXTURE(causes)
{
	struct stage stage;
	u64 threads;
};

FIXTURE_SETUP(causes)
{
	stage_init(&self->stage);
}

FIXTURE_TEARDOWN(causes)
{
	stage_deinit(&self->stage);
}

/* The next thread sleeps through ticks 0 and 1. */
static struct event sleeper(FIXTURE_DATA(causes) * self, const char *kernel,
			    const char *user)
{
	struct event event = stage_event(++self->threads, 0);

	stage_capture(&event, kernel, user);
	event.runs[event.nr_runs++] =
		(struct event_run){ STACKSAMPLER_STATE_SLEEPING, 2 };
	event.since_ns = 1;
	return event;
}

static struct event futex_waiter(FIXTURE_DATA(causes) * self, const char *user,
				 const void *word, u32 op, u32 value)
{
	struct event event = sleeper(self, SLEEP "futex_wait", user);

	event.in_syscall = true;
	event.syscall = SYS_futex;
	event.args[0] = (u64)word;
	event.args[1] = op;
	event.args[2] = value;
	return event;
}

static struct run collect(FIXTURE_DATA(causes) * self, const struct event *event)
{
	struct run run = {};

	collector_event(self->stage.collector, event);
	collector_reach(self->stage.collector, 2, self->stage.outsiders);
	thread_run_at(self->stage.profile, event->thread, 0, &run);
	return run;
}

static u32 holder(FIXTURE_DATA(causes) * self, const struct run *run, u64 tick)
{
	const struct thread_ref *holder =
		resource_holder_at(self->stage.profile, run->resource, tick);

	return holder ? holder->tid : 0;
}

TEST_F(causes, kernel_frames)
{
	static const struct {
		const char *stack;
		enum resource_kind kind;
	} cases[] = {
		{ SLEEP "rwsem_down_write_slowpath down_write ovl_write_iter",
		  RESOURCE_RWSEM },
		{ SLEEP
		  "schedule_preempt_disabled __mutex_lock.constprop.0 __fdget_pos",
		  RESOURCE_KERNEL_MUTEX },
		{ SLEEP "percpu_rwsem_wait __percpu_down_read vfs_write",
		  RESOURCE_FROZEN_FS },
		{ SLEEP "percpu_rwsem_wait __percpu_down_read cgroup_can_fork",
		  RESOURCE_RWSEM },
		{ SLEEP "handle_userfault handle_mm_fault", RESOURCE_PAGE_FAULT },
		{ SLEEP "mem_cgroup_handle_over_high handle_mm_fault",
		  RESOURCE_RECLAIM },
		{ "__switch_to " SLEEP
		  "percpu_rwsem_wait __percpu_down_read vfs_write",
		  RESOURCE_FROZEN_FS },
		{ "__schedule rt_mutex_schedule __rt_mutex_slowlock_locked rwbase_write_lock ovl_write_iter",
		  RESOURCE_RWSEM },
		/* A lock that an outer frame holds is not what the thread waits for. */
		{ SLEEP "msleep probe mutex_lock_and_probe", RESOURCE_OTHER },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct event event = sleeper(self, cases[i].stack, "main");
		struct run run = collect(self, &event);

		EXPECT_EQ(cases[i].kind,
			  profile_resource(self->stage.profile, run.resource)->kind)
		TH_LOG("%s", cases[i].stack);
	}
}

TEST_F(causes, a_displaced_thread_runs_the_code_that_it_was_preempted_in)
{
	static const struct {
		const char *stack;
		const char *running;
	} cases[] = {
		{ SLEEP
		  "irqentry_exit_to_user_mode asm_sysvec_apic_timer_interrupt",
		  "" },
		{ SLEEP
		  "exit_to_user_mode_prepare irqentry_exit_to_user_mode asm_common_interrupt",
		  "" },
		{ "__switch_to " SLEEP
		  "do_notify_resume el0_interrupt __el0_irq_handler_common el0t_64_irq_handler el0t_64_irq",
		  "" },
		{ "__schedule preempt_schedule_irq irqentry_exit asm_sysvec_reschedule_ipi copy_page vfs_read",
		  "copy_page vfs_read" },
		{ "__schedule __cond_resched zap_pte_range", "zap_pte_range" },
		{ SLEEP "syscall_exit_to_user_mode do_syscall_64",
		  "do_syscall_64" },
		{ SLEEP "do_syscall_64", "do_syscall_64" },
		/* The tick found it on its way to sleep. */
		{ SLEEP "pipe_read", SLEEP "pipe_read" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct event event = sleeper(self, cases[i].stack, "main");
		struct run run;

		event.since_ns = 0;
		event.runs[0] =
			(struct event_run){ STACKSAMPLER_STATE_RUNNING, 1 };
		event.runs[event.nr_runs++] =
			(struct event_run){ STACKSAMPLER_STATE_RUNNABLE, 1 };
		run = collect(self, &event);
		EXPECT_STREQ(cases[i].running,
			     stage_stack(&self->stage, run.kernel_stack));
		thread_run_at(self->stage.profile, event.thread, 1, &run);
		EXPECT_STREQ(cases[i].stack,
			     stage_stack(&self->stage, run.kernel_stack));
	}
}

TEST_F(causes, polls_of_no_descriptor)
{
	static const struct {
		u32 syscall;
		u64 args[EVENT_ARGS];
		enum resource_kind kind;
		u32 flags;
	} cases[] = {
		{ SYS_ppoll, { 0, 0, 0 }, RESOURCE_SIGNAL, 0 },
		{ SYS_ppoll, { 0, 0, 4096 }, RESOURCE_TIMER, 0 },
		{ SYS_ppoll, { 4096, 1, 0 }, RESOURCE_POLL, 0 },
		{ SYS_pselect6, { 0, 0, 0, 0, 4096 }, RESOURCE_TIMER, 0 },
		{ SYS_pselect6, { 3, 4096, 0, 0, 4096 }, RESOURCE_POLL, 0 },
		{ SYS_ppoll, { 4096, 1 }, RESOURCE_POLL, STACKSAMPLER_F_IOWAIT },
		{ SYS_pselect6, { 3 }, RESOURCE_POLL, STACKSAMPLER_F_IOWAIT },
		{ SYS_epoll_pwait, { 3 }, RESOURCE_POLL, STACKSAMPLER_F_IOWAIT },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct event event = sleeper(self, SLEEP "do_sys_poll", "main");
		struct run run;

		event.in_syscall = true;
		event.syscall = cases[i].syscall;
		event.flags |= cases[i].flags;
		memcpy(event.args, cases[i].args, sizeof(event.args));
		run = collect(self, &event);
		EXPECT_EQ(cases[i].kind,
			  profile_resource(self->stage.profile, run.resource)->kind);
	}
}

/* These are real locks, so the C library's own layout is what is decoded. */
TEST_F(causes, holders_in_real_locks)
{
	static struct {
		pthread_mutex_t mutex;
		pthread_rwlock_t rwlock;
	} locks = { PTHREAD_MUTEX_INITIALIZER, PTHREAD_RWLOCK_INITIALIZER };
	const struct {
		const char *function;
		const void *word;
		u32 value;
	} cases[] = {
		{ "___pthread_mutex_lock", &locks.mutex.__data.__lock, 2 },
		{ "pthread_rwlock_rdlock", &locks.rwlock.__data.__wrphase_futex,
		  3 },
		{ "__GI___pthread_rwlock_wrlock",
		  &locks.rwlock.__data.__writers_futex, 3 },
	};

	pthread_mutex_lock(&locks.mutex);
	pthread_rwlock_wrlock(&locks.rwlock);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct event event =
			futex_waiter(self, cases[i].function, cases[i].word,
				     FUTEX_WAIT_PRIVATE, cases[i].value);
		struct run run;

		event.tgid = getpid();
		event.nr_arg_bytes = sizeof(pthread_mutex_t);
		memcpy(event.arg_bytes, cases[i].word, event.nr_arg_bytes);
		run = collect(self, &event);
		EXPECT_EQ((u32)gettid(), holder(self, &run, 1));
		/* Nobody read the lock at that tick. */
		EXPECT_EQ(0, holder(self, &run, 0));
	}
	EXPECT_TRUE(g_hash_table_contains(self->stage.outsiders,
					  GUINT_TO_POINTER(gettid())));
}

TEST_F(causes, a_word_beside_an_unknown_futex_names_no_holder)
{
	u32 words[3] = { 2, 0, STAGE_TGID + 1 };
	struct event event =
		futex_waiter(self, "syscall main", words, FUTEX_WAIT_PRIVATE, 2);
	struct event hold = { .cmd = STACKSAMPLER_CMD_HOLD,
			      .lock_kind = STACKSAMPLER_LOCK_WORD,
			      .tgid = STAGE_TGID,
			      .lock = (u64)&words[2],
			      .value = words[2],
			      .count = 2 };
	struct run run;

	collector_event(self->stage.collector, &hold);
	run = collect(self, &event);
	EXPECT_EQ(RESOURCE_FUTEX,
		  profile_resource(self->stage.profile, run.resource)->kind);
	EXPECT_EQ(0, holder(self, &run, 1));
}

TEST_F(causes, a_hold_may_come_a_drain_before_its_wait)
{
	struct event event =
		sleeper(self, SLEEP "down_write ovl_write_iter", "main");
	struct event hold = { .cmd = STACKSAMPLER_CMD_HOLD,
			      .lock_kind = STACKSAMPLER_LOCK_RWSEM_WRITE,
			      .tid = 7,
			      .lock = 0x1000,
			      .count = 2 };
	struct run run;

	collector_event(self->stage.collector, &hold);
	collector_reach(self->stage.collector, 0, self->stage.outsiders);
	event.lock = hold.lock;
	event.lock_kind = hold.lock_kind;
	run = collect(self, &event);
	EXPECT_EQ(7, holder(self, &run, 0));
	EXPECT_STREQ("in ovl_write_iter",
		     profile_resource(self->stage.profile, run.resource)->name);
}

TEST_F(causes, an_interrupt_is_not_blamed_on_the_task_that_it_found)
{
	static const struct {
		u32 context;
		const char *stack;
		enum waker_kind kind;
		const char *kept;
	} cases[] = {
		{ STACKSAMPLER_CONTEXT_TASK, WAKE "pipe_write", WAKER_THREAD,
		  "try_to_wake_up pipe_write" },
		{ STACKSAMPLER_CONTEXT_TASK, WAKE "nvme_irq irq_thread kthread",
		  WAKER_INTERRUPT, "try_to_wake_up nvme_irq irq_thread" },
		{ STACKSAMPLER_CONTEXT_HARDIRQ,
		  WAKE "hrtimer_wakeup el1h_64_irq vfs_read", WAKER_TIMER,
		  "try_to_wake_up hrtimer_wakeup el1h_64_irq" },
		{ STACKSAMPLER_CONTEXT_HARDIRQ,
		  WAKE "nvme_irq asm_common_interrupt call_timer_fn",
		  WAKER_INTERRUPT,
		  "try_to_wake_up nvme_irq asm_common_interrupt" },
		{ STACKSAMPLER_CONTEXT_SOFTIRQ,
		  WAKE "process_backlog __do_softirq __dev_queue_xmit",
		  WAKER_THREAD,
		  "try_to_wake_up process_backlog __do_softirq __dev_queue_xmit" },
		{ STACKSAMPLER_CONTEXT_SOFTIRQ,
		  WAKE
		  "process_backlog __do_softirq asm_common_interrupt __dev_queue_xmit",
		  WAKER_INTERRUPT, "try_to_wake_up process_backlog __do_softirq" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct event event = sleeper(self, SLEEP, "main");
		struct event waker = stage_event(event.thread, 0);
		struct run run;

		waker.cmd = STACKSAMPLER_CMD_WAKER;
		waker.context = cases[i].context;
		waker.tid = 7;
		stage_capture(&waker, cases[i].stack, "bystander");
		collector_event(self->stage.collector, &waker);
		event.woken_ns = 2;
		run = collect(self, &event);
		ASSERT_NE(NULL, run.wake);
		EXPECT_EQ(cases[i].kind, run.wake->kind);
		EXPECT_EQ(7 * (cases[i].kind == WAKER_THREAD),
			  run.wake->waker.tid);
		EXPECT_EQ(cases[i].kind == WAKER_THREAD, !!run.wake->user_stack);
		EXPECT_STREQ(cases[i].kept,
			     stage_stack(&self->stage, run.wake->kernel_stack));
	}
}

TEST_HARNESS_MAIN
