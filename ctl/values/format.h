/* SPDX-License-Identifier: GPL-2.0 */
/* Writes a value as a debugger would. */
#ifndef SAMPCTL_VALUES_FORMAT_H
#define SAMPCTL_VALUES_FORMAT_H

#include "values/fetch.h"
#include "values/type.h"

/* A value whose text would be longer is not shown. */
#define MAX_VALUE_TEXT 512

struct pointer_namer {
	/* What is at @addr, to be freed; or NULL. */
	char *(*name)(void *data, u64 addr);
	void *data;
};

/* Sets @text, which counts only for VALUE_KNOWN. */
enum value_state format_value(GString *text, const struct value_type *type,
			      const struct value_bits *bits,
			      const struct pointer_namer *namer);

#endif
