/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_VIEWS_CAVEATS_H
#define SAMPCTL_VIEWS_CAVEATS_H

#include "profile/groups.h"

/*
 * What a reader must know before believing a summary, as sentences: how the
 * recording ended, what was lost or left out, and then its notes.
 */
GPtrArray *caveats_of(const struct groups *groups);

/* The shares of user stacks that were whole, truncated and unreadable. */
char *stack_quality_text(const struct groups *groups);

#endif
