// SPDX-License-Identifier: GPL-2.0
/* Tells who began a connection, what it lacks, and who has its other end. */
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>

#include "waits/descriptor.h"
#include "waits/exec_lock.h"
#include "waits/finders/channel.h"
#include "waits/finders/networks.h"
#include "waits/finders/proc.h"
#include "waits/finders/suspects.h"

/* A unix socket stops polling as writable at a quarter of its default buffer. */
#define UNIX_FULL_BYTES (52 << 10)
#define MAX_THREADS_READ 512

static void add_owners(struct search *search, struct channel *channel, u32 inode)
{
	g_autofree char *link = g_strdup_printf("socket:[%u]", inode);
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

/* Unix sockets */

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
				add_owners(search, channel, listener->inode);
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
		add_owners(search, channel, channel->socket->peer);
		return;
	}
	listener = find_pending(search, channel->socket);
	if (listener) {
		channel->role = DESCRIPTOR_CLIENT;
		name_unix(channel, &listener->address);
		add_owners(search, channel, listener->inode);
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

static void describe_unix(struct channel *channel)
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

/* TCP and UDP */

/* Either family's, as IPv6 has it. */
static struct in6_addr address_of(const struct socket_entry *socket,
				  const u32 *words)
{
	struct in6_addr address = { .s6_addr32 = { 0, 0, htonl(0xffff),
						   words[0] } };

	if (socket->family == AF_INET6)
		memcpy(&address, words, sizeof(address));
	return address;
}

static bool is_wildcard(const struct socket_entry *socket)
{
	struct in6_addr local = address_of(socket, socket->id.idiag_src);

	return IN6_IS_ADDR_UNSPECIFIED(&local) ||
	       (IN6_IS_ADDR_V4MAPPED(&local) && !local.s6_addr32[3]);
}

/* A connection to one of the namespace's own addresses comes from that address. */
static bool stays_inside(const struct socket_entry *socket)
{
	struct in6_addr local = address_of(socket, socket->id.idiag_src);
	struct in6_addr remote = address_of(socket, socket->id.idiag_dst);

	return IN6_ARE_ADDR_EQUAL(&local, &remote) ||
	       IN6_IS_ADDR_LOOPBACK(&remote) ||
	       (IN6_IS_ADDR_V4MAPPED(&remote) &&
		remote.s6_addr[12] == IN_LOOPBACKNET);
}

static bool listens_for(const struct socket_entry *listener,
			const struct socket_entry *socket)
{
	struct in6_addr bound = address_of(listener, listener->id.idiag_src);
	struct in6_addr local = address_of(socket, socket->id.idiag_src);

	return listener->id.idiag_sport == socket->id.idiag_sport &&
	       listener->family == socket->family &&
	       (is_wildcard(listener) || IN6_ARE_ADDR_EQUAL(&bound, &local));
}

static bool has_tcp_listener(const struct socket_entry *socket)
{
	const GPtrArray *listeners =
		network_listeners(socket->network, IPPROTO_TCP);

	for (u32 i = 0; i < listeners->len; i++) {
		if (listens_for(listeners->pdata[i], socket))
			return true;
	}
	return false;
}

/*
 * Another namespace's wildcard would take packets for any machine's address, so
 * only the very address counts there, and only if just one namespace has it.
 */
static bool find_receiver(struct search *search,
			  const struct socket_entry *socket,
			  struct socket_entry *receiver)
{
	const GPtrArray *networks;
	u32 count = 0;

	if (stays_inside(socket))
		return network_receiver(socket->network, socket, receiver);
	networks = networks_all(search);
	for (u32 i = 0; i < networks->len; i++) {
		struct socket_entry found;

		if (network_receiver(networks->pdata[i], socket, &found) &&
		    !is_wildcard(&found)) {
			*receiver = found;
			count++;
		}
	}
	return count == 1;
}

/* Several may listen on one port. Those that have accepted all are not it. */
static void add_listeners(struct search *search, struct channel *channel,
			  const struct socket_entry *unaccepted)
{
	const GPtrArray *listeners =
		network_listeners(unaccepted->network, IPPROTO_TCP);

	for (u32 i = 0; i < listeners->len; i++) {
		const struct socket_entry *listener = listeners->pdata[i];

		if (listens_for(listener, unaccepted) && listener->receive_queue)
			add_owners(search, channel, listener->inode);
	}
}

/* A thread that faults on its buffer keeps the socket's lock until it has the page. */
static bool may_keep_a_socket_locked(u32 tgid)
{
	g_autoptr(GArray) tids = proc_list("%u/task", tgid);

	for (u32 i = 0; i < MIN(tids->len, MAX_THREADS_READ); i++) {
		u32 tid = g_array_index(tids, u32, i);
		g_autofree char *stack = proc_read("%u/stack", tid);

		if (stack && strstr(stack, "tcp_") && strstr(stack, "fault"))
			return true;
	}
	return false;
}

/* The threads are read once a search, whose state then says what was found. */
static struct tcp_history history_of(struct search *search,
				     const struct channel *channel)
{
	static char locked, unlocked;
	u32 tgid = channel->file.tgid;

	if (!search->state)
		search->state = process_is_in_exec(tgid) ||
						may_keep_a_socket_locked(tgid) ?
					&locked :
					&unlocked;
	return search->state == &locked ? (struct tcp_history){} :
					  network_tcp_history(channel->socket);
}

static void examine_tcp_client(struct search *search, struct channel *channel)
{
	struct tcp_history history = history_of(search, channel);

	if (history.accepted && channel->socket->state == TCP_ESTABLISHED) {
		/* Its listener has been closed since. */
		channel->role = DESCRIPTOR_ACCEPTED;
	} else if (!channel->stalled && history.sent_last) {
		channel->detail = channel->beside_listener &&
						  history.just_sent_unprompted ?
					  AWAITS_POSSIBLE_REPLY :
					  AWAITS_REPLY;
		channel->stalled = true;
	}
}

static void examine_inet(struct search *search, struct channel *channel)
{
	bool tcp = channel->socket->protocol == IPPROTO_TCP;
	struct socket_entry receiver;

	if (tcp && channel->role == DESCRIPTOR_CLIENT)
		examine_tcp_client(search, channel);
	if ((channel->beside_listener && !channel->stalled) ||
	    !find_receiver(search, channel->socket, &receiver))
		return;
	if (tcp && channel->role == DESCRIPTOR_CLIENT && receiver.receive_queue &&
	    (!channel->stalled ||
	     !strcmp(channel->detail, AWAITS_POSSIBLE_REPLY))) {
		channel->detail = AWAITS_REPLY;
		channel->stalled = true;
	}
	if (receiver.inode)
		add_owners(search, channel, receiver.inode);
	else if (channel->role == DESCRIPTOR_CLIENT)
		add_listeners(search, channel, &receiver);
}

static void store_address(struct sockaddr_storage *to, u8 family,
			  const u32 *words, u16 port)
{
	struct sockaddr_in6 six = { .sin6_family = AF_INET6, .sin6_port = port };
	struct sockaddr_in four = { .sin_family = AF_INET,
				    .sin_port = port,
				    .sin_addr.s_addr = words[0] };

	memcpy(&six.sin6_addr, words, sizeof(six.sin6_addr));
	if (family == AF_INET6)
		memcpy(to, &six, sizeof(six));
	else
		memcpy(to, &four, sizeof(four));
}

static char *inet_name(const struct socket_entry *socket)
{
	struct event_file file = { .inode = socket->inode };
	const struct inet_diag_sockid *id = &socket->id;

	g_strlcpy(file.name, socket->protocol == IPPROTO_TCP ? "TCP" : "UDP",
		  sizeof(file.name));
	store_address(&file.local, socket->family, id->idiag_src,
		      id->idiag_sport);
	store_address(&file.remote, socket->family, id->idiag_dst,
		      id->idiag_dport);
	return descriptor_socket_name(&file);
}

static const char *tcp_detail(const struct channel *channel)
{
	const struct socket_entry *socket = channel->socket;
	bool sending = channel->wants & (WANTS_OUTPUT | WANTS_OUTPUT_MAYBE);

	if (socket->state == TCP_SYN_SENT || channel->wants & WANTS_CONNECTION)
		return AWAITS_CONNECTION;
	/* A server that awaits a request is not held up by its last answer. */
	if (!sending && channel->role == DESCRIPTOR_ACCEPTED)
		return AWAITS_DATA;
	if (socket->timer == TIMER_WINDOW_PROBE)
		return AWAITS_WINDOW;
	if (socket->timer == TIMER_RETRANSMIT && socket->retransmits)
		return AWAITS_RETRANSMISSION;
	return channel->wants & WANTS_OUTPUT ? AWAITS_ACKNOWLEDGEMENT :
					       AWAITS_DATA;
}

static void describe_tcp(struct channel *channel)
{
	if (channel->socket->state == TCP_LISTEN) {
		channel->role = DESCRIPTOR_LISTENER;
		channel->detail = AWAITS_CLIENT;
		return;
	}
	channel->role = has_tcp_listener(channel->socket) ? DESCRIPTOR_ACCEPTED :
							    DESCRIPTOR_CLIENT;
	channel->detail = tcp_detail(channel);
	channel->examine = examine_inet;
}

static void describe_udp(struct channel *channel)
{
	const struct socket_entry *socket = channel->socket;

	if (socket->id.idiag_dport) {
		channel->role = DESCRIPTOR_CLIENT;
		channel->examine = examine_inet;
		/* An event loop also keeps sockets that it only ever sends on. */
		if (channel->alone)
			channel->detail = AWAITS_REPLY;
	} else if (!is_wildcard(socket) ||
		   !network_port_is_ephemeral(socket->network,
					      ntohs(socket->id.idiag_sport))) {
		/* Otherwise it may be a client that sendto() has bound. */
		channel->role = DESCRIPTOR_LISTENER;
	}
	if (channel->wants & WANTS_OUTPUT)
		channel->detail = AWAITS_SOCKET_ROOM;
}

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
	g_autofree char *status = proc_read("%u/status", channel->file.tid);

	if (proc_number(status, "Threads", 10) != 1)
		return false;
	for (u32 i = 0; i < listeners->len; i++) {
		const struct socket_entry *listener = listeners->pdata[i];

		if (listener->receive_queue &&
		    (socket->protocol ?
			     listens_for(listener, socket) :
			     same_name(&listener->address, &socket->address)) &&
		    has_open(&channel->file, listener->inode))
			return true;
	}
	return false;
}

static void describe_known(struct channel *channel)
{
	u8 protocol = channel->socket->protocol;

	g_clear_pointer(&channel->name, g_free);
	if (protocol)
		channel->name = inet_name(channel->socket);
	if (protocol == IPPROTO_TCP)
		describe_tcp(channel);
	else if (protocol == IPPROTO_UDP)
		describe_udp(channel);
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
static void examine_stranger(struct search *search, struct channel *channel)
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
	channel->examine = examine_stranger;
}
