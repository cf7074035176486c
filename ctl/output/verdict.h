/* SPDX-License-Identifier: GPL-2.0 */
/* The summary's first sentences. */
#ifndef SAMPCTL_OUTPUT_VERDICT_H
#define SAMPCTL_OUTPUT_VERDICT_H

#include "analysis/waits.h"

/* The summary in a sentence or three. docs/reports.md gives the rules. */

enum verdict_kind {
	VERDICT_EMPTY,
	VERDICT_IDLE,
	VERDICT_COMPUTING,
	VERDICT_QUEUEING,
	VERDICT_THROTTLED,
	VERDICT_STOPPED,
	VERDICT_WAITING,
	VERDICT_DEADLOCK,
	NR_VERDICTS,
};

extern const char *const verdict_names[NR_VERDICTS];

struct verdict {
	enum verdict_kind kind;
	GPtrArray *sentences; /* Each begins with a word or two and a colon. */
	GPtrArray *waits; /* Those that the sentences speak of. */
};

struct verdict *verdict_create(const struct waits *waits);
void verdict_destroy(struct verdict *verdict);
DEFINE_DESTROY(verdict)

#endif
