/* SPDX-License-Identifier: GPL-2.0 */
/* Words for the ends of the critical path. */
#ifndef SAMPCTL_OUTPUT_ROOT_TEXT_H
#define SAMPCTL_OUTPUT_ROOT_TEXT_H

#include "analysis/critical.h"

/* "code", "cpu", "device"... as CSV and JSON have them. */
extern const char *const root_kind_names[NR_ROOT_KINDS];

/*
 * What lies beyond the stacks of a root: "waiting for nullb0 (/data)",
 * "queueing for a CPU", "no known root". NULL for ROOT_THREAD. To be freed.
 */
char *root_text(const struct profile *profile, const struct critical_root *root);

#endif
