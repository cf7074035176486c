/* SPDX-License-Identifier: GPL-2.0 */
/* Prints a wait and the chain of threads behind it. */
#ifndef SAMPCTL_OUTPUT_WAIT_CHAIN_H
#define SAMPCTL_OUTPUT_WAIT_CHAIN_H

#include "analysis/waits.h"
#include "output/screen.h"

/* A numbered wait with its lengths, its stacks and its chain. */
void print_wait(struct screen *screen, const struct profile *profile,
		const struct wait *wait, u32 number, bool full);

/* The last link of a chain, with its stacks. */
void print_root(struct screen *screen, const struct profile *profile,
		const struct link *link, int indent);

#endif
