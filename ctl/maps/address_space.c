// SPDX-License-Identifier: GPL-2.0
/* Finds a mapping among the reported ones first, then in /proc/PID/maps. */
#include "maps/address_space.h"

static void changed(struct address_space *space)
{
	static _Atomic u64 latest;

	space->version = ++latest;
}

struct address_space *address_space_create(u32 tgid, u64 since_ns,
					   struct file_root *root)
{
	struct address_space *space = g_new0(struct address_space, 1);

	changed(space);
	space->tgid = tgid;
	space->since_ns = since_ns;
	space->root = file_root_get(root);
	space->mappings = g_ptr_array_new_with_free_func((GDestroyNotify)job_put);
	return space;
}

struct address_space *address_space_fork(const struct address_space *parent,
					 u32 tgid, u64 since_ns)
{
	struct address_space *space =
		address_space_create(tgid, since_ns, parent->root);

	if (parent->initial_maps)
		space->initial_maps = job_get(&parent->initial_maps->job);
	for (u32 i = 0; i < parent->mappings->len; i++) {
		struct mapping *mapping = parent->mappings->pdata[i];

		if (mapping->since_ns <= since_ns)
			g_ptr_array_add(space->mappings, job_get(&mapping->job));
	}
	space->nr_pruned = MIN(parent->nr_pruned, space->mappings->len);
	return space;
}

void address_space_destroy(struct address_space *space)
{
	attachment_deinit(&space->jit);
	g_ptr_array_unref(space->mappings);
	if (space->reread_maps)
		job_put(&space->reread_maps->job);
	if (space->initial_maps)
		job_put(&space->initial_maps->job);
	file_root_put(space->root);
	g_free(space);
}

void address_space_end(struct address_space *space, u64 time_ns)
{
	/*
	 * Maps inherited by a fork are the parent's, whose space has not ended.
	 */
	if (space->initial_maps && space->initial_maps->tgid == space->tgid)
		space->initial_maps->expires_ns = time_ns;
	if (space->reread_maps)
		space->reread_maps->expires_ns = time_ns;
	changed(space);
}

void address_space_set_reread_maps(struct address_space *space,
				   struct proc_maps *maps)
{
	if (space->reread_maps)
		job_put(&space->reread_maps->job);
	space->reread_maps = maps;
	changed(space);
}

static bool covers(const struct region *outer, const struct region *inner)
{
	return outer->start <= inner->start && outer->end >= inner->end;
}

/* A JIT compiler flips the protection of its pages all the time. */
static bool is_known_anonymous(const struct address_space *space,
			       const struct region *region)
{
	for (u32 i = space->mappings->len; i--;) {
		const struct mapping *mapping = space->mappings->pdata[i];
		const struct region *known = &mapping->region;

		if (known->start >= region->end || known->end <= region->start)
			continue;
		if (mapping->kind != MAPPING_ANONYMOUS)
			return false;
		if (covers(known, region))
			return true;
	}
	return false;
}

void address_space_map(struct address_space *space, struct binary_cache *cache,
		       const struct region *region, u32 tid, u64 time_ns)
{
	if (region_kind(region) == MAPPING_ANONYMOUS &&
	    is_known_anonymous(space, region))
		return;
	g_ptr_array_add(space->mappings, mapping_create(cache, region, tid,
							space->root, time_ns));
	changed(space);
}

u64 address_space_version(const struct address_space *space, u64 time_ns)
{
	const GPtrArray *mappings = space->mappings;
	const struct mapping *newest =
		mappings->len ? mappings->pdata[mappings->len - 1] : NULL;

	return newest && newest->since_ns > time_ns ? 0 : space->version;
}

static bool is_usable(struct proc_maps *maps)
{
	return maps && job_done(&maps->job) && maps->opened_ns < maps->expires_ns;
}

/* @remapped_ns is when a file was next mapped there, if one was. */
static struct mapping *find_in_proc_maps(struct proc_maps *maps, u64 addr,
					 u64 remapped_ns)
{
	const struct range *range;

	if (!is_usable(maps) || remapped_ns < maps->finished_ns)
		return NULL;
	range = ranges_find(maps->mappings, addr);
	return range ? range->item : NULL;
}

struct mapping *address_space_find(const struct address_space *space, u64 addr,
				   u64 time_ns)
{
	u64 remapped_ns = UINT64_MAX;

	for (u32 i = space->mappings->len; i--;) {
		struct mapping *mapping = space->mappings->pdata[i];

		if (!mapping_contains(mapping, addr))
			continue;
		if (mapping->since_ns <= time_ns)
			return mapping;
		if (mapping->kind == MAPPING_FILE)
			remapped_ns = mapping->since_ns;
	}
	return find_in_proc_maps(space->initial_maps, addr, remapped_ns) ?:
		       find_in_proc_maps(space->reread_maps, addr, remapped_ns);
}

static struct mapping *nearer(struct mapping *best, struct mapping *mapping,
			      u64 addr)
{
	u64 start = mapping->region.start;

	if (mapping->kind != MAPPING_FILE || start > addr)
		return best;
	return !best || start >= best->region.start ? mapping : best;
}

struct mapping *address_space_find_below(const struct address_space *space,
					 u64 addr, u64 time_ns)
{
	struct proc_maps *readings[] = { space->reread_maps, space->initial_maps };
	struct mapping *best = NULL;

	for (size_t i = 0; i < G_N_ELEMENTS(readings); i++) {
		const struct range *range = NULL;

		if (is_usable(readings[i]))
			range = ranges_floor(readings[i]->mappings, addr);
		if (range)
			best = nearer(best, range->item, addr);
	}
	for (u32 i = 0; i < space->mappings->len; i++) {
		struct mapping *mapping = space->mappings->pdata[i];

		if (mapping->since_ns <= time_ns)
			best = nearer(best, mapping, addr);
	}
	return best;
}

void address_space_prune(struct address_space *space, u64 time_ns)
{
	GPtrArray *mappings = space->mappings;

	for (; space->nr_pruned < mappings->len; space->nr_pruned++) {
		const struct mapping *newer = mappings->pdata[space->nr_pruned];

		if (newer->since_ns >= time_ns)
			break;
		for (u32 i = space->nr_pruned; i--;) {
			const struct mapping *older = mappings->pdata[i];

			if (covers(&newer->region, &older->region)) {
				g_ptr_array_remove_index(mappings, i);
				space->nr_pruned--;
			}
		}
	}
}
