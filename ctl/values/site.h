/* SPDX-License-Identifier: GPL-2.0 */
/* The parameters of the functions at one address of code, and their places there. */
#ifndef SAMPCTL_VALUES_SITE_H
#define SAMPCTL_VALUES_SITE_H

#include "symbols/user_resolver.h"
#include "values/place.h"
#include "values/type.h"

#define MAX_ARGUMENTS 32

struct parameter {
	u32 name; /* In the dictionary. */
	const struct value_type *type;
	struct value_place *place; /* NULL while the prologue has yet to store it. */
};

/* One of the program's own functions, which may be inlined. */
struct site_function {
	u32 nr_inner; /* How many of the site's frames are inlined into it. */
	GArray *parameters; /* struct parameter */
};

struct value_site {
	u64 key; /* That of its struct code_site. */
	GArray *functions; /* struct site_function, outermost first. */
	struct value_place *base;
	u64 unset; /* The registers that are not yet, or no longer, as DWARF has them. */

	/* For entry values: see call_site.h. */
	u64 entry; /* Of the function; 0 if they are not needed, or not certain. */
	u64 target; /* Of the call that it is in. */
	GArray *passed;
};

/* Cached in the frame's object. Returns NULL if the code has no DWARF. */
const struct value_site *value_site_of(const struct walked_frame *frame);

#endif
