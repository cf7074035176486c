/* SPDX-License-Identifier: GPL-2.0 */
/* The code sites that addresses led to lately, by version of the address space. */
#ifndef SAMPCTL_SYMBOLS_SITE_CACHE_H
#define SAMPCTL_SYMBOLS_SITE_CACHE_H

#include "symbols/elf_object.h"
#include "unwind/unwind.h"

#define SITE_CACHE_BITS 11
#define SITE_CACHE_WAYS 4

struct cached_site {
	u64 pc;
	u64 version;
	enum pc_kind kind;
	const struct code_site *site; /* Freed once no space has @version. */
};

/* It starts as zeros. Each set has its newest entry first. */
struct site_cache {
	struct cached_site sets[1 << SITE_CACHE_BITS][SITE_CACHE_WAYS];
};

static inline u32 site_cache_set(u64 version, u64 pc)
{
	return hash_bits(pc + (version << 32), SITE_CACHE_BITS);
}

/* Version 0 is never cached. */
static inline void site_cache_add(struct site_cache *cache,
				  const struct cached_site *entry)
{
	struct cached_site *set =
		cache->sets[site_cache_set(entry->version, entry->pc)];

	if (!entry->version)
		return;
	memmove(set + 1, set, (SITE_CACHE_WAYS - 1) * sizeof(*set));
	*set = *entry;
}

static inline const struct code_site *
site_cache_find(const struct site_cache *cache, u64 version, u64 pc,
		enum pc_kind kind)
{
	const struct cached_site *set = cache->sets[site_cache_set(version, pc)];

	for (int way = 0; way < SITE_CACHE_WAYS; way++) {
		if (set[way].pc == pc && set[way].version == version &&
		    set[way].kind == kind)
			return set[way].site;
	}
	return NULL;
}

#endif
