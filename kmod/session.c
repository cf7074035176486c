// SPDX-License-Identifier: GPL-2.0
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <net/sock.h>

#include "attach.h"
#include "compat.h"
#include "message.h"
#include "probes.h"
#include "session.h"

/* Above a busy target, so that records are refilled before they run out. */
#define SS_WORKER_NICE (-10)

void ss_session_kick(struct ss_session *session)
{
	irq_work_queue(&session->kick);
}

void ss_session_alert(struct ss_session *session)
{
	if (test_and_set_bit(SS_ALERTED, &session->flags))
		return;
	set_bit(SS_READY_DUE, &session->flags);
	ss_session_kick(session);
}

static void ss_session_kicked(struct irq_work *work)
{
	struct ss_session *session = container_of(work, struct ss_session, kick);

	kthread_queue_work(session->worker, &session->chores);
}

static void ss_session_chores(struct kthread_work *work)
{
	struct ss_session *session =
		container_of(work, struct ss_session, chores);

	/* If this fails, the births that find no record are counted. */
	ss_table_grow(&session->threads, 0);
	if (test_and_clear_bit(SS_READY_DUE, &session->flags))
		ss_message_send_ready(session);
}

static struct ss_session *ss_session_alloc(const struct ss_config *config,
					   struct sock *socket)
{
	struct ss_session *session;
	unsigned int i;

	session = kvzalloc(sizeof(*session), GFP_KERNEL | __GFP_NOWARN);
	if (!session)
		return NULL;

	ss_table_init(&session->threads);
	ss_clock_init(&session->clock, config->hz, config->duration);
	ss_sweep_init(&session->sweep);
	raw_spin_lock_init(&session->locks.lock);
	raw_spin_lock_init(&session->watch.lock);
	mutex_init(&session->mutex);
	session->kick = IRQ_WORK_INIT_HARD(ss_session_kicked);
	kthread_init_work(&session->chores, ss_session_chores);
	/* No READY may come before the reply that starts the session. */
	set_bit(SS_ALERTED, &session->flags);

	session->stack_size = config->stack_size;
	session->children = config->children;
	session->nr_targets = config->nr_targets;
	for (i = 0; i < config->nr_targets; i++)
		session->targets[i] = get_pid(config->targets[i]);
	session->owner = get_pid(task_tgid(current));
	session->pid_ns = get_pid_ns(task_active_pid_ns(current));
	session->socket = socket;
	sock_hold(socket);
	return session;
}

static void ss_session_free(struct ss_session *session)
{
	unsigned int i;

	sock_put(session->socket);
	put_pid_ns(session->pid_ns);
	put_pid(session->owner);
	for (i = 0; i < session->nr_targets; i++)
		put_pid(session->targets[i]);
	mutex_destroy(&session->mutex);
	ss_words_put(session->watch.words);
	ss_table_deinit(&session->threads);
	kvfree(session);
}

/* Each step may have queued work for the next. */
static void ss_session_quiesce(struct ss_session *session)
{
	int cpu;

	ss_probes_unregister(session);
	ss_clock_flush(session);
	for_each_possible_cpu(cpu)
		irq_work_sync(&per_cpu_ptr(session->cpus, cpu)->resume_work);
	irq_work_sync(&session->kick);
}

struct ss_session *ss_session_create(const struct ss_config *config, u32 id,
				     struct sock *socket, u32 portid)
{
	struct ss_session *session = ss_session_alloc(config, socket);
	int cpu, err = -ENOMEM;

	if (!session)
		return ERR_PTR(-ENOMEM);
	session->id = id;
	session->portid = portid;

	session->cpus = alloc_percpu(struct ss_cpu);
	if (!session->cpus)
		goto err_free;
	for_each_possible_cpu(cpu)
		ss_cpu_init(per_cpu_ptr(session->cpus, cpu), session);

	err = ss_ring_init(&session->ring, config->buffer_size);
	if (err)
		goto err_cpus;

	session->worker = kthread_run_worker(0, "stacksampler/%u", id);
	if (IS_ERR(session->worker)) {
		err = PTR_ERR(session->worker);
		goto err_ring;
	}
	set_user_nice(session->worker->task, SS_WORKER_NICE);
	session->transition_ps = ss_cost_calibrate(session);

	err = ss_probes_register(session);
	if (err)
		goto err_worker;

	err = ss_attach_targets(session);
	if (err)
		goto err_probes;
	return session;

err_probes:
	ss_session_quiesce(session);
err_worker:
	kthread_destroy_worker(session->worker);
err_ring:
	ss_ring_deinit(&session->ring);
err_cpus:
	free_percpu(session->cpus);
err_free:
	ss_session_free(session);
	return ERR_PTR(err);
}

void ss_session_destroy(struct ss_session *session)
{
	ss_session_quiesce(session);
	kthread_destroy_worker(session->worker);
	ss_ring_deinit(&session->ring);
	free_percpu(session->cpus);
	ss_session_free(session);
}
