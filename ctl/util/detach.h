/* SPDX-License-Identifier: GPL-2.0 */
/* Moves sampctl into the background. */
#ifndef SAMPCTL_UTIL_DETACH_H
#define SAMPCTL_UTIL_DETACH_H

#include "util/error.h"
#include "util/types.h"

/*
 * Forks, and returns in the child. The parent waits until the child calls
 * detach_finish(), or else exits with the child's status, so that the shell
 * learns of a failure to start. Returns a descriptor for detach_finish(), or
 * -1.
 */
int detach_begin(GError **err);

/*
 * Lets the parent exit, and gives up its standard streams. From then on, what is
 * printed to stderr goes to the system log, under the ID of @session.
 */
void detach_finish(int fd, u32 session);

#endif
