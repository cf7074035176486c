/* SPDX-License-Identifier: GPL-2.0 */
/* Moves sampctl into the background. */
#ifndef SAMPCTL_UTIL_DETACH_H
#define SAMPCTL_UTIL_DETACH_H

#include "util/error.h"

/*
 * Forks, and returns in the child. The parent waits until the child calls
 * detach_finish(), or else exits with the child's status, so that the shell
 * learns of a failure to start. Returns a descriptor for detach_finish(), or
 * -1.
 */
int detach_begin(GError **err);

/* Lets the parent exit, and gives up its standard streams. */
void detach_finish(int fd);

#endif
