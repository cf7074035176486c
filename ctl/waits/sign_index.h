/* SPDX-License-Identifier: GPL-2.0 */
/* Which signs of the catalogue a name shows, without reading the whole catalogue. */
#ifndef SAMPCTL_WAITS_SIGN_INDEX_H
#define SAMPCTL_WAITS_SIGN_INDEX_H

#include "waits/catalogue.h"

/* For each row of the catalogue, a bit for each sign of each alternative. */
struct marks {
	u16 rows[MAX_WAIT_KINDS];
};

static inline u16 sign_bit(int alternative, enum sign sign)
{
	return 1U << (alternative * NR_SIGNS + sign);
}

/* To be freed. NULL if @name shows no sign, like most. */
struct marks *marks_of_name(const char *name);

/* For each row, whether a wait may be of it though none of its names shows a sign. */
const bool *rows_needing_no_name(void);

#endif
