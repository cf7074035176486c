/* SPDX-License-Identifier: GPL-2.0 */
/* The runs that look idle by themselves, but that hold up a selected thread. */
#ifndef SAMPCTL_EXPORT_HTML_AWAITED_H
#define SAMPCTL_EXPORT_HTML_AWAITED_H

#include "analysis/waits.h"

/* Such as the sleep of a thread that has a lock. The page must not fade these. */
struct intern *awaited_runs(const struct waits *waits);

bool run_is_awaited(const struct intern *awaited, const struct run *whole);

#endif
