/* SPDX-License-Identifier: GPL-2.0 */
/* The debug info of one kernel module. */
#ifndef SAMPCTL_SYMBOLS_KERNEL_KMODULE_H
#define SAMPCTL_SYMBOLS_KERNEL_KMODULE_H

#include "files/search_path.h"

struct kmodule;

/* Returns the paths of the modules under @trees, as an array for each name. */
GHashTable *kmodule_list(const GPtrArray *trees);

/* Returns NULL if there is no debug info for that build. */
struct kmodule *kmodule_create(const struct search_path *search_path,
			       GHashTable *paths, const char *name,
			       const char *build_id);
void kmodule_destroy(struct kmodule *module);

/* Adds the locations at @offset in @function. Returns the module's build time. */
time_t kmodule_locations(struct kmodule *module, const char *function,
			 u64 offset, GArray *locations);

#endif
