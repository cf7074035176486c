/* SPDX-License-Identifier: GPL-2.0 */
/* The live view of a profile that is still growing. It needs an open terminal. */
#ifndef SAMPCTL_TOP_TOP_H
#define SAMPCTL_TOP_TOP_H

#include "profile/profile.h"

struct top;

/* It makes @profile forget whatever is older than @window_ns. */
struct top *top_create(struct profile *profile, u64 window_ns);
void top_destroy(struct top *top);
DEFINE_DESTROY(top)

/*
 * Acts on the keys that come within @timeout_ms, and draws what has changed.
 * @ended says that the profile is complete. False once the user has quit.
 */
bool top_update(struct top *top, bool ended, int timeout_ms);

/* Whether the user has asked for a pause, which the session should follow. */
bool top_paused(const struct top *top);

#endif
