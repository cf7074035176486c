// SPDX-License-Identifier: GPL-2.0
/* Joins /proc/PID/cgroup with the mounts of the hierarchies. */
#include "waits/finders/cgroups.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "waits/finders/proc.h"
#include "waits/finders/sysfs.h"

static bool lists(const char *list, const char *controller)
{
	g_auto(GStrv) names = g_strsplit(list, ",", 0);

	return g_strv_contains((const char *const *)names, controller);
}

/* A controller that no v1 hierarchy has taken belongs to the unified one. */
static char *parse_path(const char *text, const char *controller, bool *v1)
{
	g_auto(GStrv) lines = g_strsplit(text ?: "", "\n", 0);
	char *path = NULL;

	*v1 = false;
	for (char **line = lines; *line && !*v1; line++) {
		g_auto(GStrv) fields = g_strsplit(*line, ":", 3);

		if (g_strv_length(fields) < 3 || fields[2][0] != '/')
			continue;
		*v1 = lists(fields[1], controller);
		if (*v1 || !*fields[1]) {
			g_free(path);
			path = g_strdup(fields[2]);
		}
	}
	return path;
}

static const struct mount *mount_with(const GPtrArray *mounts, const char *path,
				      const char *v1_controller)
{
	const struct mount *best = NULL;

	for (u32 i = 0; i < mounts->len; i++) {
		const struct mount *mount = mounts->pdata[i];

		if (strcmp(mount->type, v1_controller ? "cgroup" : "cgroup2") !=
			    0 ||
		    (v1_controller && !mount_option(mount, v1_controller)))
			continue;
		if (path_is_within(path, mount->root) &&
		    (!best || strlen(mount->root) < strlen(best->root)))
			best = mount;
	}
	return best;
}

static void cgroup_free(void *data)
{
	struct cgroup *cgroup = data;

	g_free(cgroup->path);
	g_free(cgroup->dir);
	g_free(cgroup);
}

GPtrArray *cgroups_parse(const char *text, const char *controller,
			 const GPtrArray *mounts)
{
	GPtrArray *cgroups = g_ptr_array_new_with_free_func(cgroup_free);
	bool v1;
	g_autofree char *path = parse_path(text, controller, &v1);
	const struct mount *mount;

	/* A cgroup outside our cgroup namespace has a path that begins so. */
	if (!path || path_is_within(path, "/.."))
		return cgroups;
	mount = mount_with(mounts, path, v1 ? controller : NULL);
	while (mount) {
		const char *below = path + strlen(mount->root);
		struct cgroup *cgroup = g_new(struct cgroup, 1);
		char *slash = strrchr(path, '/');

		cgroup->path = g_strdup(path);
		cgroup->dir = g_build_filename(mount->point, below, NULL);
		cgroup->v1 = v1;
		g_ptr_array_add(cgroups, cgroup);
		if (!*below)
			break;
		slash[slash == path] = '\0';
	}
	return cgroups;
}

GPtrArray *cgroups_of(u32 tid, const char *controller)
{
	g_autoptr(GPtrArray) mounts = mount_table_read(getpid());
	g_autofree char *text = proc_read("%u/cgroup", tid);

	return cgroups_parse(text, controller, mounts);
}

char *cgroup_path_of(u32 tid, const char *controller)
{
	g_autofree char *text = proc_read("%u/cgroup", tid);
	bool v1;

	return parse_path(text, controller, &v1);
}

char *cgroup_read(const struct cgroup *cgroup, const char *file)
{
	return sysfs_read("%s/%s", cgroup->dir, file);
}

u64 cgroup_number(const struct cgroup *cgroup, const char *file)
{
	g_autofree char *text = cgroup_read(cgroup, file);

	return text && g_ascii_isdigit(*text) ? strtoull(text, NULL, 10) : 0;
}
