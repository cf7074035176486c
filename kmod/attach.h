/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _SS_ATTACH_H
#define _SS_ATTACH_H

#include <linux/types.h>

struct ss_session;

/*
 * Starts to follow the threads that the targets already have. Fails with -E2BIG
 * if they are too many, and with -ESRCH if there are none.
 */
int ss_attach_targets(struct ss_session *session);

/* Follows a thread outside the targets, if it exists. -E2BIG past the limit. */
int ss_attach_outsider(struct ss_session *session, pid_t tid);

#endif
