/* SPDX-License-Identifier: GPL-2.0 */
/* Records the arguments of the program's own frames, from what a capture has. */
#ifndef SAMPCTL_VALUES_VALUES_H
#define SAMPCTL_VALUES_VALUES_H

#include "symbols/user_resolver.h"

/* About how much memory the distinct values of a session may take. */
#define MAX_VALUES_SIZE (128 << 20)
/* Of a stack's frames, not counting inlined ones. */
#define MAX_VALUE_FRAMES 128

struct values;

/* The caller owns @dict and @user. @max_size is MAX_VALUES_SIZE, but in tests. */
struct values *values_create(struct dictionary *dict,
			     struct user_resolver *user, u64 max_size);
void values_destroy(struct values *values);

/*
 * Unwinds @capture, and sets the user stack, its quality and the values of @run.
 * @time_ns is since the start of the session.
 */
void values_take(struct values *values, const struct user_capture *capture,
		 u64 time_ns, struct run_record *run);

#endif
