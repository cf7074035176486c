/* SPDX-License-Identifier: GPL-2.0 */
/* Counts of samples, and the confidence intervals of their shares. */
#ifndef SAMPCTL_PROFILE_TALLY_H
#define SAMPCTL_PROFILE_TALLY_H

#include "profile/selection.h"

/*
 * A count of samples. A running sample is a trial: it could as well have been
 * any other. An unbroken wait is one trial however long it is, because only
 * where its ends fall between two ticks is left to chance. Where ticks
 * were shed, those two are further apart, and chance decides more samples.
 */
struct tally {
	u64 states[NR_STATES];
	u64 samples; /* The sum of @states, lost ticks included. */
	u64 trials;
	u64 shed; /* The shed ticks that the trials decide too. */
};

/* The ticks that were taken on the CPU that skipped most. */
static inline u64 taken_ticks(const struct clock_record *clock)
{
	u64 left = clock->tick - MIN(clock->tick, clock->shed_ticks);

	return MAX(left - MIN(left, clock->late_ticks), 1);
}

static inline u64 shed_per_tick(const struct clock_record *clock)
{
	return clock->shed_ticks / taken_ticks(clock) + 1;
}

/* The rate at which ticks were really taken. */
static inline double true_hz(const struct profile *p)
{
	return p->clock.tick ? p->session.hz * (double)taken_ticks(&p->clock) /
				       (double)p->clock.tick :
			       p->session.hz;
}

static inline struct tally tally_of(const struct run_cursor *c)
{
	struct tally tally = { .samples = c->run.count };
	bool throughout = c->whole.tick <= c->sel->first_tick &&
			  run_end(&c->whole) >= c->sel->end_tick;

	for (int state = 0; state < NR_STATES; state++)
		tally.states[state] = state == c->run.state ? c->run.count : 0;
	if (c->run.state != STATE_RUNNING) {
		tally.trials = !throughout && !(c->run.flags & RUN_CONTINUED);
		if (tally.trials && c->run.flags & RUN_SHED)
			tally.shed = MIN(c->run.count - 1,
					 shed_per_tick(&c->sel->profile->clock));
	} else {
		tally.shed = c->run.flags & RUN_SHED ? c->run.count - 1 : 0;
		tally.trials = c->run.count - tally.shed;
	}
	return tally;
}

static inline void tally_add(struct tally *sum, const struct tally *tally)
{
	for (int state = 0; state < NR_STATES; state++)
		sum->states[state] += tally->states[state];
	sum->samples += tally->samples;
	sum->trials += tally->trials;
	sum->shed += tally->shed;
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
