/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _SS_WAITERS_H
#define _SS_WAITERS_H

#include <linux/sched.h>

struct ss_session;

/*
 * Looks for the kernel lock that @task began to wait for before the session
 * could see it do so. @fd is the first argument of its system call. The caller
 * holds the RCU read lock.
 */
void ss_waiters_find(struct ss_session *session, struct task_struct *task,
		     unsigned long fd);

#endif
