/* SPDX-License-Identifier: GPL-2.0 */
/* What a unix socket awaits, and from whom. */
#ifndef SAMPCTL_WAITS_FINDERS_UNIX_SOCKETS_H
#define SAMPCTL_WAITS_FINDERS_UNIX_SOCKETS_H

#include "waits/finders/channel.h"
#include "waits/finders/networks.h"

/* As describe_socket(), for a channel whose socket has been found. */
void describe_unix(struct channel *channel);
/* Whether @socket may have been accepted from @listener. */
bool unix_listens_for(const struct socket_entry *listener,
		      const struct socket_entry *socket);

#endif
