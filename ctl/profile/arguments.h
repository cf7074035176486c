/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the arguments that a run has for a frame of its user stack. */
#ifndef SAMPCTL_PROFILE_ARGUMENTS_H
#define SAMPCTL_PROFILE_ARGUMENTS_H

#include "profile/profile.h"

static inline bool profile_has_values(const struct profile *p)
{
	return p->session.flags & SESSION_VALUES;
}

static inline const struct values_record *profile_values(const struct profile *p,
							 u32 id)
{
	return &g_array_index(p->values, struct values_record, id);
}

static inline const struct argument_record *
profile_argument(const struct profile *p, u32 id)
{
	return &g_array_index(p->arguments, struct argument_record, id);
}

/*
 * The values of the innermost frame of @stack, or NULL if it has none. @cursor
 * starts as the run's values and moves outwards, so ask for inner frames first.
 */
static inline const struct values_record *
values_of_frame(const struct profile *p, u32 *cursor, u32 stack)
{
	/* A caller's stack has a lower number than its callee's. */
	while (profile_values(p, *cursor)->stack > stack)
		*cursor = profile_values(p, *cursor)->outer;
	return stack && profile_values(p, *cursor)->stack == stack ?
		       profile_values(p, *cursor) :
		       NULL;
}

/* Declares @at as the number of each argument of the list @first. */
#define for_each_argument(profile, at, first) \
	for (u32 at = (first); at; at = profile_argument(profile, at)->next)

#endif
