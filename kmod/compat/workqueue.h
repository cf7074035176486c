/* SPDX-License-Identifier: GPL-2.0 */
/* Mirrors what is private to kernel/workqueue.c: flushes and workers. */
#ifndef _SS_WORKQUEUE_H
#define _SS_WORKQUEUE_H

#include <linux/completion.h>
#include <linux/workqueue.h>

/* struct wq_barrier, which flush_work() keeps on its stack. */
struct ss_work_barrier {
	struct work_struct work;
	struct completion done;
	struct task_struct *task;
};

/* How struct worker starts. */
struct ss_worker {
	struct list_head entry;
	struct work_struct *current_work;
	work_func_t current_func;
};

/* Two of its fields, which lie within SS_WORKER_SIZE bytes of that start. */
struct ss_worker_queue {
	struct list_head scheduled;
	struct task_struct *task;
};

#define SS_WORKER_SIZE 256

#endif
