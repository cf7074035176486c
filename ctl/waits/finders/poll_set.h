/* SPDX-License-Identifier: GPL-2.0 */
/* Works out which descriptors a poll, select or epoll_wait is waiting for. */
#ifndef SAMPCTL_WAITS_FINDERS_POLL_SET_H
#define SAMPCTL_WAITS_FINDERS_POLL_SET_H

#include "waits/finders/channel.h"

struct poll_entry {
	u32 fd;
	u32 wants;
};

struct poll_set {
	GArray *entries;
	bool partial; /* It has more descriptors, which cannot be seen. */
	/* It is too large to be read, and the entries are all of the process's. */
	bool guessed;
};

void poll_set_init(struct poll_set *set, const struct question *question);
void poll_set_deinit(struct poll_set *set);

#endif
