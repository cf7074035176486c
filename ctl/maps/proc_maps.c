// SPDX-License-Identifier: GPL-2.0
/* Parses /proc/PID/maps, and makes a mapping of each executable line. */
#include "maps/proc_maps.h"

#include <errno.h>
#include <stdio.h>
#include <sys/sysmacros.h>

#include "maps/moved_code.h"
#include "util/clock.h"

/*
 * Reads a number in lower case, and steps over the character that ends it.
 * strtoull() would take longer than all the rest of the parsing.
 */
static u64 take_number(char **at, unsigned int base)
{
	char *digit = *at;
	u64 number = 0;

	for (; *digit >= '0' && *digit != ':'; digit++)
		number = number * base +
			 (*digit <= '9' ? *digit - '0' : *digit - 'a' + 10);
	*at = digit + !!*digit;
	return number;
}

/* "START-END PERMS OFFSET MAJOR:MINOR INODE PATH", if it is code or a file. */
static bool parse_line(char *line, struct region *region)
{
	char *permissions = strchr(line, ' '), *at = line;
	unsigned int major;

	if (!permissions || strnlen(permissions, 6) < 6)
		return false;
	region->is_data = permissions[3] != 'x';
	/* Most lines are the stacks of threads: be quick with them. */
	if (region->is_data && !strchr(permissions, '/'))
		return false;
	region->start = take_number(&at, 16);
	region->end = take_number(&at, 16);
	at = permissions + 6;
	region->offset = take_number(&at, 16);
	major = take_number(&at, 16);
	if (at[-1] != ':')
		return false;
	region->file.device = makedev(major, take_number(&at, 16));
	region->file.inode = take_number(&at, 10);
	region->file.path = at + strspn(at, " ");
	*strchrnul(at, '\n') = '\0';
	return true;
}

static struct mapping *add_mapping(struct proc_maps *maps,
				   const struct region *region, u32 tid)
{
	struct range range = { .start = region->start, .end = region->end };
	struct mapping *mapping =
		mapping_create(region, maps->root, maps->opened_ns);

	/* Any other file can still be found by its path when the process is gone. */
	if (mapping->deleted ||
	    (maps->pin_private &&
	     file_root_id(maps->root) != file_root_id(maps->fallback_root)))
		mapping_pin(mapping, maps->cache, tid);
	range.item = mapping;
	g_array_append_val(maps->mappings, range);
	return mapping;
}

static bool read_maps(struct proc_maps *maps, u32 tid)
{
	g_autofree char *path = g_strdup_printf("/proc/%u/maps", tid);
	FILE *file = fopen(path, "re");
	g_autofree char *line = NULL;
	struct moved_code moved = {};
	struct region region;
	size_t size = 0;

	maps->error = file || errno == ENOENT || errno == ESRCH ? 0 : errno;
	if (!file)
		return false;
	maps->opened_ns = now_ns();
	file_root_put(maps->root);
	maps->root = file_root_of_thread(tid) ?:
			     file_root_get(maps->fallback_root);
	while (getline(&line, &size, file) > 0) {
		if (parse_line(line, &region))
			moved_code_see(&moved, &region,
				       region.is_data ?
					       NULL :
					       add_mapping(maps, &region, tid));
	}
	moved_code_deinit(&moved);
	fclose(file);
	return maps->mappings->len;
}

/* A leader that has exited has no mappings, though its threads live on. */
static void read_through_other_thread(struct proc_maps *maps)
{
	g_autofree char *path = g_strdup_printf("/proc/%u/task", maps->tgid);
	g_autoptr(GDir) tasks = g_dir_open(path, 0, NULL);
	const char *name;

	while (tasks && (name = g_dir_read_name(tasks))) {
		if (read_maps(maps, strtoul(name, NULL, 10)))
			break;
	}
}

static void proc_maps_run(struct job *job)
{
	struct proc_maps *maps = container_of(job, struct proc_maps, job);

	await_mmap_lock(maps->tgid);
	if (!read_maps(maps, maps->tgid))
		read_through_other_thread(maps);
	/* The maps can change between two reads, so lines may be out of order. */
	ranges_sort(maps->mappings);
	maps->finished_ns = now_ns();
}

static void proc_maps_clear(void *data)
{
	struct proc_maps *maps = data;

	for (u32 i = 0; i < maps->mappings->len; i++)
		mapping_put(range_at(maps->mappings, i)->item);
	g_array_unref(maps->mappings);
	file_root_put(maps->root);
	file_root_put(maps->fallback_root);
	binary_cache_put(maps->cache);
}

struct proc_maps *proc_maps_create(struct binary_cache *cache, u32 tgid,
				   struct file_root *fallback_root)
{
	struct proc_maps *maps = g_atomic_rc_box_new0(struct proc_maps);

	*maps = (struct proc_maps){
		.job = { .run = proc_maps_run, .clear = proc_maps_clear },
		.tgid = tgid,
		.cache = binary_cache_get(cache),
		.fallback_root = file_root_get(fallback_root),
		.expires_ns = UINT64_MAX,
		.mappings = ranges_create(),
	};
	return maps;
}
