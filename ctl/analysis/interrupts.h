/* SPDX-License-Identifier: GPL-2.0 */
/* The time that interrupts and the hypervisor take from a whole machine. */
#ifndef SAMPCTL_ANALYSIS_INTERRUPTS_H
#define SAMPCTL_ANALYSIS_INTERRUPTS_H

#include "profile/selection.h"

/* The CPUs' worth of time that is no task's, or 0 if that is not known. */
struct interrupt_load {
	double hardirq;
	double softirq;
	double steal;
};

struct interrupt_load interrupt_load_of(const struct selection *sel);

/* Whether it is enough for the verdict to mention. */
bool interrupt_load_is_heavy(struct interrupt_load load);

#endif
