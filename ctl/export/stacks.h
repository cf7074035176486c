/* SPDX-License-Identifier: GPL-2.0 */
/* The samples of the formats that add up stacks, and have no time axis. */
#ifndef SAMPCTL_EXPORT_STACKS_H
#define SAMPCTL_EXPORT_STACKS_H

#include "export/export.h"
#include "export/joined_stack.h"
#include "util/intern.h"

typedef void (*stack_visitor)(void *data, const struct run *run,
			      const struct joined_stack *joined);

/* Visits each selected run or, for the critical path, what replaces it. */
void export_visit(const struct export_job *job, stack_visitor visit, void *data);

/* The samples of one thread name with one stack. */
struct stack_total {
	struct stack_total_key {
		u32 name;
		struct joined_stack joined;
	} key;
	u64 states[NR_STATES];
	u64 samples;
};

/* A table of struct stack_total. */
struct intern *stack_totals(const struct export_job *job);

#endif
