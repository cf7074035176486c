/* SPDX-License-Identifier: GPL-2.0 */
/* What is known of the source of an address: a function, and the calls inlined in it. */
#ifndef SAMPCTL_ELF_LOCATION_H
#define SAMPCTL_ELF_LOCATION_H

#include <glib.h>

#include "util/types.h"

/* A function, and the line in it. What is unknown is NULL or 0. */
struct source_location {
	char *function;
	const char *symbol; /* Its mangled name, which its file owns. */
	bool has_parameters; /* @function has, to tell it from its overloads. */
	char *file;
	u32 line;
};

/* An array of struct source_location, outermost first, which frees their strings. */
GArray *locations_create(void);

static inline struct source_location *location_at(const GArray *locations,
						  u32 index)
{
	return &g_array_index(locations, struct source_location, index);
}

/* Takes over @function, if any, as the name of the outermost location. */
void locations_set_function(GArray *locations, char *function);

#endif
