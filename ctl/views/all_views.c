// SPDX-License-Identifier: GPL-2.0
/* Lists the views, in the order in which the manual has them. */
#include "views/all_views.h"

const struct view *const all_views[] = {
	&summary_view,	&threads_view, &lines_view,   &functions_view,
	&tree_view,	&stacks_view,  &callers_view, &callees_view,
	&samples_view,	&values_view,  &waits_view,   &chains_view,
	&critical_view, NULL,
};
