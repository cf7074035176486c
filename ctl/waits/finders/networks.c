// SPDX-License-Identifier: GPL-2.0
/* Enters a namespace just long enough to make a socket, and dumps its tables. */
#include "waits/finders/networks.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netlink/msg.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <linux/sock_diag.h>
#include <linux/unix_diag.h>

#include "waits/exec_lock.h"
#include "waits/finders/proc.h"

#define MAX_NETWORKS 1024
#define MAX_SOCKETS 250000
#define BUFFER_SIZE 32768
/* Those in TIME_WAIT may be many, and no process has them. */
#define DUMPED_STATES (~(1U << TCP_TIME_WAIT | 1U << TCP_SYN_RECV))

enum table {
	TABLE_UNIX,
	TABLE_TCP,
	TABLE_UDP,
	NR_TABLES
};

static const u8 table_protocols[NR_TABLES] = { 0, IPPROTO_TCP, IPPROTO_UDP };

struct network {
	u32 tid; /* A thread that was in it. */
	bool foreign;
	GHashTable *sockets; /* By inode. */
	GHashTable *pending; /* From a unix client's inode to its listener. */
	GPtrArray *listeners[NR_TABLES]; /* NULL until that table has been dumped. */
};

struct networks {
	GHashTable *by_link;
	GPtrArray *all;
	char *own_link;
	bool complete;
};

/* Where the replies to one request go: to @one if it is set, else to the tables. */
struct reply {
	struct network *network;
	enum table table;
	struct socket_entry *one;
	struct tcp_history history;
	bool any;
};

static void network_destroy(void *data)
{
	struct network *network = data;

	for (int table = 0; table < NR_TABLES; table++)
		g_clear_pointer(&network->listeners[table], g_ptr_array_unref);
	g_hash_table_destroy(network->pending);
	g_hash_table_destroy(network->sockets);
	g_free(network);
}

static void *networks_create(void)
{
	struct networks *networks = g_new0(struct networks, 1);

	networks->by_link =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	networks->all = g_ptr_array_new_with_free_func(network_destroy);
	networks->own_link = proc_read_link(gettid(), "ns/net");
	return networks;
}

static void networks_destroy(void *data)
{
	struct networks *networks = data;

	g_free(networks->own_link);
	g_ptr_array_unref(networks->all);
	g_hash_table_destroy(networks->by_link);
	g_free(networks);
}

static const struct reading_type networks_type = { networks_create,
						   networks_destroy };

struct network *network_of(struct search *search, u32 tid)
{
	struct networks *networks = search_reading(search, &networks_type);
	g_autofree char *link = proc_read_link(tid, "ns/net");
	struct network *network;

	if (!link)
		return NULL;
	network = g_hash_table_lookup(networks->by_link, link);
	if (network)
		return network;
	network = g_new0(struct network, 1);
	network->tid = tid;
	network->foreign = g_strcmp0(link, networks->own_link);
	network->sockets = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	network->pending = g_hash_table_new(NULL, NULL);
	g_hash_table_insert(networks->by_link, g_steal_pointer(&link), network);
	g_ptr_array_add(networks->all, network);
	return network;
}

const GPtrArray *networks_all(struct search *search)
{
	struct networks *networks = search_reading(search, &networks_type);

	if (!networks->complete) {
		g_autoptr(GArray) tgids = proc_list(".");

		for (u32 i = 0;
		     i < tgids->len && networks->all->len < MAX_NETWORKS; i++)
			network_of(search, g_array_index(tgids, u32, i));
		networks->complete = true;
	}
	return networks->all;
}

/* Runs @action with this thread in the namespace. False if it cannot be entered. */
static bool run_inside(const struct network *network, bool (*action)(void *),
		       void *data)
{
	g_autofree char *path = g_strdup_printf("/proc/%u/ns/net", network->tid);
	bool done = false;
	int home, away;

	if (!network->foreign)
		return action(data);
	home = open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);
	if (home < 0)
		return false;
	away = process_is_in_exec(network->tid) ?
		       -1 :
		       open(path, O_RDONLY | O_CLOEXEC);
	if (away >= 0) {
		if (!setns(away, CLONE_NEWNET)) {
			done = action(data);
			setns(home, CLONE_NEWNET);
		}
		close(away);
	}
	close(home);
	return done;
}

static void copy_attribute(void *to, size_t size, const struct nlattr *attr)
{
	if (attr)
		memcpy(to, nla_data(attr), MIN(size, (size_t)nla_len(attr)));
}

static void parse_inet(struct nlmsghdr *header, struct socket_entry *entry,
		       struct tcp_history *history)
{
	const struct nlattr *info =
		nlmsg_find_attr(header, sizeof(struct inet_diag_msg),
				INET_DIAG_INFO);
	const struct inet_diag_msg *msg = nlmsg_data(header);

	entry->inode = msg->idiag_inode;
	entry->family = msg->idiag_family;
	entry->state = msg->idiag_state;
	entry->timer = msg->idiag_timer;
	entry->retransmits = msg->idiag_retrans;
	entry->receive_queue = msg->idiag_rqueue;
	entry->send_queue = msg->idiag_wqueue;
	entry->id = msg->id;
	if (info)
		*history = tcp_history_parse(nla_data(info), nla_len(info));
}

static const struct nlattr *unix_attribute(struct nlmsghdr *header, int type)
{
	return nlmsg_find_attr(header, sizeof(struct unix_diag_msg), type);
}

static void parse_unix(struct nlmsghdr *header, struct socket_entry *entry)
{
	const struct nlattr *name = unix_attribute(header, UNIX_DIAG_NAME);
	const struct unix_diag_msg *msg = nlmsg_data(header);
	struct unix_diag_rqlen queues = {};

	copy_attribute(&queues, sizeof(queues),
		       unix_attribute(header, UNIX_DIAG_RQLEN));
	entry->inode = msg->udiag_ino;
	entry->family = AF_UNIX;
	entry->type = msg->udiag_type;
	entry->state = msg->udiag_state;
	entry->receive_queue = queues.udiag_rqueue;
	entry->send_queue = queues.udiag_wqueue;
	entry->address = (struct sockaddr_un){ .sun_family = name ? AF_UNIX : 0 };
	copy_attribute(entry->address.sun_path, sizeof(entry->address.sun_path),
		       name);
	entry->peer = 0;
	copy_attribute(&entry->peer, sizeof(entry->peer),
		       unix_attribute(header, UNIX_DIAG_PEER));
}

static void keep_entry(const struct reply *reply, struct nlmsghdr *header,
		       const struct socket_entry *entry)
{
	struct network *network = reply->network;
	void *inode = GUINT_TO_POINTER(entry->inode);
	const struct nlattr *clients;
	struct socket_entry *kept;

	/* A dump of a table that is changing may repeat itself. */
	if (!inode || g_hash_table_contains(network->sockets, inode) ||
	    g_hash_table_size(network->sockets) >= MAX_SOCKETS)
		return;
	kept = g_memdup2(entry, sizeof(*entry));
	g_hash_table_insert(network->sockets, inode, kept);
	if (entry->state != TCP_LISTEN)
		return;
	g_ptr_array_add(network->listeners[reply->table], kept);
	clients = entry->protocol ? NULL :
				    unix_attribute(header, UNIX_DIAG_ICONS);
	for (size_t i = 0; clients && i < nla_len(clients) / sizeof(u32); i++)
		g_hash_table_insert(network->pending,
				    GUINT_TO_POINTER(
					    ((u32 *)nla_data(clients))[i]),
				    kept);
}

static int take_reply(struct nl_msg *msg, void *data)
{
	struct nlmsghdr *header = nlmsg_hdr(msg);
	struct reply *reply = data;
	struct socket_entry entry = { .network = reply->network,
				      .protocol = table_protocols[reply->table] };

	if (!nlmsg_valid_hdr(header, entry.protocol ?
					     sizeof(struct inet_diag_msg) :
					     sizeof(struct unix_diag_msg)))
		return NL_SKIP;
	if (entry.protocol)
		parse_inet(header, &entry, &reply->history);
	else
		parse_unix(header, &entry);
	if (reply->one)
		*reply->one = entry;
	else
		keep_entry(reply, header, &entry);
	reply->any = true;
	return NL_OK;
}

static bool connect_diag(void *sock)
{
	return !nl_connect(sock, NETLINK_SOCK_DIAG);
}

static bool ask(struct reply *reply, void *request, size_t size)
{
	struct nl_sock *sock = nl_socket_alloc();

	if (!sock)
		return false;
	nl_socket_disable_auto_ack(sock);
	nl_socket_set_msg_buf_size(sock, BUFFER_SIZE);
	nl_socket_modify_cb(sock, NL_CB_VALID, NL_CB_CUSTOM, take_reply, reply);
	if (run_inside(reply->network, connect_diag, sock) &&
	    nl_send_simple(sock, SOCK_DIAG_BY_FAMILY,
			   reply->one ? 0 : NLM_F_DUMP, request, size) >= 0)
		nl_recvmsgs_default(sock);
	nl_socket_free(sock);
	return reply->any;
}

static void dump(struct network *network, enum table table)
{
	struct reply reply = { .network = network, .table = table };
	struct inet_diag_req_v2 inet = { .sdiag_family = AF_INET,
					 .sdiag_protocol = table_protocols[table],
					 .idiag_states = DUMPED_STATES };
	struct unix_diag_req local = { .sdiag_family = AF_UNIX,
				       .udiag_states = ~0U,
				       .udiag_show = UDIAG_SHOW_NAME |
						     UDIAG_SHOW_PEER |
						     UDIAG_SHOW_ICONS |
						     UDIAG_SHOW_RQLEN };

	if (network->listeners[table])
		return;
	network->listeners[table] = g_ptr_array_new();
	if (table == TABLE_UNIX) {
		ask(&reply, &local, sizeof(local));
		return;
	}
	ask(&reply, &inet, sizeof(inet));
	inet.sdiag_family = AF_INET6;
	ask(&reply, &inet, sizeof(inet));
}

static enum table table_of(u8 protocol)
{
	if (!protocol)
		return TABLE_UNIX;
	return protocol == IPPROTO_TCP ? TABLE_TCP : TABLE_UDP;
}

const struct socket_entry *network_socket(struct network *network, u32 inode)
{
	const struct socket_entry *entry = NULL;

	for (int table = 0; table < NR_TABLES && !entry; table++) {
		dump(network, table);
		entry = g_hash_table_lookup(network->sockets,
					    GUINT_TO_POINTER(inode));
	}
	return entry;
}

const GPtrArray *network_listeners(struct network *network, u8 protocol)
{
	dump(network, table_of(protocol));
	return network->listeners[table_of(protocol)];
}

const struct socket_entry *network_pending(struct network *network, u32 client)
{
	dump(network, TABLE_UNIX);
	return g_hash_table_lookup(network->pending, GUINT_TO_POINTER(client));
}

static struct inet_diag_req_v2 request_for(const struct socket_entry *socket)
{
	struct inet_diag_req_v2 request = { .sdiag_family = socket->family,
					    .sdiag_protocol = socket->protocol,
					    .idiag_states = ~0U,
					    .id = socket->id };
	struct inet_diag_sockid *id = &request.id;

	/* What an IPv6 socket sends to a mapped address is IPv4. */
	if (socket->family == AF_INET6 && IN6_IS_ADDR_V4MAPPED(id->idiag_dst)) {
		request.sdiag_family = AF_INET;
		id->idiag_src[0] = id->idiag_src[3];
		id->idiag_dst[0] = id->idiag_dst[3];
	}
	return request;
}

bool network_receiver(struct network *network, const struct socket_entry *socket,
		      struct socket_entry *found)
{
	struct reply reply = { network, table_of(socket->protocol), .one = found };
	struct inet_diag_req_v2 request = request_for(socket);
	const struct inet_diag_sockid ours = request.id;
	struct inet_diag_sockid *id = &request.id;

	/* TCP takes the addresses of the socket that is sought, UDP those of a packet. */
	if (socket->protocol == IPPROTO_TCP) {
		id->idiag_sport = ours.idiag_dport;
		id->idiag_dport = ours.idiag_sport;
		memcpy(id->idiag_src, ours.idiag_dst, sizeof(id->idiag_src));
		memcpy(id->idiag_dst, ours.idiag_src, sizeof(id->idiag_dst));
	}
	id->idiag_cookie[0] = id->idiag_cookie[1] = INET_DIAG_NOCOOKIE;
	return ask(&reply, &request, sizeof(request));
}

struct tcp_history network_tcp_history(const struct socket_entry *socket)
{
	struct socket_entry found;
	struct reply reply = { socket->network, TABLE_TCP, .one = &found };
	struct inet_diag_req_v2 request = request_for(socket);

	request.idiag_ext = 1 << (INET_DIAG_INFO - 1);
	ask(&reply, &request, sizeof(request));
	return reply.history;
}

static bool read_port_range(void *data)
{
	g_autofree char *text = proc_read("sys/net/ipv4/ip_local_port_range");
	unsigned long *range = data;
	char *end;

	if (!text)
		return false;
	range[0] = strtoul(text, &end, 10);
	range[1] = strtoul(end, NULL, 10);
	return true;
}

bool network_port_is_ephemeral(struct network *network, u16 port)
{
	unsigned long range[2];

	return run_inside(network, read_port_range, range) &&
	       port >= range[0] && port <= range[1];
}
