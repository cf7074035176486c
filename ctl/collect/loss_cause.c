// SPDX-License-Identifier: GPL-2.0
/* Blames each new loss on the reader, else on the buffer, else on the module's budget. */
#include "collect/loss_cause.h"

#include <linux/stacksampler.h>

/* Shed ticks are counted at the next tick that is taken, so after their cause. */
#define AFTERMATH_NS NSEC_PER_SEC
/* A larger buffer only puts the loss off, if draining it without rest is too slow. */
#define RESTLESS_NS NSEC_PER_SEC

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

void loss_causes_update(struct loss_causes *causes,
			const struct session_status *status, size_t size,
			bool behind)
{
	bool dropped = status->dropped > causes->dropped;

	if (!status->more)
		causes->restless_ns = 0;
	else if (!causes->restless_ns)
		causes->restless_ns = status->time_ns;
	else if (status->time_ns - causes->restless_ns > RESTLESS_NS)
		behind = true;

	if (behind)
		causes->behind_ns = status->time_ns;
	if (dropped || size > status->buffer_size / 2)
		causes->crowded_ns = status->time_ns;
	if (dropped || status->shed_ticks > causes->shed_ticks)
		causes->seen |= cause_of(causes, status);
	causes->dropped = status->dropped;
	causes->shed_ticks = status->shed_ticks;
}
