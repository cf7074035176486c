// SPDX-License-Identifier: GPL-2.0
#include "maps/proc_maps.h"

#include <stdio.h>
#include <sys/sysmacros.h>

#include "util/clock.h"

/* "START-END PERMS OFFSET MAJOR:MINOR INODE PATH", if it is executable. */
static bool parse_line(char *line, struct region *region)
{
	char *permissions = strchr(line, ' '), *at;
	unsigned int major, minor;

	/* Most lines are the stacks of threads: be quick with them. */
	if (!permissions || strnlen(permissions, 6) < 6 || permissions[3] != 'x')
		return false;
	region->start = strtoull(line, &at, 16);
	region->end = strtoull(at + 1, NULL, 16);
	region->offset = strtoull(permissions + 5, &at, 16);
	major = strtoul(at, &at, 16);
	if (*at != ':')
		return false;
	minor = strtoul(at + 1, &at, 16);
	region->file.device = makedev(major, minor);
	region->file.inode = strtoull(at, &at, 10);
	region->file.path = at + strspn(at, " ");
	at[strcspn(at, "\n")] = '\0';
	return true;
}

static void add_mapping(struct survey *survey, const struct region *region,
			u32 tid)
{
	struct range range = { .start = region->start, .end = region->end };

	range.item =
		mapping_create(survey->shelf, region, tid, survey->origin, 0);
	g_array_append_val(survey->mappings, range);
}

static bool read_maps(struct survey *survey, u32 tid)
{
	g_autofree char *path = g_strdup_printf("/proc/%u/maps", tid);
	FILE *maps = fopen(path, "re");
	g_autofree char *line = NULL;
	struct region region;
	size_t size = 0;

	if (!maps)
		return false;
	survey->opened_ns = now_ns();
	while (getline(&line, &size, maps) > 0) {
		if (parse_line(line, &region))
			add_mapping(survey, &region, tid);
	}
	fclose(maps);
	return survey->mappings->len;
}

/* A leader that has exited has no mappings, though its threads live on. */
static void read_through_other_thread(struct survey *survey)
{
	g_autofree char *path = g_strdup_printf("/proc/%u/task", survey->tgid);
	g_autoptr(GDir) tasks = g_dir_open(path, 0, NULL);
	const char *name;

	while (tasks && (name = g_dir_read_name(tasks))) {
		if (read_maps(survey, strtoul(name, NULL, 10)))
			break;
	}
}

static void survey_run(struct job *job)
{
	struct survey *survey = container_of(job, struct survey, job);

	if (!read_maps(survey, survey->tgid))
		read_through_other_thread(survey);
	/* The file is read in pieces, between which it can change. */
	ranges_sort(survey->mappings);
	survey->finished_ns = now_ns();
}

static void survey_clear(void *data)
{
	struct survey *survey = data;

	for (u32 i = 0; i < survey->mappings->len; i++)
		job_put(range_at(survey->mappings, i)->item);
	g_array_unref(survey->mappings);
	origin_put(survey->origin);
	shelf_put(survey->shelf);
}

struct survey *survey_create(struct shelf *shelf, u32 tgid, struct origin *origin)
{
	struct survey *survey = g_atomic_rc_box_new0(struct survey);

	*survey = (struct survey){
		.job = { .run = survey_run, .clear = survey_clear },
		.tgid = tgid,
		.shelf = shelf_get(shelf),
		.origin = origin_get(origin),
		.expires_ns = UINT64_MAX,
		.mappings = ranges_create(),
	};
	job_start(&survey->job);
	return survey;
}
