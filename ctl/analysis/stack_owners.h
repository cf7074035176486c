/* SPDX-License-Identifier: GPL-2.0 */
/* Tells a program's own frames from those of its runtime, and from softirqs. */
#ifndef SAMPCTL_ANALYSIS_STACK_OWNERS_H
#define SAMPCTL_ANALYSIS_STACK_OWNERS_H

#include "profile/profile.h"

/* Both return an array with an element for each stack, to be freed. */

/* The stack less any innermost frames that are the runtime's, or 0. */
u32 *own_stacks_of(const struct profile *profile);

/* Whether it is the kernel stack of a softirq that has interrupted a task. */
bool *softirq_stacks_of(const struct profile *profile);

#endif
