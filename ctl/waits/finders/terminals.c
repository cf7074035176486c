// SPDX-License-Identifier: GPL-2.0
/* Finds who should be reading a pseudo-terminal: the process that has its master. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "waits/finders/channel.h"
#include "waits/finders/mount_table.h"
#include "waits/finders/proc.h"
#include "waits/finders/suspects.h"

#define MASTER_LINK "/dev/ptmx"
#define SLAVE_LINK "/dev/pts/"

/*
 * The mount tables cannot tell, since terminals are passed into and out of mount
 * namespaces. The flag keeps a server out of it if the descriptor has been reused.
 */
static dev_t file_system_of(const struct open_file *file)
{
	g_autofree char *path =
		g_strdup_printf("/proc/%u/fd/%u", file->tid, file->fd);
	struct statx node;

	if (statx(AT_FDCWD, path, AT_STATX_DONT_SYNC, 0, &node))
		return 0;
	return makedev(node.stx_dev_major, node.stx_dev_minor);
}

/*
 * Each container numbers its terminals from 0, in a devpts of its own. A master is
 * opened either in that devpts, or as /dev/ptmx, which uses the one beside it.
 */
static dev_t devpts_of_master(const struct open_file *master)
{
	g_autofree char *link = open_file_link(master);
	g_autoptr(GPtrArray) table = NULL;
	const struct mount *mount;

	if (g_strcmp0(link, MASTER_LINK))
		return file_system_of(master);
	table = mount_table_read(master->tid);
	mount = mount_by_path(table, "/dev/pts");
	return mount ? mount->device : 0;
}

static void examine_slave(struct search *search, struct channel *channel)
{
	g_autoptr(GArray) masters = open_files_named(search, MASTER_LINK);
	dev_t devpts = file_system_of(&channel->file);
	u64 index = strtoul(channel->link + strlen(SLAVE_LINK), NULL, 10);

	for (u32 i = 0; devpts && i < masters->len; i++) {
		const struct open_file *master =
			&g_array_index(masters, struct open_file, i);
		g_autofree char *info = open_file_info(master);

		if (master->tgid != channel->file.tgid &&
		    proc_field(info, "tty-index") &&
		    proc_number(info, "tty-index", 10) == index &&
		    devpts_of_master(master) == devpts)
			suspects_add(channel->peers, master->tgid);
	}
}

void describe_terminal(struct channel *channel)
{
	channel->role = DESCRIPTOR_TERMINAL;
	if (!channel->stalled)
		return;
	channel->detail = AWAITS_TERMINAL_ROOM;
	if (g_str_has_prefix(channel->link, SLAVE_LINK) &&
	    g_ascii_isdigit(channel->link[strlen(SLAVE_LINK)]))
		channel->examine = examine_slave;
}
