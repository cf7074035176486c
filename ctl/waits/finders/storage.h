/* SPDX-License-Identifier: GPL-2.0 */
/* The finders of a wait for storage. */
#ifndef SAMPCTL_WAITS_FINDERS_STORAGE_H
#define SAMPCTL_WAITS_FINDERS_STORAGE_H

#include "waits/finders.h"
#include "waits/finders/search.h"

/* One search answers them all, since they need the same device and the same looks. */
#define STORAGE_FINDERS                                              \
	(FIND_DEVICE | FIND_SWAP | FIND_DISK_USERS | FIND_DIRTIERS | \
	 FIND_JOURNAL_USERS | FIND_IO_LIMIT)

void find_storage(struct search *search);

#endif
