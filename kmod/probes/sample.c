// SPDX-License-Identifier: GPL-2.0
/* Captures a thread at a tick, at a switch, or as it wakes another thread. */
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>

#include "compat/versions.h"
#include "copy/arch.h"
#include "copy/capture.h"
#include "probes/cost.h"
#include "probes/sample.h"

void ss_sample_current(struct ss_sampler *sampler, struct ss_thread *thread,
		       bool interrupted)
{
	u64 start = ktime_get_mono_fast_ns();
	struct ss_event *event;

	event = ss_account_flush(&sampler->accounts, thread,
				 interrupted ? ss_arch_irq_regs() : NULL);
	if (event)
		ss_capture_end(&sampler->accounts.output, event, true);
	ss_watch_read(&sampler->accounts.watch, task_tgid(current), thread->seen);
	ss_cost_charge(sampler, start);
}

void ss_sample_tick(struct ss_cpu *cpu)
{
	struct ss_thread *thread = READ_ONCE(cpu->running);

	if (!thread || WARN_ON_ONCE(thread->task != current))
		return;
	/* The interrupt may be late because the whole CPU was held up. */
	cpu->task_clock = 0;
	raw_spin_lock(&thread->lock);
	ss_account_update(thread,
			  (struct ss_reading){ &cpu->ticks, cpu->ticks.count });
	if (thread->sampled)
		ss_sample_current(cpu->sampler, thread, in_hardirq());
	raw_spin_unlock(&thread->lock);
}

/* Runs once the switch turns interrupts on, before the thread does anything. */
static void ss_sample_resumed(struct irq_work *work)
{
	struct ss_cpu *cpu = container_of(work, struct ss_cpu, resume_work);
	u64 start = ktime_get_mono_fast_ns();
	struct ss_event *event = cpu->resumed;
	bool same = current == cpu->resumed_task;

	cpu->resumed = NULL;
	if (event) {
		/* If this interrupt came late, the thread may have run on, or exited. */
		bool unmoved =
			same && event->captured && ss_capture_mm(current) &&
			ss_capture_of(event)->sp == current_user_stack_pointer();

		ss_capture_end(&cpu->sampler->accounts.output, event, unmoved);
	}
	if (same)
		ss_watch_read(&cpu->sampler->accounts.watch, task_tgid(current),
			      cpu->resumed_at);
	ss_cost_charge(cpu->sampler, start);
}

void ss_sample_resuming(struct ss_cpu *cpu, struct ss_thread *thread)
{
	struct ss_sampler *sampler = cpu->sampler;
	u64 start = ktime_get_mono_fast_ns();

	if (cpu->resumed)
		ss_capture_end(&sampler->accounts.output, cpu->resumed, false);
	cpu->resumed = ss_account_flush(&sampler->accounts, thread, NULL);
	cpu->resumed_task = thread->task;
	cpu->resumed_at = thread->seen;
	irq_work_queue(&cpu->resume_work);
	ss_cost_charge(sampler, start);
}

/*
 * One call may wake thousands, and they share a capture. A thread that blocked
 * after that capture is being woken by a later call.
 */
static bool ss_waker_is_captured(struct ss_cpu *cpu, const struct ss_thread *woken)
{
	if (!ss_call_site_update(&cpu->waker))
		cpu->waker_time = 0;
	return READ_ONCE(woken->since) < cpu->waker_time;
}

static struct ss_event *ss_waker_begin(struct ss_cpu *cpu,
				       struct ss_thread *woken,
				       struct pt_regs *regs, u64 now)
{
	struct ss_output *output = &cpu->sampler->accounts.output;
	struct ss_event *event;

	raw_spin_lock(&woken->lock);
	/* The event must also follow that of the capture which it may share. */
	woken->stamp = max(woken->stamp, cpu->waker_stamp);
	if (woken->ended) {
		event = NULL;
	} else if (ss_waker_is_captured(cpu, woken)) {
		event = ss_event_begin(output, STACKSAMPLER_CMD_WAKER, 0,
				       &woken->stamp);
	} else {
		event = ss_capture_begin(output, STACKSAMPLER_CMD_WAKER,
					 current, regs, &woken->stamp);
		cpu->waker_time = event ? now : 0;
	}
	cpu->waker_stamp = woken->stamp;
	raw_spin_unlock(&woken->lock);
	return event;
}

void ss_sample_waker(struct ss_sampler *sampler, struct ss_thread *woken)
{
	struct ss_output *output = &sampler->accounts.output;
	u64 start = ktime_get_mono_fast_ns();
	struct ss_thread *waker;
	struct pt_regs here = {};
	struct ss_event *event;

	/* This CPU may run no sampled thread, and so have no ticks to shed. */
	if (ss_output_above(output, SS_FILL_NO_WAKERS) ||
	    ss_cost_over_budget_until() > start)
		return;
	/* Start the walk here: unwinding our own frames would delay the waker. */
	ss_arch_caller_regs(&here);
	event = ss_waker_begin(this_cpu_ptr(sampler->cpus), woken, &here, start);
	if (!event)
		return;

	event->thread = woken->id;
	event->value = smp_processor_id();
	if (in_hardirq())
		event->context = STACKSAMPLER_CONTEXT_HARDIRQ;
	else if (in_serving_softirq())
		event->context = STACKSAMPLER_CONTEXT_SOFTIRQ;
	ss_ident_read(&event->ident, output, current);
	waker = ss_thread_table_find(&sampler->accounts.threads, current);
	if (!ss_thread_is_target(waker))
		event->flags |= STACKSAMPLER_F_OUTSIDE;
	ss_capture_end(output, event, true);
	ss_cost_charge(sampler, start);
}

void ss_sample_init_cpu(struct ss_cpu *cpu, struct ss_sampler *sampler)
{
	cpu->sampler = sampler;
	cpu->resume_work = IRQ_WORK_INIT_HARD(ss_sample_resumed);
}
