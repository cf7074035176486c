/* SPDX-License-Identifier: GPL-2.0 */
/* Names the other processes that keep a disk busy, dirty it or fill its journal. */
#ifndef SAMPCTL_WAITS_FINDERS_DISK_USERS_H
#define SAMPCTL_WAITS_FINDERS_DISK_USERS_H

#include "waits/finders/disk_use.h"

struct disk_question {
	const struct io_watch *watch;
	const struct storage *storage;
	const char *cgroup; /* If set, only processes within it are named. */
};

/* Each returns whether it has named anyone. */
bool search_add_disk_users(struct search *search,
			   const struct disk_question *asked);
bool search_add_dirtiers(struct search *search,
			 const struct disk_question *asked);
bool search_add_journal_users(struct search *search,
			      const struct disk_question *asked);

/* Adds the thread that has frozen the disk's queue, if it is known. */
void search_add_freezer(struct search *search, const struct disk_question *asked);

#endif
