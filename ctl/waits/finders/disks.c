// SPDX-License-Identifier: GPL-2.0
/*
 * Asks sysfs about block devices. Nothing under "queue" is read, since that can
 * wait for a frozen queue.
 */
#include "waits/finders/disks.h"

#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "waits/finders/proc.h"
#include "waits/finders/sysfs.h"

#define SECTOR_SIZE 512
#define BY_NUMBER "/sys/dev/block/%u:%u"

enum diskstats_field {
	MAJOR,
	MINOR,
	NAME,
	READS,
	SECTORS_READ = READS + 2,
	WRITES = READS + 4,
	SECTORS_WRITTEN = WRITES + 2,
	IN_FLIGHT = WRITES + 4,
	NR_FIELDS,
};

static bool parse_fields(const char *line, u64 fields[NR_FIELDS])
{
	for (int i = 0; i < NR_FIELDS; i++) {
		line += strspn(line, " ");
		if (!*line)
			return false;
		fields[i] = strtoull(line, NULL, 10);
		line += strcspn(line, " ");
	}
	return true;
}

GArray *disk_counters_parse(const char *diskstats)
{
	GArray *all = g_array_new(FALSE, FALSE, sizeof(struct disk_counters));
	g_auto(GStrv) lines = g_strsplit_set(diskstats ?: "", "\n", 0);

	for (char **line = lines; *line; line++) {
		struct disk_counters counters;
		u64 fields[NR_FIELDS];

		if (!parse_fields(*line, fields))
			continue;
		counters = (struct disk_counters){
			.device = makedev(fields[MAJOR], fields[MINOR]),
			.bytes = { fields[SECTORS_READ] * SECTOR_SIZE,
				   fields[SECTORS_WRITTEN] * SECTOR_SIZE },
			.requests = { fields[READS], fields[WRITES] },
			.in_flight = fields[IN_FLIGHT],
		};
		g_array_append_val(all, counters);
	}
	return all;
}

struct disk_counters disk_counters_of(const GArray *counters, dev_t device)
{
	for (u32 i = 0; i < counters->len; i++) {
		if (g_array_index(counters, struct disk_counters, i).device ==
		    device)
			return g_array_index(counters, struct disk_counters, i);
	}
	return (struct disk_counters){};
}

char *disk_name(dev_t device)
{
	g_autofree char *link =
		g_strdup_printf(BY_NUMBER, major(device), minor(device));
	g_autofree char *path = g_file_read_link(link, NULL);

	return path ? g_path_get_basename(path) : NULL;
}

bool disk_is_suspended(dev_t device)
{
	g_autofree char *text = sysfs_read(BY_NUMBER "/dm/suspended",
					   major(device), minor(device));

	return !g_strcmp0(text, "1");
}

/* From the file "dev" in the directory @dir/@name. */
static dev_t read_number(const char *dir, const char *name)
{
	g_autofree char *text = sysfs_read("%s/%s/dev", dir, name);
	const char *colon = text ? strchr(text, ':') : NULL;

	return colon ? makedev(strtoul(text, NULL, 10),
			       strtoul(colon + 1, NULL, 10)) :
		       0;
}

static dev_t mapped_disk(const char *wanted)
{
	g_autoptr(GDir) dir = g_dir_open("/sys/block", 0, NULL);
	const char *entry;

	while (dir && (entry = g_dir_read_name(dir))) {
		g_autofree char *name =
			sysfs_read("/sys/block/%s/dm/name", entry);

		if (!g_strcmp0(name, wanted))
			return read_number("/sys/block", entry);
	}
	return 0;
}

dev_t disk_by_name(const char *path)
{
	g_autofree char *name = g_path_get_basename(path);

	if (g_str_has_prefix(path, "/dev/mapper/"))
		return mapped_disk(name);
	return read_number("/sys/class/block", name);
}

/* btrfs gives its superblock a number of its own, but names a member as source. */
static dev_t disk_of_plain_mount(const struct mount *mount)
{
	if (major(mount->device))
		return mount->device;
	return strcmp(mount->type, "btrfs") ? 0 : disk_by_name(mount->source);
}

static dev_t disk_of_path(const GPtrArray *table, const char *path)
{
	const struct mount *mount = mount_by_path(table, path);

	return mount ? disk_of_plain_mount(mount) : 0;
}

/* Docker gives its layers as relative paths, and keeps them all on one disk. */
static bool layers_are_on(const GPtrArray *table, const char *layers, dev_t disk)
{
	g_auto(GStrv) paths = g_strsplit(layers, ":", 0);

	for (char **path = paths; *path; path++) {
		if (**path == '/' && disk_of_path(table, *path) != disk)
			return false;
	}
	return true;
}

/* The paths are those of whoever mounted it, who is taken to see what we see. */
static dev_t disk_of_overlay(const struct mount *mount, bool written)
{
	g_autoptr(GPtrArray) table = mount_table_read(getpid());
	const char *upper = mount_option(mount, "upperdir");
	dev_t disk = upper && *upper == '/' ? disk_of_path(table, upper) : 0;

	for (char **option = mount->options; *option && !written; option++) {
		const char *equals = strchr(*option, '=');

		if (equals && g_str_has_prefix(*option, "lowerdir") &&
		    !layers_are_on(table, equals + 1, disk))
			return 0;
	}
	return disk;
}

dev_t disk_of_mount(const struct mount *mount, bool written)
{
	return strcmp(mount->type, "overlay") ? disk_of_plain_mount(mount) :
						disk_of_overlay(mount, written);
}

bool disk_stack_has(const GArray *stack, dev_t device)
{
	for (u32 i = 0; i < stack->len; i++) {
		if (g_array_index(stack, dev_t, i) == device)
			return true;
	}
	return false;
}

static void add_disk(GArray *disks, dev_t device)
{
	if (device && !disk_stack_has(disks, device))
		g_array_append_val(disks, device);
}

static void add_disks_under(GArray *stack, dev_t device)
{
	g_autofree char *dir =
		g_strdup_printf(BY_NUMBER, major(device), minor(device));
	g_autofree char *members = g_strconcat(dir, "/slaves", NULL);
	g_autofree char *partition = sysfs_read("%s/partition", dir);
	g_autofree char *file = sysfs_read("%s/loop/backing_file", dir);
	g_autoptr(GDir) listing = g_dir_open(members, 0, NULL);
	const char *member;

	if (partition)
		add_disk(stack, read_number(dir, ".."));
	while (listing && (member = g_dir_read_name(listing)))
		add_disk(stack, read_number(members, member));
	if (file && g_str_has_prefix(file, "/dev/")) {
		add_disk(stack, disk_by_name(file));
	} else if (file) {
		g_autoptr(GPtrArray) table = mount_table_read(getpid());

		add_disk(stack, disk_of_path(table, file));
	}
}

GArray *disk_stack(dev_t device)
{
	GArray *stack = g_array_new(FALSE, FALSE, sizeof(dev_t));

	add_disk(stack, device);
	for (u32 i = 0; i < stack->len; i++)
		add_disks_under(stack, g_array_index(stack, dev_t, i));
	return stack;
}

bool disk_stack_meets(const GArray *stack, dev_t device)
{
	g_autoptr(GArray) other = NULL;

	if (disk_stack_has(stack, device))
		return true;
	other = disk_stack(device);
	for (u32 i = 0; i < other->len; i++) {
		if (disk_stack_has(stack, g_array_index(other, dev_t, i)))
			return true;
	}
	return false;
}

GArray *disks_of_swap(void)
{
	GArray *disks = g_array_new(FALSE, FALSE, sizeof(dev_t));
	g_autoptr(GPtrArray) table = mount_table_read(getpid());
	g_autofree char *text = proc_read("swaps");
	g_auto(GStrv) lines = g_strsplit(text ?: "", "\n", 0);

	for (char **line = lines; *line; line++) {
		g_autofree char *path = g_strndup(*line, strcspn(*line, " \t"));

		if (*path != '/')
			continue;
		add_disk(disks, strstr(*line + strlen(path), "partition") ?
					disk_by_name(path) :
					disk_of_path(table, path));
	}
	return disks;
}
