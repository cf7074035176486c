/* SPDX-License-Identifier: GPL-2.0 */
/* The ways to show a frame or a stack. Each text is to be freed. */
#ifndef SAMPCTL_OUTPUT_FRAMES_H
#define SAMPCTL_OUTPUT_FRAMES_H

#include <jansson.h>

#include "output/screen.h"

/* "put db.c:88", without the parameters of a C++ function. */
char *frame_brief(const struct frame *frame);

/*
 * "pthread_mutex_lock < put db.c:88 < ... < main", in about @columns. It leaves
 * out the scheduler, the insides of the runtime, and what starts a thread.
 */
char *stack_brief(const struct profile *profile, u32 stack, int columns);

/* The two stacks of @run: on a line each, or with a line for each frame. */
void print_brief_stacks(struct screen *screen, const struct profile *profile,
			const struct run *run, int indent);
void print_full_stacks(struct screen *screen, const struct profile *profile,
		       const struct run *run, int indent);

/*
 * print_full_stacks() with arguments, for single samples. The stacks of the @count
 * runs are alike, and are printed once.
 */
void print_stacks_with_values(struct screen *screen,
			      const struct profile *profile,
			      const struct run *runs, u32 count, int indent);

/* An array of frames, innermost first. */
json_t *stack_json(const struct profile *profile, u32 stack);

/* The same for the user stack of @run, with the arguments that it has. */
json_t *user_stack_json(const struct profile *profile, const struct run *run);

/* The text of each frame of that stack which has arguments, outermost first. */
GPtrArray *user_stack_calls(const struct profile *profile, const struct run *run);

#endif
