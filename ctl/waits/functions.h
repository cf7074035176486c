/* SPDX-License-Identifier: GPL-2.0 */
/* What a function's name says of the waits that it is part of. */
#ifndef SAMPCTL_WAITS_FUNCTIONS_H
#define SAMPCTL_WAITS_FUNCTIONS_H

#include <stdbool.h>
#include <stddef.h>

/* A name without leading underscores, parameters or a compiler's suffixes. */
struct bare_name {
	const char *text; /* It does not end at @length. */
	size_t length;
};

struct bare_name function_bare_name(const char *name);

/* The @length characters of @pattern may begin or end with '*'. */
bool bare_name_matches(struct bare_name name, const char *pattern, size_t length);

/* @names has spaces between its patterns. */
bool bare_name_is_among(struct bare_name name, const char *names);

static inline bool function_is_among(const char *name, const char *names)
{
	return bare_name_is_among(function_bare_name(name), names);
}

/* Whether it is of the language's runtime, and not of the program. */
bool function_is_runtime(const char *name, const char *file, const char *object);

/* Whether it is of an interpreter or a JIT, and so says nothing of the program. */
bool function_is_interpreter(const char *name, const char *object);

/* Whether it is of the scheduler, or a way into the kernel. */
bool function_is_kernel_plumbing(const char *name);

/* Whether it is how a wait is done, and says nothing of why. */
bool function_only_waits(const char *name);

#endif
