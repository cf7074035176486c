/* SPDX-License-Identifier: GPL-2.0 */
/* The ways to show a list of arguments. Each text is to be freed. */
#ifndef SAMPCTL_OUTPUT_ARGUMENTS_H
#define SAMPCTL_OUTPUT_ARGUMENTS_H

#include <jansson.h>

#include "output/screen.h"

/* One frame of a thread. */
struct thread_arguments {
	u32 tid;
	u32 first; /* Of its list. */
};

/*
 * "fill_order(order_id=90210, price=12.5)", for @count threads that have this frame.
 * An argument on which they differ is "<varies>".
 */
char *call_text(const struct profile *profile, const struct frame *frame,
		const struct thread_arguments *threads, u32 count);

/* A line for each set of values that those arguments have, with its threads. */
void print_varying_arguments(struct screen *screen, const struct profile *profile,
			     const struct thread_arguments *threads, u32 count,
			     int indent);

json_t *arguments_json(const struct profile *profile, u32 first);

#endif
