/* SPDX-License-Identifier: GPL-2.0 */
/* Unwinds captures ahead of their turn, on several threads, from caches alone. */
#ifndef SAMPCTL_SYMBOLS_EARLY_WALK_H
#define SAMPCTL_SYMBOLS_EARLY_WALK_H

#include "symbols/site_cache.h"
#include "symbols/user_capture.h"

/*
 * Fills in the early walk of each capture that has a version, or clears the version
 * if an address is not in @cache. It only reads @cache and @dict, so it makes no
 * record, and the caller's thread is the only one that could change them.
 */
void early_walks_run(const struct site_cache *cache,
		     const struct dictionary *dict,
		     struct user_capture *captures, u32 count, u32 nr_threads);

#endif
