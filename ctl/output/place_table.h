/* SPDX-License-Identifier: GPL-2.0 */
/* The rows and columns that the lines, functions and critical views share. */
#ifndef SAMPCTL_OUTPUT_PLACE_TABLE_H
#define SAMPCTL_OUTPUT_PLACE_TABLE_H

#include "analysis/usage.h"
#include "output/common_columns.h"

struct place_row {
	struct place_key key;
	struct frame frame;
	struct portion total;
	struct portion self;
	double self_share;

	/* Only for the text. */
	enum grain grain;
	bool plumbing;
	int name_width;
};

/* Function, object and kernel. The text has the place, under the title. */
extern const struct column place_name_columns[];
/* The samples with the place on the stack, and with the place innermost. */
extern const struct column place_count_columns[];

/* The widest name among the first @count of @places that fits a third of the screen. */
int place_name_width(const struct screen *screen, enum grain grain,
		     const GPtrArray *places, u64 count);

struct place_row place_row_of(const struct table *table,
			      const struct usage *usage,
			      const struct place *place, int name_width);

/* The place's name, and then its source or its binary. */
void append_place(GString *line, const struct place_row *row);

/*
 * Adds at most @limit places to a table that has begun: those of the function
 * @match, or any if NULL. Returns how many there are without the limit.
 */
u64 table_add_places(struct table *table, const struct usage *usage,
		     const char *match, bool by_self, u64 limit);

#endif
