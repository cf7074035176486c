/* SPDX-License-Identifier: GPL-2.0 */
/* Chooses which to name among several processes that could be the culprit. */
#ifndef SAMPCTL_WAITS_FINDERS_SUSPECTS_H
#define SAMPCTL_WAITS_FINDERS_SUSPECTS_H

#include "waits/finders/search.h"

/* An array of process ids, as u32. */
GArray *suspects_create(void);

/* Leaves out an id that is there already, and sampctl's. */
void suspects_add(GArray *suspects, u32 tgid);

/*
 * For processes that share a descriptor. Drops each that merely waits for its
 * children if one of those is there too, and puts the stopped and stuck first.
 */
void suspects_rank(GArray *suspects);

/* Adds @fact for the first few. It sets the value and the detail. */
void suspects_report(struct search *search, const GArray *suspects,
		     const struct finder_fact *fact);

#endif
