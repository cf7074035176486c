/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the kernel lock of a wait that is older than the session. */
#ifndef _SS_WAITERS_H
#define _SS_WAITERS_H

#include <linux/sched.h>

#include "account/locks.h"

/*
 * Looks for the kernel lock that @task began to wait for before the session
 * could see it do so. @fd is the first argument of its system call. The caller
 * holds the RCU read lock.
 */
void ss_waiters_find(struct ss_locks *locks, struct task_struct *task,
		     unsigned long fd);

#endif
