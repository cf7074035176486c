/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _SS_REGISTRY_H
#define _SS_REGISTRY_H

#include <linux/netlink.h>

#include "session.h"

/* The sessions that exist, each owned by a socket and ending with it. */

int ss_registry_init(void);
void ss_registry_exit(void);

/*
 * Claims a place for @socket, and returns the id of its session; or -EBUSY if
 * it has one, or -EUSERS if none is left. Then either give it up, or publish.
 */
int ss_registry_claim(struct sock *socket);
void ss_registry_give_up(struct sock *socket);

/* These need ss_sessions_lock, but a socket's own session outlasts that. */
void ss_registry_publish(struct ss_session *session);
struct ss_session *ss_registry_by_socket(const struct sock *socket);
/* The session with the lowest id that is not below @id. */
struct ss_session *ss_registry_from_id(u32 id);

#endif
