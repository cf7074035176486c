/* SPDX-License-Identifier: GPL-2.0 */
/* Words for the findings of a verdict, for idleness, and for a stall. */
#ifndef SAMPCTL_OUTPUT_FINDING_CLAUSES_H
#define SAMPCTL_OUTPUT_FINDING_CLAUSES_H

#include "analysis/verdict.h"
#include "output/clauses.h"

/* "Mostly waiting: 4 "worker" threads spend...", or "Also: ..." unless @first. */
void say_finding(struct sentence *s, const struct verdict *verdict,
		 const struct finding *f, bool first);

/* "Idle: ...", for the verdict VERDICT_IDLE on one program. */
void say_idle(struct sentence *s, const struct verdict *verdict);

/* "Stall: from 20.097 s, db/131 spent 548 ms in..." */
void say_stall(struct sentence *s, struct stall stall);

#endif
