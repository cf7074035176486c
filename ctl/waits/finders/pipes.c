// SPDX-License-Identifier: GPL-2.0
/* Finds the other end of a pipe or FIFO, which the kernel itself only counts. */
#include <fcntl.h>
#include <string.h>

#include "waits/finders/channel.h"
#include "waits/finders/mount_table.h"
#include "waits/finders/proc.h"
#include "waits/finders/suspects.h"

enum ends {
	READ_END = 1,
	WRITE_END = 2,
	BOTH_ENDS = 3
};

static enum ends ends_of(const char *info)
{
	u64 flags = proc_number(info, "flags", 8);

	if (!info || flags & O_PATH)
		return 0;
	if ((flags & O_ACCMODE) == O_RDWR)
		return BOTH_ENDS;
	return (flags & O_ACCMODE) == O_WRONLY ? WRITE_END : READ_END;
}

static dev_t device_of_mount(u32 tid, u32 id)
{
	g_autoptr(GPtrArray) table = mount_table_read(tid);
	const struct mount *mount = mount_by_id(table, id);

	return mount ? mount->device : 0;
}

/* A FIFO is told from its namesakes by its inode and its device. */
static bool is_same_fifo(const struct channel *channel, const char *own_info,
			 const struct open_file *file, const char *info)
{
	u32 own_mount = proc_number(own_info, "mnt_id", 10);
	u32 mount = proc_number(info, "mnt_id", 10);
	dev_t device;

	if (proc_number(info, "ino", 10) != proc_number(own_info, "ino", 10))
		return false;
	if (mount == own_mount)
		return true;
	device = device_of_mount(file->tid, mount);
	return device && device == device_of_mount(channel->file.tid, own_mount);
}

static enum ends ends_held(GHashTable *holders, u32 tgid)
{
	return GPOINTER_TO_UINT(
		g_hash_table_lookup(holders, GUINT_TO_POINTER(tgid)));
}

/* Notes the ends that each process has. Returns those that any has. */
static enum ends add_holders(GHashTable *holders, const struct channel *channel,
			     const GArray *files)
{
	g_autofree char *own_info = open_file_info(&channel->file);
	enum ends all = 0;

	for (u32 i = 0; i < files->len; i++) {
		const struct open_file *file =
			&g_array_index(files, struct open_file, i);
		g_autofree char *info = open_file_info(file);
		enum ends ends = ends_of(info);

		if (!ends || (*channel->link == '/' &&
			      !is_same_fifo(channel, own_info, file, info)))
			continue;
		all |= ends;
		g_hash_table_insert(holders, GUINT_TO_POINTER(file->tgid),
				    GUINT_TO_POINTER(
					    ends |
					    ends_held(holders, file->tgid)));
	}
	return all;
}

static int compare_ids(const void *a, const void *b)
{
	return (a > b) - (a < b);
}

/* Adds the other processes that have just these @ends. */
static void add_peers(struct channel *channel, GHashTable *holders, enum ends ends)
{
	g_autoptr(GList) tgids =
		g_list_sort(g_hash_table_get_keys(holders), compare_ids);

	for (const GList *item = tgids; item; item = item->next) {
		u32 tgid = GPOINTER_TO_UINT(item->data);

		if (tgid != channel->file.tgid && ends_held(holders, tgid) == ends)
			suspects_add(channel->peers, tgid);
	}
}

/* With no other thread to use its other end, a blocked call needs a process. */
static bool cannot_serve_itself(const struct channel *channel)
{
	return !channel->polled && process_nr_threads(channel->file.tid) == 1;
}

static void examine_pipe(struct search *search, struct channel *channel)
{
	enum ends far_end = channel->stalled ? READ_END : WRITE_END;
	g_autoptr(GHashTable) holders = g_hash_table_new(NULL, NULL);
	g_autoptr(GArray) files = open_files_named(search, channel->link);
	bool open = add_holders(holders, channel, files) & far_end;
	bool own;

	if (!open && *channel->link == '/') {
		g_autoptr(GArray) others = open_files_with_paths(search);

		/* What is polled under a path may be no FIFO at all. */
		if (!(add_holders(holders, channel, others) & far_end) &&
		    channel->polled)
			channel->role = DESCRIPTOR_OTHER;
	}
	own = ends_held(holders, channel->file.tgid) & far_end;
	add_peers(channel, holders, far_end);
	/* Children inherit both ends of a pipe that their parent made for itself. */
	if (!own || (!channel->peers->len && cannot_serve_itself(channel)))
		add_peers(channel, holders, BOTH_ENDS);
	if (own && !channel->peers->len)
		channel->role = DESCRIPTOR_INTERNAL;
}

void describe_pipe(struct channel *channel)
{
	channel->name = g_strdup(channel->link);
	channel->role = DESCRIPTOR_PIPE;
	channel->stalled = channel->wants & WANTS_OUTPUT;
	channel->examine = examine_pipe;
	if (channel->polled) {
		g_autofree char *info = open_file_info(&channel->file);

		/* A poll may ask either end for both, and gets only what it can give. */
		if (ends_of(info) == READ_END)
			channel->stalled = false;
		if (ends_of(info) == WRITE_END && !channel->stalled)
			channel->wants = 0;
	}
	channel->detail = channel->stalled ? AWAITS_PIPE_ROOM : AWAITS_DATA;
}
