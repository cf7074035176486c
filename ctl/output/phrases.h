/* SPDX-License-Identifier: GPL-2.0 */
/* Words for who waits, for what and for whom. */
#ifndef SAMPCTL_OUTPUT_PHRASES_H
#define SAMPCTL_OUTPUT_PHRASES_H

#include "analysis/waits.h"

/* "on" a mutex, but "in" fsync. */
static inline const char *preposition(const struct run *run)
{
	return run_kind(run)->traits & WAIT_THING ? "on" : "in";
}

/* "held", "woken"... as CSV and JSON have them. */
extern const char *const relation_names[NR_RELATIONS];
/* "held by", "woken by"... */
extern const char *const relation_texts[NR_RELATIONS];

/* Each of the following texts is to be freed. */

/*
 * "a, b and 3 more", where @shown has the texts of the first of @total items. If
 * none is left out, @last_joint goes before the last.
 */
char *list_text(const GPtrArray *shown, u32 total, const char *last_joint);
/* "server (tgid 4121)". */
char *targets_text(const struct profile *profile);
/* " in 12 processes", or "" unless the session was of unrelated ones. */
char *processes_text(const struct groups *groups);
/* "worker x8", or "flusher" for one thread. */
char *group_text(const struct group *group);
/* "flusher/117". */
char *thread_text(const struct profile *profile, u32 tid, u32 name);
/* The same for the thread of a run, under the name that it had then. */
char *run_thread_text(const struct profile *profile, const struct run *run);
/* "flusher/117", "a timer", "nullb0 (/data)", "io.max = ... in cgroup /db". */
char *edge_text(const struct profile *profile, const struct edge *edge, u64 tick);
/* The same, or "8 "worker" threads". */
char *link_text(const struct profile *profile, const struct link *link);
/* "nullb0 (/data)", or whichever of the two is known. */
char *device_text(const struct profile *profile,
		  const struct fact_record *device);
/* "cpu.max = 20000 100000 in cgroup /db". */
char *limit_text(const struct profile *profile, const struct fact_record *limit);
/* "mutex db_lock", or "mutex 0x5d10 and 99 others". */
char *wait_text(const struct profile *profile, const struct wait *wait);
/* "in fsync /var/db/wal", "running" or "queueing for a CPU". */
char *doing_text(const struct profile *profile, const struct run *run);
/* "a/11 waits for mutex x, held by b/12, which waits for..." */
char *deadlock_text(const struct profile *profile, const GArray *cycle);

#endif
