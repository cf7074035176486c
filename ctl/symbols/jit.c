// SPDX-License-Identifier: GPL-2.0
#include "symbols/jit.h"

#include "symbols/clock.h"
#include "symbols/perfmap.h"

struct jit {
	struct namer *namer;
	struct origin *origin;
	char *path;
	u32 object;
	struct perf_map *map;
	u64 read_ns;
};

struct jit *jit_create(struct namer *namer, struct origin *origin, u32 tgid)
{
	struct jit *jit = g_new0(struct jit, 1);

	jit->namer = namer;
	jit->origin = origin_get(origin);
	jit->path = g_strdup_printf("/tmp/perf-%u.map",
				    origin ? origin->inner_tgid : tgid);
	jit->object = namer_object(namer, OBJECT_JIT, jit->path, NULL);
	jit->map = perf_map_create();
	return jit;
}

void jit_destroy(struct jit *jit)
{
	perf_map_destroy(jit->map);
	origin_put(jit->origin);
	g_free(jit->path);
	g_free(jit);
}

static void update(struct jit *jit)
{
	struct dictionary *dict = jit->namer->dict;

	jit->read_ns = now_ns();
	switch (perf_map_update(jit->map, jit->origin, jit->path)) {
	case PERF_MAP_MISSING:
		dictionary_note(dict, jit->object,
				"no names for generated code: %s is missing, or not a plain file of the process's user (node --perf-basic-prof and jcmd PID Compiler.perfmap write it)",
				jit->path);
		break;
	case PERF_MAP_TOO_LARGE:
		dictionary_note(dict, jit->object,
				"names for generated code are missing: %s has more than %d MiB or %d functions",
				jit->path, MAX_PERF_MAP_SIZE >> 20,
				MAX_PERF_MAP_ENTRIES);
		break;
	case PERF_MAP_READ:
		break;
	}
}

u32 jit_frame(struct jit *jit, u64 addr, u32 flags, u64 time_ns)
{
	const struct range *code;

	if (jit->origin && time_ns >= jit->read_ns)
		update(jit);
	code = perf_map_find(jit->map, addr - !!(flags & FRAME_RETURN));
	if (!code)
		return namer_plain_frame(jit->namer, jit->object, addr, flags,
					 NULL);
	/* There are no lines to tell apart, so one frame does for the function. */
	return namer_plain_frame(jit->namer, jit->object, code->start, 0,
				 code->name);
}
