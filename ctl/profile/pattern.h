/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Matches the user's patterns, and tells the program's frames from the
 * runtime's.
 */
#ifndef SAMPCTL_PROFILE_PATTERN_H
#define SAMPCTL_PROFILE_PATTERN_H

#include "profile/profile.h"

/* A name matches itself, even if it has brackets, and any shell pattern. */
bool pattern_matches(const char *pattern, const char *name);

/* "put" also matches "put(int)" and "put [module]". */
bool pattern_matches_function(const char *pattern, const struct frame *frame);

/*
 * For each frame, whether its function matches any of @patterns. To be freed.
 * Warns of a pattern that matches none, naming @option.
 */
bool *frames_matching(const struct profile *profile, const char *option,
		      const char *const *patterns, size_t count);

/* How much of @name comes before a list of C++ parameters. */
int function_name_length(const char *name);

/* Whether the frame is of the language's runtime, and not of the program. */
bool frame_is_runtime(const struct profile *profile, const struct frame *frame);

/* Whether it is an interpreter's or a JIT's, which hide the program's own. */
bool frame_is_interpreter(const struct profile *profile,
			  const struct frame *frame);

bool frame_is_in_library(const struct profile *profile,
			 const struct frame *frame);

/* As frame_is_runtime() for a user frame; for the kernel, the scheduler or a way in. */
bool frame_is_plumbing(const struct profile *profile, const struct frame *frame);

/* The frame that a kernel worker was called to run, or NULL. */
const struct frame *stack_work_function(const struct profile *profile,
					u32 kernel_stack);

/* A helper that is inlined from a header says less than its caller does. */
bool frame_is_helper(const struct frame *frame);

#endif
