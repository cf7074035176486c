/* SPDX-License-Identifier: GPL-2.0 */
/* The sessions that exist, each owned by a socket and ending with it. */
#ifndef _SS_REGISTRY_H
#define _SS_REGISTRY_H

#include <linux/netlink.h>

#include "session/session.h"

int ss_registry_init(void);
void ss_registry_exit(void);

/*
 * Reserves a slot for @socket, and returns the id for its session; or -EBUSY if
 * the socket has a session, or -EUSERS if no slot is free. Then either release the
 * slot, or publish the session.
 */
int ss_registry_reserve(struct sock *socket);
void ss_registry_release(struct sock *socket);

/* These need ss_sessions_lock. A socket's own session stays valid after unlock. */
void ss_registry_publish(struct ss_session *session);
struct ss_session *ss_registry_by_socket(const struct sock *socket);
/* The session with the lowest id that is not below @id. */
struct ss_session *ss_registry_from_id(u32 id);

#endif
