// SPDX-License-Identifier: GPL-2.0
/* Sends requests through libnl, and receives their replies and errors. */
#include "netlink/transport.h"

#include <errno.h>
#include <linux/stacksampler.h>
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <string.h>

#include "util/turns.h"

/* The kernel puts at most this much into one datagram of a dump. */
#define DATAGRAM_SIZE 32768

struct transport {
	struct nl_sock *socket;
	int family;
	GByteArray *replies;
};

static bool find_family(struct transport *transport, GError **err)
{
	transport->family =
		genl_ctrl_resolve(transport->socket, STACKSAMPLER_FAMILY_NAME);
	if (transport->family == -NLE_OBJ_NOTFOUND)
		return fail(err,
			    "the stacksampler module is not loaded: modprobe stacksampler, or insmod stacksampler.ko; 'sampctl doctor' says why that fails");
	if (transport->family < 0)
		return fail(err, "cannot look the module up: %s",
			    nl_geterror(transport->family));
	return true;
}

static void enable(struct transport *transport, int option)
{
	const int on = 1;

	setsockopt(transport_fd(transport), SOL_NETLINK, option, &on, sizeof(on));
}

struct transport *transport_create(GError **err)
{
	struct transport *transport __destroy(transport) =
		g_new0(struct transport, 1);
	int ret = -NLE_NOMEM;

	transport->replies = g_byte_array_new();
	transport->socket = nl_socket_alloc();
	if (transport->socket)
		ret = genl_connect(transport->socket);
	if (ret) {
		fail(err, "cannot open a netlink socket: %s", nl_geterror(ret));
		return NULL;
	}
	if (!find_family(transport, err))
		return NULL;
	enable(transport, NETLINK_EXT_ACK);
	enable(transport, NETLINK_CAP_ACK);
	/* Only a notification can overflow the socket, and those may be lost. */
	enable(transport, NETLINK_NO_ENOBUFS);
	return g_steal_pointer(&transport);
}

void transport_destroy(struct transport *transport)
{
	nl_socket_free(transport->socket);
	g_byte_array_unref(transport->replies);
	g_free(transport);
}

int transport_fd(const struct transport *transport)
{
	return nl_socket_get_fd(transport->socket);
}

struct nl_msg *transport_request(struct transport *transport, u8 cmd, int flags)
{
	struct nl_msg *request = nlmsg_alloc();

	if (!request ||
	    !genlmsg_put(request, NL_AUTO_PORT, NL_AUTO_SEQ, transport->family,
			 0, flags, cmd, STACKSAMPLER_FAMILY_VERSION))
		g_error("out of memory");
	return request;
}

/* An ACK and the end of a dump both hold an error code, and maybe its reason. */
static bool check_error_code(const struct nlmsghdr *msg, GError **err)
{
	int size = msg->nlmsg_type == NLMSG_ERROR ? sizeof(struct nlmsgerr) :
						    sizeof(int);
	const struct nlattr *reason = NULL;
	const char *text;
	int code;

	if (nlmsg_datalen(msg) < size)
		return fail(err, "the module's reply is cut short");
	code = -*(const int *)nlmsg_data(msg);
	if (!code)
		return true;

	if (msg->nlmsg_flags & NLM_F_ACK_TLVS)
		reason = nlmsg_find_attr((struct nlmsghdr *)msg, size,
					 NLMSGERR_ATTR_MSG);
	text = reason ? nla_get_string(reason) : strerror(code);
	return fail(err, "%s%s", text,
		    code == EPERM ? ": run sampctl as root, or with sudo" : "");
}

/* Adds a datagram to the replies, and returns its size. */
static int receive(struct transport *transport, struct nlmsghdr **first)
{
	GByteArray *replies = transport->replies;
	u32 start = NLMSG_ALIGN(replies->len);
	int size;

	g_byte_array_set_size(replies, start + DATAGRAM_SIZE);
	*first = (struct nlmsghdr *)(replies->data + start);
	size = TEMP_FAILURE_RETRY(
		recv(transport_fd(transport), *first, DATAGRAM_SIZE, 0));
	if (size >= 0)
		g_byte_array_set_size(replies, start + size);
	return size;
}

/*
 * libnl's receive loop would copy each message, and drop the extended ACK that
 * check_error_code() reads.
 */
static bool receive_replies(struct transport *transport, u32 seq, reply_fn fn,
			    void *data, GError **err)
{
	g_byte_array_set_size(transport->replies, 0);
	for (;;) {
		struct nlmsghdr *next;
		int size = receive(transport, &next);

		if (size < 0)
			return fail(err, "cannot read from the module: %m");
		while (nlmsg_ok(next, size)) {
			struct nlmsghdr *msg = next;

			/* Now, as @fn may overwrite the header. */
			next = nlmsg_next(msg, &size);
			if (msg->nlmsg_seq != seq)
				continue;
			if (msg->nlmsg_type == NLMSG_ERROR ||
			    msg->nlmsg_type == NLMSG_DONE)
				return check_error_code(msg, err);
			if (fn && !fn(msg, data, err))
				return false;
		}
		turns_rest();
	}
}

bool transport_call(struct transport *transport, struct nl_msg *request,
		    reply_fn fn, void *data, GError **err)
{
	int ret = nl_send_auto(transport->socket, request);
	u32 seq = nlmsg_hdr(request)->nlmsg_seq;

	nlmsg_free(request);
	if (ret < 0)
		return fail(err, "cannot write to the module: %s",
			    nl_geterror(ret));
	return receive_replies(transport, seq, fn, data, err);
}

GByteArray *transport_replies(const struct transport *transport)
{
	return transport->replies;
}

GByteArray *transport_swap_replies(struct transport *transport, GByteArray *spare)
{
	GByteArray *replies = transport->replies;

	transport->replies = spare;
	return replies;
}
