/* SPDX-License-Identifier: GPL-2.0 */
/* Notices the sleepers that the freezer of cgroup v1 freezes or thaws. */
#ifndef _SS_FREEZER_H
#define _SS_FREEZER_H

#include "account/account.h"

/*
 * Moves each such thread to its new state, and lists it for the sweep. @ticks is a
 * count that every CPU has passed. May sleep.
 */
void ss_freezer_poll(struct ss_accounts *accounts, u64 ticks);

#endif
