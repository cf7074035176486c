// SPDX-License-Identifier: GPL-2.0
/* Tells the role of a unix socket from its name and that of its peer. */
#include "waits/finders/unix_sockets.h"

#include <netinet/in.h>
#include <string.h>

#include "waits/descriptor.h"
#include "waits/finders/socket_owners.h"

/* A unix socket stops polling as writable at a quarter of its default buffer. */
#define UNIX_FULL_BYTES (52 << 10)

static void name_unix(struct channel *channel, const struct sockaddr_un *remote)
{
	const struct socket_entry *socket = channel->socket;
	struct event_file file = { .inode = socket->inode, .name = "UNIX" };

	memcpy(&file.local, &socket->address, sizeof(socket->address));
	if (remote)
		memcpy(&file.remote, remote, sizeof(*remote));
	g_free(channel->name);
	channel->name = descriptor_socket_name(&file);
}

static bool same_name(const struct sockaddr_un *a, const struct sockaddr_un *b)
{
	return a->sun_family && !memcmp(a, b, sizeof(*a));
}

static bool has_unix_listener(struct network *network,
			      const struct sockaddr_un *name)
{
	const GPtrArray *listeners = network_listeners(network, 0);

	for (u32 i = 0; i < listeners->len; i++) {
		if (same_name(name,
			      &((struct socket_entry *)listeners->pdata[i])->address))
			return true;
	}
	return false;
}

/* connect() waits only for a listener whose backlog is full. */
static void examine_unix_connect(struct search *search, struct channel *channel)
{
	const struct question *q = search->question;
	struct sockaddr_un name =
		descriptor_unix_argument(q->arg_bytes,
					 MIN(q->args[2], q->nr_arg_bytes));
	const GPtrArray *networks = networks_all(search);

	name_unix(channel, &name);
	for (u32 n = 0; n < networks->len; n++) {
		const GPtrArray *listeners =
			network_listeners(networks->pdata[n], 0);

		for (u32 i = 0; i < listeners->len; i++) {
			const struct socket_entry *listener = listeners->pdata[i];

			if (same_name(&name, &listener->address) &&
			    listener->receive_queue > listener->send_queue)
				add_socket_owners(search, channel,
						  listener->inode);
		}
	}
}

/* A path leads to a listener in any namespace. */
static const struct socket_entry *find_pending(struct search *search,
					       const struct socket_entry *client)
{
	const struct socket_entry *listener =
		network_pending(client->network, client->inode);
	const GPtrArray *networks = listener ? NULL : networks_all(search);

	for (u32 i = 0; !listener && i < networks->len; i++)
		listener = network_pending(networks->pdata[i], client->inode);
	return listener;
}

static void examine_unix(struct search *search, struct channel *channel)
{
	const struct socket_entry *listener;

	if (channel->socket->peer) {
		add_socket_owners(search, channel, channel->socket->peer);
		return;
	}
	listener = find_pending(search, channel->socket);
	if (listener) {
		channel->role = DESCRIPTOR_CLIENT;
		name_unix(channel, &listener->address);
		add_socket_owners(search, channel, listener->inode);
	}
}

/* A connection that was accepted has the name of its listener. */
static enum descriptor_role unix_role(const struct socket_entry *socket,
				      const struct socket_entry *peer)
{
	bool named = socket->address.sun_family;

	if (socket->state == TCP_LISTEN)
		return DESCRIPTOR_LISTENER;
	if (socket->type == SOCK_DGRAM && !socket->peer)
		return named ? DESCRIPTOR_LISTENER : DESCRIPTOR_OTHER;
	if (!peer || socket->type == SOCK_DGRAM)
		return peer && !peer->address.sun_family ? DESCRIPTOR_PIPE :
							   DESCRIPTOR_CLIENT;
	if (!peer->address.sun_family)
		return named ? DESCRIPTOR_ACCEPTED : DESCRIPTOR_PIPE;
	return has_unix_listener(socket->network, &socket->address) ?
		       DESCRIPTOR_ACCEPTED :
		       DESCRIPTOR_CLIENT;
}

void describe_unix(struct channel *channel)
{
	const struct socket_entry *socket = channel->socket;
	const struct socket_entry *peer =
		socket->peer ? network_socket(socket->network, socket->peer) :
			       NULL;

	name_unix(channel, peer ? &peer->address : NULL);
	channel->role = unix_role(socket, peer);
	if (channel->role != DESCRIPTOR_LISTENER &&
	    channel->role != DESCRIPTOR_OTHER)
		channel->examine = examine_unix;
	if (socket->state == TCP_LISTEN) {
		channel->detail = AWAITS_CLIENT;
	} else if (channel->wants & WANTS_CONNECTION) {
		channel->detail = AWAITS_CONNECTION;
		channel->examine = examine_unix_connect;
	} else if (channel->wants & WANTS_OUTPUT ||
		   (channel->wants & WANTS_OUTPUT_MAYBE &&
		    socket->send_queue > UNIX_FULL_BYTES)) {
		channel->detail = AWAITS_SOCKET_ROOM;
	} else if (socket->send_queue && channel->role == DESCRIPTOR_CLIENT) {
		channel->detail = AWAITS_REPLY;
	}
}

bool unix_listens_for(const struct socket_entry *listener,
		      const struct socket_entry *socket)
{
	return same_name(&listener->address, &socket->address);
}
