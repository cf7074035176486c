// SPDX-License-Identifier: GPL-2.0
/*
 * A worker keeps the name of its present queue in a private field, whose place
 * changes from release to release. set_worker_desc() writes that field, so a work
 * item of ours finds the place by searching its own worker for what it wrote.
 */
#include <linux/kthread.h>
#include <linux/stacksampler.h>

#include "compat/workqueue.h"
#include "copy/kworker.h"
#include "copy/nofault.h"

static unsigned int ss_desc_offset; /* 0 until it has been found. */

static void ss_kworker_find_desc(struct work_struct *work)
{
	const char *worker = kthread_data(current);
	char text[sizeof(KBUILD_MODNAME)];
	unsigned int offset;

	set_worker_desc(KBUILD_MODNAME);
	for (offset = 0; offset < SS_WORKER_SIZE; offset++) {
		if (ss_read_nofault(&text, worker + offset) &&
		    !memcmp(text, KBUILD_MODNAME, sizeof(text))) {
			WRITE_ONCE(ss_desc_offset, offset);
			return;
		}
	}
}

static DECLARE_WORK(ss_kworker_search, ss_kworker_find_desc);

/* It does not wait: the module may be wanted because the workqueues are stuck. */
void __init ss_kworker_init(void)
{
	schedule_work(&ss_kworker_search);
}

void ss_kworker_exit(void)
{
	cancel_work_sync(&ss_kworker_search);
}

void ss_kworker_read_queue(char *name, struct task_struct *task)
{
	const size_t length =
		min(WORKER_DESC_LEN, STACKSAMPLER_WORKQUEUE_SIZE) - 1;
	unsigned int offset = READ_ONCE(ss_desc_offset);
	const struct ss_worker *worker;

	if (!(task->flags & PF_WQ_WORKER) || !offset)
		return;
	worker = kthread_data(task);
	if (ss_peek(&worker->current_work) &&
	    !ss_read_bytes_nofault(name, (const char *)worker + offset, length))
		name[0] = '\0';
}
