/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the kernel lock of a wait that is older than the session. */
#ifndef _SS_WAITERS_H
#define _SS_WAITERS_H

#include "account/locks.h"

/*
 * Looks for the kernel lock that @thread began to wait for before the session
 * could see it do so. The thread is blocked and has left its CPU. The caller holds
 * its lock, and the RCU read lock.
 */
void ss_waiters_find(struct ss_locks *locks, struct ss_thread *thread);

#endif
