/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_UTIL_DETACH_H
#define SAMPCTL_UTIL_DETACH_H

#include "util/error.h"

/*
 * Goes on in a new process. The first one lingers until detach_finish(), or else
 * exits as the new one does, so that a failure to start still reaches the caller.
 * Returns a descriptor for detach_finish(), or -1.
 */
int detach_begin(GError **err);

/* Lets go of the caller and of its standard streams. */
void detach_finish(int fd);

#endif
