// SPDX-License-Identifier: GPL-2.0
#include "maps/address_space.h"

#include "symbols/jit.h"

static void changed(struct space *space)
{
	static _Atomic u64 latest;

	space->version = ++latest;
}

struct space *space_create(u32 tgid, u64 since_ns, struct origin *origin)
{
	struct space *space = g_new0(struct space, 1);

	changed(space);
	space->tgid = tgid;
	space->since_ns = since_ns;
	space->origin = origin_get(origin);
	space->mappings = g_ptr_array_new_with_free_func((GDestroyNotify)job_put);
	return space;
}

struct space *space_fork(const struct space *parent, u32 tgid, u64 since_ns)
{
	struct space *space = space_create(tgid, since_ns, parent->origin);

	if (parent->survey)
		space->survey = job_get(&parent->survey->job);
	for (u32 i = 0; i < parent->mappings->len; i++) {
		struct mapping *mapping = parent->mappings->pdata[i];

		if (mapping->since_ns <= since_ns)
			g_ptr_array_add(space->mappings, job_get(&mapping->job));
	}
	space->nr_settled = MIN(parent->nr_settled, space->mappings->len);
	return space;
}

void space_destroy(struct space *space)
{
	g_clear_pointer(&space->jit, jit_destroy);
	g_ptr_array_unref(space->mappings);
	if (space->resurvey)
		job_put(&space->resurvey->job);
	if (space->survey)
		job_put(&space->survey->job);
	origin_put(space->origin);
	g_free(space);
}

void space_end(struct space *space, u64 time_ns)
{
	/* One that came with a fork is of the parent, which goes on. */
	if (space->survey && space->survey->tgid == space->tgid)
		space->survey->expires_ns = time_ns;
	if (space->resurvey)
		space->resurvey->expires_ns = time_ns;
	changed(space);
}

void space_resurvey(struct space *space, struct survey *survey)
{
	if (space->resurvey)
		job_put(&space->resurvey->job);
	space->resurvey = survey;
	changed(space);
}

static bool covers(const struct region *outer, const struct region *inner)
{
	return outer->start <= inner->start && outer->end >= inner->end;
}

/* A JIT compiler flips the protection of its pages all the time. */
static bool is_known_anonymous(const struct space *space,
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

void space_map(struct space *space, struct shelf *shelf,
	       const struct region *region, u32 tid, u64 time_ns)
{
	if (region_kind(region) == MAPPING_ANONYMOUS &&
	    is_known_anonymous(space, region))
		return;
	g_ptr_array_add(space->mappings, mapping_create(shelf, region, tid,
							space->origin, time_ns));
	changed(space);
}

u64 space_version(const struct space *space, u64 time_ns)
{
	const GPtrArray *mappings = space->mappings;
	const struct mapping *newest =
		mappings->len ? mappings->pdata[mappings->len - 1] : NULL;

	return newest && newest->since_ns > time_ns ? 0 : space->version;
}

static bool is_usable(struct survey *survey)
{
	return survey && job_done(&survey->job) &&
	       survey->opened_ns < survey->expires_ns;
}

/* @remapped_ns is when a file was next mapped there, if one was. */
static struct mapping *find_surveyed(struct survey *survey, u64 addr,
				     u64 remapped_ns)
{
	const struct range *range;

	if (!is_usable(survey) || remapped_ns < survey->finished_ns)
		return NULL;
	range = ranges_find(survey->mappings, addr);
	return range ? range->item : NULL;
}

struct mapping *space_find(const struct space *space, u64 addr, u64 time_ns)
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
	return find_surveyed(space->survey, addr, remapped_ns) ?:
		       find_surveyed(space->resurvey, addr, remapped_ns);
}

static struct mapping *nearer(struct mapping *best, struct mapping *mapping,
			      u64 addr)
{
	u64 start = mapping->region.start;

	if (mapping->kind != MAPPING_FILE || start > addr)
		return best;
	return !best || start >= best->region.start ? mapping : best;
}

struct mapping *space_find_below(const struct space *space, u64 addr, u64 time_ns)
{
	struct survey *surveys[] = { space->resurvey, space->survey };
	struct mapping *best = NULL;

	for (size_t i = 0; i < G_N_ELEMENTS(surveys); i++) {
		const struct range *range = NULL;

		if (is_usable(surveys[i]))
			range = ranges_floor(surveys[i]->mappings, addr);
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

void space_settle(struct space *space, u64 time_ns)
{
	GPtrArray *mappings = space->mappings;

	for (; space->nr_settled < mappings->len; space->nr_settled++) {
		const struct mapping *newer = mappings->pdata[space->nr_settled];

		if (newer->since_ns >= time_ns)
			break;
		for (u32 i = space->nr_settled; i--;) {
			const struct mapping *older = mappings->pdata[i];

			if (covers(&newer->region, &older->region)) {
				g_ptr_array_remove_index(mappings, i);
				space->nr_settled--;
			}
		}
	}
}
