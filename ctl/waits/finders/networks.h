/* SPDX-License-Identifier: GPL-2.0 */
/* Asks sock_diag about the sockets of any network namespace. */
#ifndef SAMPCTL_WAITS_FINDERS_NETWORKS_H
#define SAMPCTL_WAITS_FINDERS_NETWORKS_H

#include <linux/inet_diag.h>
#include <netinet/tcp.h>
#include <sys/un.h>

#include "waits/finders/search.h"
#include "waits/finders/tcp_history.h"

enum socket_timer {
	TIMER_RETRANSMIT = 1,
	TIMER_WINDOW_PROBE = 4,
};

/* A network namespace. What is read of it lasts as long as the search. */
struct network;

struct socket_entry {
	struct network *network;
	u32 inode; /* 0 for a connection that nobody has accepted. */
	u8 family;
	u8 protocol; /* IPPROTO_TCP, IPPROTO_UDP, or 0 for a unix socket. */
	u8 type; /* Of a unix socket, such as SOCK_STREAM. */
	u8 state; /* Such as TCP_LISTEN, whatever the protocol. */
	u8 timer;
	u8 retransmits;
	/* Bytes; for a listener, the connections that wait and its backlog. */
	u32 receive_queue;
	u32 send_queue;
	union {
		struct inet_diag_sockid id;
		struct {
			struct sockaddr_un address; /* Its family is 0 if it has none. */
			u32 peer; /* An inode. */
		};
	};
};

/* That of the thread, or NULL if it is gone. */
struct network *network_of(struct search *search, u32 tid);

/* Every namespace that has a process. */
const GPtrArray *networks_all(struct search *search);

/* The TCP, UDP or unix socket with this inode, or NULL. */
const struct socket_entry *network_socket(struct network *network, u32 inode);

/* The listeners of a protocol, as in struct socket_entry. */
const GPtrArray *network_listeners(struct network *network, u8 protocol);

/* The unix listener that has yet to accept the socket @client, or NULL. */
const struct socket_entry *network_pending(struct network *network, u32 client);

/* Sets @found to the socket of @network that would get what @socket sends. */
bool network_receiver(struct network *network, const struct socket_entry *socket,
		      struct socket_entry *found);

/* Unlike the rest, this takes the socket's lock for a moment. */
struct tcp_history network_tcp_history(const struct socket_entry *socket);

/* Whether the kernel gives this port to sockets that ask for none. */
bool network_port_is_ephemeral(struct network *network, u16 port);

#endif
