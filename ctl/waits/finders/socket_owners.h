/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the processes that have the other end of a connection. */
#ifndef SAMPCTL_WAITS_FINDERS_SOCKET_OWNERS_H
#define SAMPCTL_WAITS_FINDERS_SOCKET_OWNERS_H

#include "waits/finders/channel.h"

/* Adds those that have the socket @inode open to the peers of @channel. */
void add_socket_owners(struct search *search, struct channel *channel, u32 inode);

#endif
