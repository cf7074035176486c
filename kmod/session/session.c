// SPDX-License-Identifier: GPL-2.0
/* Sets a session up and tears it down, and runs its worker. */
#include <linux/pid_namespace.h>
#include <linux/sched/rt.h>
#include <linux/sched/signal.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <net/sock.h>

#include "compat/versions.h"
#include "probes/cost.h"
#include "probes/sample.h"
#include "probes/sched.h"
#include "probes/timer.h"
#include "session/hooks.h"
#include "session/session.h"

/* Above a busy target, so that records are refilled before they run out. */
#define SS_WORKER_NICE (-10)

/* The captures of an active thread and of its waker fill about half of this. */
#define SS_ROOM_PER_ACTIVE SZ_8K

DEFINE_MUTEX(ss_sessions_lock);

static void ss_session_wake_worker(struct irq_work *work)
{
	struct ss_session *session =
		container_of(work, struct ss_session,
			     sampler.accounts.output.wake_worker);

	kthread_queue_work(session->sampler.worker, &session->maintenance);
}

static void ss_session_maintain(struct kthread_work *work)
{
	struct ss_session *session =
		container_of(work, struct ss_session, maintenance);
	struct ss_accounts *accounts = &session->sampler.accounts;

	/* If this fails, new threads that find no record count as missed. */
	ss_thread_table_grow(&accounts->threads, 0);
	if (test_and_clear_bit(SS_READY_DUE, &accounts->output.flags))
		ss_owner_send_ready(&session->owner);
	if (test_bit(SS_GROWTH_DUE, &accounts->output.flags)) {
		ss_buffer_grow(&accounts->output.buffer);
		clear_bit(SS_GROWTH_DUE, &accounts->output.flags);
	}
}

static struct ss_session *ss_session_alloc(struct ss_config *config,
					   const struct ss_owner *owner)
{
	struct ss_accounts *accounts;
	struct ss_session *session;

	session = kvzalloc(sizeof(*session), GFP_KERNEL | __GFP_NOWARN);
	if (!session)
		return NULL;

	accounts = &session->sampler.accounts;
	ss_thread_table_init(&accounts->threads);
	ss_clock_init(&session->clock, &session->sampler, &ss_sessions_lock,
		      config->hz, config->duration);
	ss_sweep_init(&session->sweep, &session->sampler, &session->clock);
	ss_locks_init(&accounts->locks, &accounts->threads, &accounts->output);
	ss_watch_init(&accounts->watch, &accounts->output);
	mutex_init(&session->mutex);
	accounts->output.wake_worker = IRQ_WORK_INIT_HARD(ss_session_wake_worker);
	kthread_init_work(&session->maintenance, ss_session_maintain);
	/* No READY may come before the reply that starts the session. */
	set_bit(SS_ALERTED, &accounts->output.flags);

	accounts->output.stack_size = config->stack_size;
	session->sampler.targets = config->targets;
	memset(&config->targets, 0, sizeof(config->targets));
	session->sampler.owner = get_pid(task_tgid(current));
	accounts->output.pid_ns = get_pid_ns(task_active_pid_ns(current));
	session->owner = *owner;
	sock_hold(owner->socket);
	return session;
}

static void ss_session_free(struct ss_session *session)
{
	struct ss_accounts *accounts = &session->sampler.accounts;

	sock_put(session->owner.socket);
	put_pid_ns(accounts->output.pid_ns);
	put_pid(session->sampler.owner);
	ss_targets_put(&session->sampler.targets);
	mutex_destroy(&session->mutex);
	ss_words_put(accounts->watch.words);
	ss_thread_table_deinit(&accounts->threads);
	kvfree(session);
}

/* Each step may have queued work for the next. */
static void ss_session_quiesce(struct ss_session *session)
{
	struct ss_sampler *sampler = &session->sampler;
	int cpu;

	/* A tick that is still due must be taken while the probes say who runs. */
	ss_timers_sync(sampler);
	ss_hooks_unregister(sampler);
	ss_timers_deinit(sampler);
	for_each_possible_cpu(cpu)
		irq_work_sync(&per_cpu_ptr(sampler->cpus, cpu)->resume_work);
	irq_work_sync(&sampler->accounts.output.wake_worker);
}

static int ss_session_scan(struct ss_sampler *sampler)
{
	int ret;

	ss_sched_begin_attach(sampler);
	ret = ss_attach_targets(sampler);
	ss_sched_end_attach(sampler);
	return ret;
}

/* Among thousands of active threads, the worker would get the CPU for this too late. */
static void ss_session_make_room(struct ss_buffer *buffer, u64 nr_active)
{
	while (ss_buffer_last(buffer)->size < nr_active * SS_ROOM_PER_ACTIVE &&
	       ss_buffer_growth(buffer))
		ss_buffer_grow(buffer);
}

struct ss_session *ss_session_create(struct ss_config *config, u32 id,
				     const struct ss_owner *owner)
{
	struct ss_session *session = ss_session_alloc(config, owner);
	struct ss_sampler *sampler;
	int cpu, nr_active, err = -ENOMEM;

	if (!session)
		return ERR_PTR(-ENOMEM);
	session->id = id;
	sampler = &session->sampler;

	sampler->cpus = alloc_percpu(struct ss_cpu);
	if (!sampler->cpus)
		goto err_free;
	for_each_possible_cpu(cpu)
		ss_sample_init_cpu(per_cpu_ptr(sampler->cpus, cpu), sampler);

	err = ss_buffer_init(&sampler->accounts.output.buffer,
			     config->buffer_size, config->buffer_limit,
			     4 * config->stack_size);
	if (err)
		goto err_cpus;

	sampler->worker = kthread_run_worker(0, "stacksampler/%u", id);
	if (IS_ERR(sampler->worker)) {
		err = PTR_ERR(sampler->worker);
		goto err_buffer;
	}
	set_user_nice(sampler->worker->task, SS_WORKER_NICE);
	sampler->transition_ps = ss_cost_calibrate(sampler);

	/* A task may be born as soon as the probes are in place. */
	err = ss_thread_table_grow(&sampler->accounts.threads, 0) ?:
		      ss_timers_init(sampler);
	if (err)
		goto err_worker;

	err = ss_hooks_register(sampler);
	if (err) {
		ss_timers_deinit(sampler);
		goto err_worker;
	}

	nr_active = ss_session_scan(sampler);
	err = min(nr_active, 0);
	if (!err && ss_targets_are_gone(sampler))
		err = -ESRCH;
	if (err)
		goto err_probes;
	ss_session_make_room(&sampler->accounts.output.buffer, nr_active);
	return session;

err_probes:
	ss_session_quiesce(session);
err_worker:
	kthread_destroy_worker(sampler->worker);
err_buffer:
	ss_buffer_deinit(&sampler->accounts.output.buffer);
err_cpus:
	free_percpu(sampler->cpus);
err_free:
	ss_session_free(session);
	return ERR_PTR(err);
}

void ss_session_destroy(struct ss_session *session)
{
	struct ss_sampler *sampler = &session->sampler;

	ss_session_quiesce(session);
	kthread_destroy_worker(sampler->worker);
	ss_buffer_deinit(&sampler->accounts.output.buffer);
	free_percpu(sampler->cpus);
	ss_session_free(session);
}

/* The reader waits for the sweep, so the worker must not rank below it. */
static void ss_session_rank_worker(struct task_struct *worker)
{
	int nice = min(task_nice(current), SS_WORKER_NICE);

	if (rt_task(current)) {
		if (!rt_task(worker))
			sched_set_fifo_low(worker);
	} else if (rt_task(worker) || task_nice(worker) != nice) {
		sched_set_normal(worker, nice);
	}
}

void ss_session_sweep(struct ss_session *session)
{
	struct ss_sampler *sampler = &session->sampler;

	mutex_lock(&session->mutex);
	if (atomic_dec_if_positive(&sampler->scans_due) >= 0 &&
	    !ss_clock_stopped(&session->clock)) {
		/* The threads that a failure leaves out are counted as missed. */
		ss_session_scan(sampler);
		ss_timers_sync(sampler);
	}
	ss_session_rank_worker(sampler->worker->task);
	ss_sweep_run(&session->sweep);
	mutex_unlock(&session->mutex);
}

void ss_session_watch(struct ss_session *session, struct ss_word *words,
		      unsigned int count)
{
	mutex_lock(&session->mutex);
	ss_watch_swap(&session->sampler.accounts.watch, words, count,
		      ss_schedule_due(&session->sampler.schedule, ktime_get_ns()));
	mutex_unlock(&session->mutex);
}

int ss_session_follow(struct ss_session *session, pid_t tid)
{
	int err;

	lockdep_assert_held(&session->mutex);
	ss_sched_begin_attach(&session->sampler);
	err = ss_attach_outside_thread(&session->sampler, tid);
	ss_sched_end_attach(&session->sampler);
	return err;
}
