/* SPDX-License-Identifier: GPL-2.0 */
/* A queue of the forks, execs and executable mappings of the whole machine. */
#ifndef _SS_MAP_LOG_H
#define _SS_MAP_LOG_H

#include <linux/irq_work.h>
#include <linux/sched.h>

#include "copy/ring.h"

/* The uapi header says what the fields mean. In the ring, @path follows. */
struct ss_map_change {
	u64 time;
	u32 kind;
	u32 tgid;
	u32 tid;
	u32 parent;
	u64 start;
	u64 end;
	u64 offset;
	u64 inode;
	u32 device;
	u32 path_size; /* With the NUL; or 0. */
	char path[];
};

/*
 * Writers take turns, under a lock of the caller's, and there is one reader. One
 * ring does for all CPUs: a fork or an exec contends on the kernel's own locks more.
 */
struct ss_map_log {
	struct ss_ring ring;
	struct pid_namespace *pid_ns;
	/* When the ring overflowed, or 0. Nothing is added until the reader clears it. */
	u64 lost_since;
	bool alerted; /* Since the last read. */
	bool quiet; /* The last read found nothing. */
	struct irq_work alert;
	struct list_head node;
};

/*
 * @alert is called from an interrupt, once between reads: when the log is filling
 * up, or at its first entry if it has been quiet.
 */
int ss_map_log_init(struct ss_map_log *log, void (*alert)(struct irq_work *));
void ss_map_log_deinit(struct ss_map_log *log);

/* With interrupts off. Adds the time, and the ids of @task and of its maker, current. */
void ss_map_log_add(struct ss_map_log *log, const struct ss_map_change *change,
		    const char *path, struct task_struct *task);

/*
 * Returns the oldest change, or NULL if none is as old as @until. A change of the
 * kind LOST is made in @spare. The change stays until it is consumed.
 */
const struct ss_map_change *ss_map_log_peek(struct ss_map_log *log, u64 until,
					    struct ss_map_change *spare);
void ss_map_log_consume(struct ss_map_log *log,
			const struct ss_map_change *change);

/* Each read of the log lies between these two. */
void ss_map_log_begin_read(struct ss_map_log *log);
void ss_map_log_end_read(struct ss_map_log *log);

#endif
