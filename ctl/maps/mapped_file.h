/* SPDX-License-Identifier: GPL-2.0 */
/* Opens the file of a mapping when a stack first touches it. */
#ifndef SAMPCTL_MAPS_MAPPED_FILE_H
#define SAMPCTL_MAPS_MAPPED_FILE_H

#include "maps/mapping.h"

/*
 * For the resolver's thread. @tid is a thread of @tgid, which has or had the
 * mapping. The result is open until @cache next closes binaries, or is NULL.
 */
struct binary *mapped_file_open(struct mapping *mapping,
				struct binary_cache *cache, u32 tgid, u32 tid);

/* Why that returned NULL; or NULL if the mapping is simply not of an ELF file. */
const char *mapped_file_problem(const struct mapping *mapping);

#endif
