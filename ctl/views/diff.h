/* SPDX-License-Identifier: GPL-2.0 */
/* The output of sampctl diff. */
#ifndef SAMPCTL_VIEWS_DIFF_H
#define SAMPCTL_VIEWS_DIFF_H

#include "analysis/compare.h"
#include "views/view.h"

extern const char *const compared_names[NR_COMPARED];

/* @sections has a bit for each enum compared. The limit is of each section. */
void view_diff(struct report *report,
	       const struct selection *const sides[NR_SIDES], u32 sections);

#endif
