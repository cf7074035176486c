/* SPDX-License-Identifier: GPL-2.0 */
/* The warnings at the end of a summary. */
#ifndef SAMPCTL_OUTPUT_CAVEATS_H
#define SAMPCTL_OUTPUT_CAVEATS_H

#include "analysis/groups.h"

#define NO_VALUES_FOUND \
	"--values found none: it needs the program's full debug info (-g)."

/*
 * What a reader must know before believing a summary, as sentences: how the
 * recording ended, what was lost or left out, which runtimes hide their functions,
 * and then its notes, of which at most @max_files are about the symbols of a file.
 */
GPtrArray *caveats_of(const struct groups *groups, u32 max_files);

/* The shares of user stacks that were whole, truncated and unreadable. */
char *stack_quality_text(const struct groups *groups);

#endif
