/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the limit that keeps a process short of memory. */
#ifndef SAMPCTL_WAITS_FINDERS_MEMORY_LIMIT_H
#define SAMPCTL_WAITS_FINDERS_MEMORY_LIMIT_H

#include "waits/finders/cgroups.h"
#include "waits/finders/search.h"

/* What a cgroup with a limit, or the machine, has counted so far. */
struct memory_counters {
	u64 usage; /* These three are 0 for the machine. */
	u64 high_events;
	u64 max_events;
	u64 stalls; /* Of the machine: entries into direct reclaim. */
	u64 compactions; /* Of the machine: entries into direct compaction. */
	u64 reclaimed; /* Pages. */
	u64 refaults;
	u64 pressure_ns;
};

struct memory_counters memory_counters_of(const struct cgroup *cgroup);

/*
 * The name of the setting of @cgroup that was in the way while its counters went
 * from @before to @after in @ns, or NULL. @reclaiming says that the thread is
 * known to lose time for memory, so that less evidence of harm will do.
 */
const char *memory_limit_hit(const struct cgroup *cgroup,
			     const struct memory_counters *before,
			     const struct memory_counters *after, u64 ns,
			     bool reclaiming);

void find_memory_limit(struct search *search);

#endif
