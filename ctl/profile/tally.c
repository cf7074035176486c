// SPDX-License-Identifier: GPL-2.0
#include "profile/tally.h"

#include <math.h>

#define Z_95 1.959964

struct tally tally_of(const struct run_cursor *c)
{
	struct tally tally = { .samples = c->run.count };
	bool throughout = c->whole.tick <= c->sel->first_tick &&
			  run_end(&c->whole) >= c->sel->end_tick;

	tally.states[c->run.state] = c->run.count;
	if (c->run.state == STATE_RUNNING)
		tally.trials = c->run.count;
	else
		tally.trials = !throughout && !(c->run.flags & RUN_CONTINUED);
	return tally;
}

void tally_add(struct tally *sum, const struct tally *tally)
{
	for (int state = 0; state < NR_STATES; state++)
		sum->states[state] += tally->states[state];
	sum->samples += tally->samples;
	sum->trials += tally->trials;
}

/* Wilson's interval for the trials, on top of the samples that are certain. */
struct estimate tally_estimate(const struct tally *part, const struct tally *whole)
{
	double share = share_of(part->samples, whole->samples);
	double n = (double)whole->trials, hits = (double)part->trials;
	double certain = (double)part->samples - hits;
	double z2 = Z_95 * Z_95, centre, margin;

	if (!whole->trials)
		return (struct estimate){ share, share, share };
	centre = (hits + z2 / 2) * n / (n + z2);
	margin = Z_95 * sqrt(fmax(hits * (n - hits) / n, 0) + z2 / 4) * n /
		 (n + z2);
	return (struct estimate){
		.share = share,
		.low = fmin(share, fmax(0, (certain + centre - margin) /
						   (double)whole->samples)),
		.high = fmax(share, fmin(1, (certain + centre + margin) /
						    (double)whole->samples)),
	};
}
