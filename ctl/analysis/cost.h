/* SPDX-License-Identifier: GPL-2.0 */
/* What the sampler costs, apart from what it spends once on loading symbols. */
#ifndef SAMPCTL_ANALYSIS_COST_H
#define SAMPCTL_ANALYSIS_COST_H

#include "profile/profile.h"

struct cost {
	double steady; /* In CPUs. */
	u64 startup_ns;
};

struct cost cost_of(const struct profile *profile);

#endif
