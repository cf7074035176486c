/* SPDX-License-Identifier: GPL-2.0 */
/* Reads which workqueue a kworker is serving. */
#ifndef _SS_KWORKER_H
#define _SS_KWORKER_H

#include <linux/sched.h>

void ss_kworker_init(void);
void ss_kworker_exit(void);

/*
 * Puts it into the STACKSAMPLER_WORKQUEUE_SIZE zeros at @name, if @task runs a work
 * item. @task is current, or else off the CPU and kept from resuming.
 */
void ss_kworker_read_queue(char *name, struct task_struct *task);

#endif
