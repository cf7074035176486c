// SPDX-License-Identifier: GPL-2.0
/* Tells who began a connection, what it lacks, and which socket is its other end. */
#include "waits/finders/inet_sockets.h"

#include <netinet/in.h>
#include <string.h>

#include "waits/descriptor.h"
#include "waits/exec_lock.h"
#include "waits/finders/proc.h"
#include "waits/finders/socket_owners.h"

#define MAX_THREADS_READ 512

/* The address in @words, with one of IPv4 mapped into IPv6. */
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

bool inet_listens_for(const struct socket_entry *listener,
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
		if (inet_listens_for(listeners->pdata[i], socket))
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

/* Of several listeners on one port, only one with a queue can have the connection. */
static void add_listeners(struct search *search, struct channel *channel,
			  const struct socket_entry *unaccepted)
{
	const GPtrArray *listeners =
		network_listeners(unaccepted->network, IPPROTO_TCP);

	for (u32 i = 0; i < listeners->len; i++) {
		const struct socket_entry *listener = listeners->pdata[i];

		if (inet_listens_for(listener, unaccepted) &&
		    listener->receive_queue)
			add_socket_owners(search, channel, listener->inode);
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

/* The threads are read once a search. Its state then points at one of two marks. */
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
		add_socket_owners(search, channel, receiver.inode);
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

void describe_inet(struct channel *channel)
{
	g_free(channel->name);
	channel->name = inet_name(channel->socket);
	if (channel->socket->protocol == IPPROTO_TCP)
		describe_tcp(channel);
	else
		describe_udp(channel);
}
