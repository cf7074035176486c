/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the code that a thread was running when it was preempted. */
#ifndef SAMPCTL_COLLECT_PREEMPTION_H
#define SAMPCTL_COLLECT_PREEMPTION_H

#include "recording/dictionary.h"

/*
 * @kernel_stack, less the frames that took the CPU away: the scheduler's, and those
 * of the interrupt. That leaves none of a thread that was in user mode. The stack
 * of a thread that chose to sleep is returned whole.
 */
u32 preemption_strip(const struct dictionary *dict, u32 kernel_stack);

#endif
