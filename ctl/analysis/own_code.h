/* SPDX-License-Identifier: GPL-2.0 */
/* Narrows a ranking to the places that the program's author could change. */
#ifndef SAMPCTL_ANALYSIS_OWN_CODE_H
#define SAMPCTL_ANALYSIS_OWN_CODE_H

#include "analysis/groups.h"
#include "analysis/usage.h"

/* Lets the frames of the runtime and of the kernel count as the line that called them. */
void run_keep_own_frames(const struct groups *groups, struct run *run);

/* False if the place only leads to one other, or merely encloses every sample. */
bool place_is_telling(const struct usage *usage, const struct place *place);

#endif
