// SPDX-License-Identifier: GPL-2.0
/* Tells the kinds of mapping apart, and counts the references to each. */
#include "maps/mapping.h"

#include "util/proc_file.h"

enum mapping_kind region_kind(const struct region *region)
{
	static const char *const anonymous[] = { "//anon", "/dev/zero",
						 "/anon_hugepage", "/SYSV" };
	const char *path = region->file.path;

	if (!strcmp(path, "[vdso]"))
		return MAPPING_VDSO;
	for (size_t i = 0; i < G_N_ELEMENTS(anonymous); i++) {
		if (g_str_has_prefix(path, anonymous[i]))
			return MAPPING_ANONYMOUS;
	}
	return *path == '/' ? MAPPING_FILE : MAPPING_ANONYMOUS;
}

struct mapping *mapping_create(const struct region *region,
			       struct file_root *root, u64 seen_ns)
{
	struct mapping *mapping = g_atomic_rc_box_new0(struct mapping);

	*mapping = (struct mapping){
		.region = *region,
		.kind = region_kind(region),
		.seen_ns = seen_ns,
		.root = file_root_get(root),
	};
	mapping->region.file.path = g_strdup(region->file.path);
	mapping->deleted = proc_strip_deleted(mapping->region.file.path);
	return mapping;
}

struct mapping *mapping_get(struct mapping *mapping)
{
	return g_atomic_rc_box_acquire(mapping);
}

static void mapping_clear(void *data)
{
	struct mapping *mapping = data;

	g_clear_pointer(&mapping->host, mapping_put);
	job_put(mapping->opening);
	binary_put(mapping->binary);
	pin_put(mapping->pin);
	file_root_put(mapping->root);
	g_free(mapping->region.file.path);
}

void mapping_put(struct mapping *mapping)
{
	g_atomic_rc_box_release_full(mapping, mapping_clear);
}

struct file_origin mapping_origin(const struct mapping *mapping, u32 tid)
{
	return (struct file_origin){
		.id = mapping->region.file,
		.tid = tid,
		.start = mapping->region.start,
		.end = mapping->region.end,
		.seen_ns = mapping->seen_ns,
		.root = mapping->root,
	};
}

void mapping_pin(struct mapping *mapping, struct binary_cache *cache, u32 tid)
{
	struct file_origin origin = mapping_origin(mapping, tid);

	if (mapping->kind == MAPPING_FILE)
		mapping->pin = pin_get(binary_cache_pins(cache), &origin);
}

struct mapping *mapping_nearer(struct mapping *best, struct mapping *mapping,
			       u64 addr)
{
	if (!mapping || mapping->kind != MAPPING_FILE ||
	    mapping->region.start > addr)
		return best;
	return !best || mapping->region.start >= best->region.start ? mapping :
								      best;
}
