/* SPDX-License-Identifier: GPL-2.0 */
/* A generic netlink socket to the module. It knows no command. */
#ifndef SAMPCTL_NETLINK_TRANSPORT_H
#define SAMPCTL_NETLINK_TRANSPORT_H

#include <netlink/msg.h>

#include "util/error.h"
#include "util/types.h"

struct transport;

typedef bool (*reply_fn)(const struct nlmsghdr *reply, void *data, GError **err);

struct transport *transport_create(GError **err);
void transport_destroy(struct transport *transport);
DEFINE_DESTROY(transport)

/* @flags is 0 or NLM_F_DUMP. There is room for any request within limits. */
struct nl_msg *transport_request(struct transport *transport, u8 cmd, int flags);

/* Sends and frees @request, and passes each reply to @fn, if there is one. */
bool transport_call(struct transport *transport, struct nl_msg *request,
		    reply_fn fn, void *data, GError **err);

/*
 * The replies to the latest call, one after another. The bytes move as more come.
 * A reply_fn may overwrite its reply and those before it.
 */
GByteArray *transport_replies(const struct transport *transport);

/* Gives them to the caller, and takes @spare to receive the next into. */
GByteArray *transport_swap_replies(struct transport *transport,
				   GByteArray *spare);

/* Readable when a notification has come. The next call discards it. */
int transport_fd(const struct transport *transport);

#endif
