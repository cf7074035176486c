/* SPDX-License-Identifier: GPL-2.0 */
/* Checks a process that the user named. */
#ifndef SAMPCTL_COLLECT_TARGET_H
#define SAMPCTL_COLLECT_TARGET_H

#include "util/error.h"
#include "util/types.h"

/* The name of a process, to be freed. Fails if @tgid is not the id of one. */
char *target_name(u32 tgid, GError **err);

#endif
