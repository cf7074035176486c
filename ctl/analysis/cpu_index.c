// SPDX-License-Identifier: GPL-2.0
/* Sorts the running runs by CPU and time, and searches them. */
#include "analysis/cpu_index.h"

#include <stdlib.h>

#include "profile/timeline.h"

struct cpu_span {
	u64 tick;
	u64 end;
	u32 cpu;
	u32 thread;
};

static int compare_starts(const void *a, const void *b)
{
	const struct cpu_span *x = a, *y = b;

	if (x->cpu != y->cpu)
		return x->cpu < y->cpu ? -1 : 1;
	return (x->tick > y->tick) - (x->tick < y->tick);
}

/* A span is equal to any tick inside it. */
static int compare_to_span(const void *key, const void *element)
{
	const struct cpu_span *wanted = key, *span = element;

	if (wanted->cpu == span->cpu && wanted->tick >= span->tick &&
	    wanted->tick < span->end)
		return 0;
	return compare_starts(wanted, span);
}

GArray *cpu_index_create(const struct profile *p)
{
	GArray *index = g_array_new(FALSE, FALSE, sizeof(struct cpu_span));
	struct run run;

	for (u32 thread = 1; thread < p->threads->len; thread++) {
		for (u32 i = 0; thread_run(p, thread, i, &run); i++) {
			struct cpu_span span = { run.tick, run_end(&run),
						 run.cpu, thread };

			if (run.state == STATE_RUNNING)
				g_array_append_val(index, span);
		}
	}
	g_array_sort(index, compare_starts);
	return index;
}

u32 cpu_index_find(const GArray *index, u32 cpu, u64 tick)
{
	struct cpu_span wanted = { .tick = tick, .cpu = cpu };
	const struct cpu_span *span = NULL;

	if (index->len)
		span = bsearch(&wanted, index->data, index->len, sizeof(*span),
			       compare_to_span);
	return span ? span->thread : 0;
}
