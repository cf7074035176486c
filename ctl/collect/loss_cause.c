// SPDX-License-Identifier: GPL-2.0
/* Blames each new loss on the reader, else on the buffer, else on the module's budget. */
#include "collect/loss_cause.h"

#include <linux/stacksampler.h>

/* Shed ticks are counted at the next tick that is taken, so after their cause. */
#define AFTERMATH_NS NSEC_PER_SEC
#define WINDOW_NS (NSEC_PER_SEC / 2)

static bool is_recent(u64 time_ns, const struct session_status *status)
{
	return time_ns && status->time_ns - time_ns <= AFTERMATH_NS;
}

static enum loss_cause cause_of(const struct loss_causes *causes,
				const struct session_status *status)
{
	if (is_recent(causes->behind_ns, status))
		return LOSS_READER;
	if (!is_recent(causes->crowded_ns, status))
		return LOSS_COST;
	return status->buffer_size < STACKSAMPLER_MAX_BUFFER_SIZE ? LOSS_BUFFER :
								    LOSS_READER;
}

/* A larger buffer only puts the loss off, if draining takes most of a CPU. */
static bool is_saturated(struct loss_causes *causes, u64 time_ns, u64 cpu_ns)
{
	u64 elapsed = time_ns - causes->window_ns;
	u64 used = cpu_ns - causes->window_cpu_ns;

	if (elapsed < WINDOW_NS)
		return false;
	causes->window_ns = time_ns;
	causes->window_cpu_ns = cpu_ns;
	return used > elapsed / 4 * 3;
}

void loss_causes_update(struct loss_causes *causes,
			const struct session_status *status,
			const struct drain_facts *drain)
{
	bool dropped = status->dropped > causes->dropped;

	if (is_saturated(causes, status->time_ns, drain->cpu_ns) ||
	    drain->was_behind)
		causes->behind_ns = status->time_ns;
	/* The module sheds at half of its last ring, which is about half of the buffer. */
	if (dropped || drain->size > (size_t)status->buffer_size / 4)
		causes->crowded_ns = status->time_ns;
	if (dropped || status->shed_ticks > causes->shed_ticks)
		causes->seen |= cause_of(causes, status);
	causes->dropped = status->dropped;
	causes->shed_ticks = status->shed_ticks;
}
