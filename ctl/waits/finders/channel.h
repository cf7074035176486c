/* SPDX-License-Identifier: GPL-2.0 */
/* A descriptor that a thread waits for: what it is, and who is at its other end. */
#ifndef SAMPCTL_WAITS_FINDERS_CHANNEL_H
#define SAMPCTL_WAITS_FINDERS_CHANNEL_H

#include "waits/finders/open_files.h"

struct network;

#define PIPE_LINK "pipe:["
#define SOCKET_LINK "socket:["

/* What a FACT_DESCRIPTOR may say is awaited. */
#define AWAITS_DATA "data"
#define AWAITS_REPLY "a reply"
#define AWAITS_POSSIBLE_REPLY "a reply, if one is due"
#define AWAITS_SLOW_CLIENT "one client (others queue to be accepted)"
#define AWAITS_CLIENT "a connection"
#define AWAITS_CONNECTION "the connection"
#define AWAITS_WINDOW "the peer's window"
#define AWAITS_RETRANSMISSION "a retransmission"
#define AWAITS_ACKNOWLEDGEMENT "an acknowledgement"
#define AWAITS_PIPE_ROOM "room in the pipe"
#define AWAITS_SOCKET_ROOM "room in the socket"
#define AWAITS_TERMINAL_ROOM "room in the terminal"
#define AWAITS_OUTPUT_ROOM "room to write"
#define AWAITS_EXIT "the end of a process"

enum wants {
	WANTS_INPUT = 1 << 0,
	WANTS_OUTPUT = 1 << 1,
	/* It counts only if the descriptor is seen to be full. */
	WANTS_OUTPUT_MAYBE = 1 << 2,
	WANTS_CONNECTION = 1 << 3,
};

struct channel {
	struct open_file file;
	char *link;
	u32 wants;
	bool polled;
	bool alone; /* The wait is for nothing else. */

	/* A first look sets these, and a closer one may correct them. */
	char *name;
	enum descriptor_role role;
	const char *detail;
	bool stalled; /* It waits to send, or for the answer to what it sent. */
	GArray *peers; /* Suspects. */

	/* The closer look, which may read every descriptor on the machine. */
	void (*examine)(struct search *search, struct channel *channel);
	bool beside_listener; /* Its peer then matters only if it is stalled. */
	const struct socket_entry *socket;
};

/* The first look, at a channel that has its fields down to @alone. */
void describe_pipe(struct channel *channel);
void describe_terminal(struct channel *channel);
void describe_socket(struct channel *channel, struct network *network);

#endif
