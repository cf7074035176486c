/* SPDX-License-Identifier: GPL-2.0 */
/* Chooses what the summary says first. docs/reports.md gives the rules. */
#ifndef SAMPCTL_ANALYSIS_VERDICT_H
#define SAMPCTL_ANALYSIS_VERDICT_H

#include "analysis/hot_spot.h"
#include "analysis/interrupts.h"
#include "analysis/root_causes.h"
#include "analysis/stall.h"

#define MAX_FINDINGS 2
#define MAX_ROOT_CAUSES 5

enum verdict_kind {
	VERDICT_EMPTY,
	VERDICT_IDLE,
	VERDICT_COMPUTING,
	VERDICT_QUEUEING,
	VERDICT_THROTTLED,
	VERDICT_STOPPED,
	VERDICT_WAITING,
	VERDICT_DEADLOCK,
	VERDICT_UNKNOWN,
	NR_VERDICTS,
};

extern const char *const verdict_names[NR_VERDICTS];

/* One way in which one group spends its time. */
struct finding {
	enum verdict_kind kind;
	const struct group *group;
	u64 samples;
	const struct wait *wait; /* The greatest of its cause; NULL on a CPU. */
	u64 other_samples; /* Of the group's waits with other causes. */
	u32 nr_others; /* Threads of other groups that wait for the same. */

	/* These are only for a finding without a wait. */
	enum state state;
	struct hot_spot spot;
	const struct fact_record *limit; /* On its memory, or its affinity. */
};

struct verdict {
	const struct waits *waits;
	u64 ticks;
	enum verdict_kind kind;
	struct finding findings[MAX_FINDINGS];
	u32 nr_findings;
	struct stall stall;
	GPtrArray *told; /* The waits that the sentences name. */
	/* Only among many programs. The findings are then about CPU time alone. */
	struct root_causes *causes;

	/* These are only for VERDICT_IDLE. */
	const struct wait *idlest; /* The best example of a wait for work. */
	const struct wait *blind; /* An idle wait whose kind has a blind spot. */
	bool by_depth_alone; /* See GROUNDS_DEPTH_ALONE. */
	const struct fact_record *just_sent; /* The descriptor of GROUNDS_JUST_SENT. */
	u32 nr_unexplained; /* Threads in waits of unknown class. */
};

struct verdict *verdict_create(const struct waits *waits);
void verdict_destroy(struct verdict *verdict);
DEFINE_DESTROY(verdict)

/* Whether it is of one tick, as a snapshot is, and so has no shares. */
static inline bool verdict_is_instant(const struct verdict *verdict)
{
	return verdict->ticks == 1;
}

#endif
