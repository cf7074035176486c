/* SPDX-License-Identifier: GPL-2.0 */
/* Counts of samples, and the confidence intervals of their shares. */
#ifndef SAMPCTL_PROFILE_TALLY_H
#define SAMPCTL_PROFILE_TALLY_H

#include "profile/selection.h"

/*
 * A count of samples. A running sample is a trial: it could as well have been
 * any other. An unbroken wait is one trial however long it is, because only
 * where its ends fall between two ticks is left to chance.
 */
struct tally {
	u64 states[NR_STATES];
	u64 samples; /* The sum of @states, lost ticks included. */
	u64 trials;
};

static inline struct tally tally_of(const struct run_cursor *c)
{
	struct tally tally = { .samples = c->run.count };
	bool throughout = c->whole.tick <= c->sel->first_tick &&
			  run_end(&c->whole) >= c->sel->end_tick;

	for (int state = 0; state < NR_STATES; state++)
		tally.states[state] = state == c->run.state ? c->run.count : 0;
	if (c->run.state == STATE_RUNNING)
		tally.trials = c->run.count;
	else
		tally.trials = !throughout && !(c->run.flags & RUN_CONTINUED);
	return tally;
}

static inline void tally_add(struct tally *sum, const struct tally *tally)
{
	for (int state = 0; state < NR_STATES; state++)
		sum->states[state] += tally->states[state];
	sum->samples += tally->samples;
	sum->trials += tally->trials;
}

/* A share, and the ends of its 95% interval. */
struct estimate {
	double share;
	double low;
	double high;
};

struct estimate tally_estimate(const struct tally *part,
			       const struct tally *whole);

static inline double share_of(u64 part, u64 whole)
{
	return whole ? (double)part / (double)whole : 0;
}

/* For comparison functions: puts the greater number first. */
static inline int descending(u64 a, u64 b)
{
	return (a < b) - (a > b);
}

#endif
