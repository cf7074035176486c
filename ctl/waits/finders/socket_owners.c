// SPDX-License-Identifier: GPL-2.0
/* Looks the socket up among all descriptors, and tells a pair within one process. */
#include "waits/finders/socket_owners.h"

#include "waits/finders/suspects.h"

void add_socket_owners(struct search *search, struct channel *channel, u32 inode)
{
	g_autofree char *link = g_strdup_printf(SOCKET_LINK "%u]", inode);
	g_autoptr(GArray) files = open_files_named(search, link);
	bool own = false;

	for (u32 i = 0; i < files->len; i++)
		own |= g_array_index(files, struct open_file, i).tgid ==
		       channel->file.tgid;
	for (u32 i = 0; i < files->len; i++) {
		u32 tgid = g_array_index(files, struct open_file, i).tgid;

		if (tgid != channel->file.tgid)
			suspects_add(channel->peers, tgid);
	}
	/* A pair that the process made for itself, and its children inherited. */
	if (own && channel->role == DESCRIPTOR_PIPE &&
	    (channel->polled || !channel->peers->len)) {
		channel->role = DESCRIPTOR_INTERNAL;
		g_array_set_size(channel->peers, 0);
	}
}
