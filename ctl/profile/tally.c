// SPDX-License-Identifier: GPL-2.0
/* Confidence intervals. */
#include "profile/tally.h"

#include <math.h>

#define Z_95 1.959964

/* Wilson's interval for the trials, on top of the samples that are certain. */
struct estimate tally_estimate(const struct tally *part, const struct tally *whole)
{
	double share = share_of(part->samples, whole->samples);
	double n = (double)whole->trials, hits = (double)part->trials;
	double z2 = Z_95 * Z_95, weight, certain, centre, margin;

	if (!whole->trials)
		return (struct estimate){ share, share, share };
	weight = 1 + (double)whole->shed /
			     n; /* The samples that a trial decides. */
	certain = (double)part->samples - weight * hits;
	centre = weight * (hits + z2 / 2) * n / (n + z2);
	margin = weight * Z_95 * sqrt(fmax(hits * (n - hits) / n, 0) + z2 / 4) *
		 n / (n + z2);
	return (struct estimate){
		.share = share,
		.low = fmin(share, fmax(0, (certain + centre - margin) /
						   (double)whole->samples)),
		.high = fmax(share, fmin(1, (certain + centre + margin) /
						    (double)whole->samples)),
	};
}
