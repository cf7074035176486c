// SPDX-License-Identifier: GPL-2.0
/* Looks a socket up in the network namespaces, and has its family describe it. */
#include <stdlib.h>
#include <string.h>

#include "waits/finders/inet_sockets.h"
#include "waits/finders/proc.h"
#include "waits/finders/unix_sockets.h"

static bool has_open(const struct open_file *file, u32 inode)
{
	g_autofree char *wanted = g_strdup_printf(SOCKET_LINK "%u]", inode);
	g_autoptr(GArray) files = open_files_of(file->tgid, file->tid);

	for (u32 i = 0; i < files->len; i++) {
		g_autofree char *link = open_file_link(
			&g_array_index(files, struct open_file, i));

		if (!g_strcmp0(link, wanted))
			return true;
	}
	return false;
}

/* A server of one thread accepts nobody while it awaits one client's request. */
static bool keeps_others_waiting(const struct channel *channel)
{
	const struct socket_entry *socket = channel->socket;
	const GPtrArray *listeners =
		network_listeners(socket->network, socket->protocol);

	if (process_nr_threads(channel->file.tid) != 1)
		return false;
	for (u32 i = 0; i < listeners->len; i++) {
		const struct socket_entry *listener = listeners->pdata[i];

		if (listener->receive_queue &&
		    (socket->protocol ? inet_listens_for(listener, socket) :
					unix_listens_for(listener, socket)) &&
		    has_open(&channel->file, listener->inode))
			return true;
	}
	return false;
}

static void describe_known(struct channel *channel)
{
	if (channel->socket->protocol)
		describe_inet(channel);
	else
		describe_unix(channel);
	if (channel->role == DESCRIPTOR_ACCEPTED && channel->alone &&
	    !strcmp(channel->detail, AWAITS_DATA) &&
	    keeps_others_waiting(channel))
		channel->detail = AWAITS_SLOW_CLIENT;
	channel->stalled = channel->role != DESCRIPTOR_LISTENER &&
			   strcmp(channel->detail, AWAITS_DATA) != 0;
}

static u32 inode_of(const struct channel *channel)
{
	return strtoul(channel->link + strlen(SOCKET_LINK), NULL, 10);
}

/*
 * A socket stays in the namespace where it was made. Both ends of a unix
 * connection are made in the client's.
 */
static void examine_in_other_networks(struct search *search,
				      struct channel *channel)
{
	const GPtrArray *networks = networks_all(search);

	for (u32 i = 0; i < networks->len && !channel->socket; i++)
		channel->socket =
			network_socket(networks->pdata[i], inode_of(channel));
	channel->examine = NULL;
	if (channel->socket)
		describe_known(channel);
	if (channel->examine)
		channel->examine(search, channel);
}

void describe_socket(struct channel *channel, struct network *network)
{
	channel->socket = network ? network_socket(network, inode_of(channel)) :
				    NULL;
	channel->detail = channel->wants & WANTS_OUTPUT ? AWAITS_SOCKET_ROOM :
							  AWAITS_DATA;
	if (channel->socket) {
		describe_known(channel);
		return;
	}
	channel->name = g_strdup(channel->link);
	channel->stalled = channel->wants & WANTS_OUTPUT;
	channel->examine = examine_in_other_networks;
}
