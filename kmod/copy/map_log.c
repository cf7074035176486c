// SPDX-License-Identifier: GPL-2.0
/* Adds changes of mappings to a ring, and tells its reader when some were lost. */
#include <linux/ktime.h>
#include <linux/pid_namespace.h>
#include <linux/sizes.h>
#include <linux/stacksampler.h>

#include "copy/map_log.h"

#define SS_MAP_LOG_SIZE_PER_CPU SZ_512K
#define SS_MAP_LOG_MAX_CPUS 16U
#define SS_MAP_LOG_ALERT_EIGHTHS 2

int ss_map_log_init(struct ss_map_log *log, void (*alert)(struct irq_work *))
{
	u32 cpus = rounddown_pow_of_two(
		min(num_online_cpus(), SS_MAP_LOG_MAX_CPUS));
	int err = ss_ring_init(&log->ring, cpus * SS_MAP_LOG_SIZE_PER_CPU,
			       NUMA_NO_NODE);

	if (err)
		return err;
	log->pid_ns = get_pid_ns(task_active_pid_ns(current));
	init_irq_work(&log->alert, alert);
	return 0;
}

void ss_map_log_deinit(struct ss_map_log *log)
{
	put_pid_ns(log->pid_ns);
	ss_ring_deinit(&log->ring);
}

void ss_map_log_add(struct ss_map_log *log, const struct ss_map_change *change,
		    const char *path, struct task_struct *task)
{
	u32 size = struct_size(change, path, change->path_size);
	u32 tgid = task_tgid_nr_ns(task, log->pid_ns);
	struct ss_map_change *entry;
	u64 time;

	if (!tgid || READ_ONCE(log->lost_since))
		return;
	time = ktime_get_mono_fast_ns();
	entry = ss_ring_reserve(&log->ring, size, &time);
	if (!entry) {
		/* Pairs with ss_map_log_peek(), which must see all that came before. */
		smp_store_release(&log->lost_since, time);
		return;
	}
	*entry = *change;
	entry->time = time;
	entry->tgid = tgid;
	entry->tid = task_pid_nr_ns(task, log->pid_ns);
	if (task != current)
		entry->parent = task_tgid_nr_ns(current, log->pid_ns);
	if (change->path_size)
		memcpy(entry->path, path, change->path_size);
	ss_ring_commit(&log->ring, entry, size);

	if (!READ_ONCE(log->alerted) &&
	    (READ_ONCE(log->quiet) ||
	     ss_ring_above(&log->ring, SS_MAP_LOG_ALERT_EIGHTHS))) {
		WRITE_ONCE(log->alerted, true);
		irq_work_queue(&log->alert);
	}
}

const struct ss_map_change *ss_map_log_peek(struct ss_map_log *log, u64 until,
					    struct ss_map_change *spare)
{
	/* Pairs with ss_map_log_add(). */
	u64 lost_since = smp_load_acquire(&log->lost_since);
	const struct ss_map_change *change;

	if (ss_ring_seek(&log->ring)) {
		/* An entry that is yet to be committed is the newest, and has had no effect. */
		change = ss_ring_peek(&log->ring);
		return change && change->time <= until ? change : NULL;
	}
	*spare = (struct ss_map_change){ .kind = STACKSAMPLER_CHANGE_LOST,
					 .time = lost_since };
	return lost_since ? spare : NULL;
}

void ss_map_log_consume(struct ss_map_log *log, const struct ss_map_change *change)
{
	WRITE_ONCE(log->quiet, false);
	if (change->kind == STACKSAMPLER_CHANGE_LOST)
		WRITE_ONCE(log->lost_since, 0);
	else
		ss_ring_consume(&log->ring);
}

void ss_map_log_begin_read(struct ss_map_log *log)
{
	WRITE_ONCE(log->quiet, true);
}

void ss_map_log_end_read(struct ss_map_log *log)
{
	WRITE_ONCE(log->alerted, false);
}
