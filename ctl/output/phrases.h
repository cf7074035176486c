/* SPDX-License-Identifier: GPL-2.0 */
/* Words for who waits, for what and for whom. */
#ifndef SAMPCTL_OUTPUT_PHRASES_H
#define SAMPCTL_OUTPUT_PHRASES_H

#include "analysis/waits.h"

/* "on" a mutex, but "in" fsync. */
const char *preposition(enum resource_kind kind);

/* Words for who waits, for what and for whom. Each text is to be freed. */

/* "server (tgid 4121)". */
char *targets_text(const struct profile *profile);
/* "worker x8", or "flusher" for one thread. */
char *group_text(const struct group *group);
/* "flusher/117". */
char *thread_text(const struct profile *profile, u32 tid, u32 name);
/* "flusher/117", "8 "worker" threads", "a timer" or "an interrupt". */
char *link_text(const struct profile *profile, const struct link *link);
/* "mutex db_lock", or "mutex 0x5d10 and 99 others". */
char *wait_text(const struct profile *profile, const struct wait *wait);
/* "in fsync /var/db/wal", "running" or "queueing for a CPU". */
char *doing_text(const struct profile *profile, const struct run *run);
/* "a/11 waits for mutex x, held by b/12, which waits for..." */
char *deadlock_text(const struct profile *profile, const GArray *cycle);

#endif
