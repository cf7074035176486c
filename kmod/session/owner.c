// SPDX-License-Identifier: GPL-2.0
/* Asks a socket to read, and recognises its closing. */
#include <linux/stacksampler.h>
#include <net/sock.h>

#include "session/owner.h"

void ss_owner_send_ready(const struct ss_owner *owner)
{
	struct sk_buff *skb;

	if (sock_flag(owner->socket, SOCK_DEAD))
		return;
	skb = genlmsg_new(0, GFP_KERNEL);
	if (!skb)
		return;
	genlmsg_end(skb, genlmsg_put(skb, owner->portid, 0, owner->family, 0,
				     STACKSAMPLER_CMD_READY));
	genlmsg_unicast(sock_net(owner->socket), skb, owner->portid);
}

/* By now the port id may belong to a new socket, which is not dead. */
bool ss_owner_has_closed(const struct ss_owner *owner,
			 const struct netlink_notify *notify)
{
	return owner->portid == notify->portid &&
	       net_eq(sock_net(owner->socket), notify->net) &&
	       sock_flag(owner->socket, SOCK_DEAD);
}
