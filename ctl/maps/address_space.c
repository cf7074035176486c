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
	return space;
}

struct file_root *address_space_root(const struct address_space *space)
{
	struct proc_maps *maps = space->initial_maps;

	return (maps && job_done(&maps->job) ? maps->root : NULL) ?: space->root;
}

struct address_space *address_space_fork(const struct address_space *parent,
					 u32 tgid, u64 since_ns)
{
	struct address_space *space =
		address_space_create(tgid, since_ns, parent->root);

	if (parent->initial_maps)
		space->initial_maps = job_get(&parent->initial_maps->job);
	if (parent->history)
		space->history = map_history_copy(parent->history, since_ns);
	return space;
}

void address_space_destroy(struct address_space *space)
{
	attachment_deinit(&space->jit);
	g_clear_pointer(&space->history, map_history_destroy);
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

static bool may_have_file_at(const struct address_space *space, u64 addr)
{
	const struct mapping *old = address_space_find(space, addr, UINT64_MAX);

	if (!old)
		return space->initial_maps &&
		       !job_done(&space->initial_maps->job);
	return old->kind == MAPPING_FILE || old->host;
}

void address_space_map(struct address_space *space, struct binary_cache *cache,
		       const struct region *region, u32 tid, u64 time_ns)
{
	struct mapping *mapping;

	if (!space->history)
		space->history = map_history_create();
	/* A JIT compiler flips the protection of its pages all the time. */
	if (region_kind(region) == MAPPING_ANONYMOUS &&
	    map_history_is_anonymous(space->history, region))
		return;
	mapping = mapping_create(region, address_space_root(space), time_ns);
	mapping->since_ns = time_ns;
	mapping->over_file = mapping->kind == MAPPING_ANONYMOUS &&
			     may_have_file_at(space, region->start);
	/* The process may be gone, with its files, before its captures are read. */
	mapping_pin(mapping, cache, tid);
	map_history_add(space->history, mapping);
	mapping_put(mapping);
	changed(space);
}

u64 address_space_version(const struct address_space *space, u64 time_ns)
{
	return space->history && map_history_newest_ns(space->history) > time_ns ?
		       0 :
		       space->version;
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
	struct mapping *mapping =
		space->history ? map_history_find(space->history, addr, time_ns,
						  &remapped_ns) :
				 NULL;

	if (mapping)
		return mapping;
	return find_in_proc_maps(space->initial_maps, addr, remapped_ns) ?:
		       find_in_proc_maps(space->reread_maps, addr, remapped_ns);
}

void address_space_find_host(const struct address_space *space,
			     struct mapping *mapping, u64 addr)
{
	struct proc_maps *maps = space->reread_maps;
	const struct mapping *listed;

	if (!is_usable(maps) || maps->opened_ns < mapping->since_ns)
		return;
	listed = find_in_proc_maps(maps, addr, UINT64_MAX);
	if (listed && listed->host)
		mapping->host = mapping_get(listed->host);
	mapping->over_file = false;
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
			best = mapping_nearer(best, range->item, addr);
	}
	if (space->history)
		best = mapping_nearer(best,
				      map_history_find_below(space->history,
							     addr, time_ns),
				      addr);
	return best;
}

void address_space_prune(struct address_space *space, u64 time_ns)
{
	if (space->history)
		map_history_prune(space->history, time_ns);
}
