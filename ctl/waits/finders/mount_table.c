// SPDX-License-Identifier: GPL-2.0
/* Parses mountinfo, and looks mounts up in it. */
#include "waits/finders/mount_table.h"

#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>

#include "waits/finders/proc.h"

/* Optional fields follow these, then a dash, the type, the source and options. */
enum {
	ID,
	PARENT,
	DEVICE,
	ROOT,
	POINT,
	FLAGS,
	NR_FIXED_FIELDS
};

static void mount_free(void *data)
{
	struct mount *mount = data;

	g_free(mount->root);
	g_free(mount->point);
	g_free(mount->type);
	g_free(mount->source);
	g_strfreev(mount->options);
	g_free(mount);
}

/* Not g_strcompress(), which warns of a backslash that a file system left bare. */
static char *unescape(char *text)
{
	char *out = text;

	for (const char *in = text; *in; out++) {
		if (*in == '\\' && strspn(in + 1, "01234567") >= 3) {
			*out = (char)((in[1] - '0') << 6 | (in[2] - '0') << 3 |
				      (in[3] - '0'));
			in += 4;
		} else {
			*out = *in++;
		}
	}
	*out = '\0';
	return text;
}

static struct mount *parse_mount(const char *line)
{
	g_auto(GStrv) fields = g_strsplit(line, " ", 0);
	u32 count = g_strv_length(fields), dash = NR_FIXED_FIELDS;
	struct mount *mount;
	const char *colon;

	while (dash < count && strcmp(fields[dash], "-") != 0)
		dash++;
	if (dash + 3 >= count)
		return NULL;
	colon = strchr(fields[DEVICE], ':');
	if (!colon)
		return NULL;
	mount = g_new(struct mount, 1);
	*mount = (struct mount){
		.id = strtoul(fields[ID], NULL, 10),
		.device = makedev(strtoul(fields[DEVICE], NULL, 10),
				  strtoul(colon + 1, NULL, 10)),
		.root = unescape(g_strdup(fields[ROOT])),
		.point = unescape(g_strdup(fields[POINT])),
		.type = unescape(g_strdup(fields[dash + 1])),
		.source = unescape(g_strdup(fields[dash + 2])),
		.options = g_strsplit(fields[dash + 3], ",", 0),
	};
	for (char **option = mount->options; *option; option++)
		unescape(*option);
	return mount;
}

GPtrArray *mount_table_parse(const char *mountinfo)
{
	GPtrArray *table = g_ptr_array_new_with_free_func(mount_free);
	g_auto(GStrv) lines = g_strsplit_set(mountinfo ?: "", "\n", 0);

	for (char **line = lines; *line; line++) {
		struct mount *mount = parse_mount(*line);

		if (mount)
			g_ptr_array_add(table, mount);
	}
	return table;
}

GPtrArray *mount_table_read(u32 pid)
{
	g_autofree char *text = proc_read("%u/mountinfo", pid);

	return mount_table_parse(text);
}

const struct mount *mount_by_id(const GPtrArray *table, u32 id)
{
	for (u32 i = 0; i < table->len; i++) {
		const struct mount *mount = table->pdata[i];

		if (mount->id == id)
			return mount;
	}
	return NULL;
}

const struct mount *mount_by_device(const GPtrArray *table, dev_t device)
{
	const struct mount *best = NULL;

	for (u32 i = 0; i < table->len; i++) {
		const struct mount *mount = table->pdata[i];

		if (mount->device == device &&
		    (!best || strlen(mount->root) < strlen(best->root)))
			best = mount;
	}
	return best;
}

bool path_is_within(const char *path, const char *dir)
{
	size_t length = strcmp(dir, "/") ? strlen(dir) : 0;

	return !strncmp(path, dir, length) &&
	       (!path[length] || path[length] == '/');
}

/* Of two mounts on one point, the later covers the earlier. */
const struct mount *mount_by_path(const GPtrArray *table, const char *path)
{
	const struct mount *best = NULL;

	for (u32 i = 0; i < table->len; i++) {
		const struct mount *mount = table->pdata[i];

		if (path_is_within(path, mount->point) &&
		    (!best || strlen(mount->point) >= strlen(best->point)))
			best = mount;
	}
	return best;
}

const char *mount_option(const struct mount *mount, const char *name)
{
	size_t length = strlen(name);

	for (char **option = mount->options; *option; option++) {
		const char *rest;

		if (strncmp(*option, name, length) != 0)
			continue;
		rest = *option + length;
		if (!*rest || *rest == '=')
			return rest + (*rest == '=');
	}
	return NULL;
}

bool mount_is_in_memory(const struct mount *mount)
{
	static const char *const types[] = {
		"bpf",	  "cgroup",   "cgroup2",   "configfs",	 "debugfs",
		"devpts", "devtmpfs", "hugetlbfs", "mqueue",	 "nsfs",
		"proc",	  "ramfs",    "rootfs",	   "securityfs", "selinuxfs",
		"sysfs",  "tmpfs",    "tracefs",   NULL,
	};

	return g_strv_contains(types, mount->type);
}
