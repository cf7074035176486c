/* SPDX-License-Identifier: GPL-2.0 */
/* Follows, over a few looks, which threads run where and which of ours queue. */
#ifndef SAMPCTL_WAITS_FINDERS_CPU_WATCH_H
#define SAMPCTL_WAITS_FINDERS_CPU_WATCH_H

#include "waits/finders/cpus.h"
#include "waits/finders/search.h"

/* What a thread of another process did between two looks. */
struct cpu_spell {
	u32 tgid;
	u32 cpu_before; /* Where it was at either look. */
	struct thread_stat stat;
	u64 ns;
	bool of_children; /* It is the time of children that ended meanwhile. */
};

/* What a thread of ours did between two looks. */
struct cpu_delay {
	u32 allowed; /* Its affinity, as an index into the watch's. */
	u32 cpu;
	u64 ns; /* Ready, but without a CPU. */
};

struct cpu_watch {
	u32 tgid;
	GArray *spells;
	GArray *delays;
	GArray *affinities; /* Of struct cpus, each once. */
	u64 own_ns; /* The CPU time of our own threads. */
	GArray *first_usage; /* Of struct cpu_usage. */
	GArray *last_usage;
	u64 first_ns;
	u64 last_ns;
	GHashTable *names; /* By tgid, for processes that end meanwhile. */

	/* As at the last look. */
	const GArray *cpu_times;
	GHashTable *threads;
};

struct cpu_watch *cpu_watch_create(u32 tgid);
void cpu_watch_destroy(struct cpu_watch *watch);
void cpu_watch_look(struct cpu_watch *watch, struct search *search);

#endif
