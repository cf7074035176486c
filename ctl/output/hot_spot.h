/* SPDX-License-Identifier: GPL-2.0 */
/* Says where a busy group of threads runs. */
#ifndef SAMPCTL_OUTPUT_HOT_SPOT_H
#define SAMPCTL_OUTPUT_HOT_SPOT_H

#include "analysis/groups.h"

/* Adds a clause on the function that @group most often ran, or was about to. */
void hot_spot_say(GString *text, struct groups *groups,
		  const struct group *group);

#endif
