/* SPDX-License-Identifier: GPL-2.0 */
/* Words for a finding about the CPU: running, spinning or queueing. */
#ifndef SAMPCTL_OUTPUT_CPU_CLAUSES_H
#define SAMPCTL_OUTPUT_CPU_CLAUSES_H

#include "analysis/verdict.h"
#include "output/clauses.h"

/* "running, 80% of that in parse", for a finding that has no wait. */
void say_cpu_use(struct sentence *s, const struct verdict *verdict,
		 const struct finding *f);

#endif
