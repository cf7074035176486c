/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_COLLECT_PURSUIT_H
#define SAMPCTL_COLLECT_PURSUIT_H

#include "netlink/session.h"

/*
 * Decides which words the module is to watch and which outside threads it is to
 * follow. It works from raw events, so it keeps up while symbols are loading.
 */
struct pursuit;

struct pursuit *pursuit_create(void);
void pursuit_destroy(struct pursuit *pursuit);

void pursuit_see(struct pursuit *pursuit, const struct event *event);
void pursuit_follow(struct pursuit *pursuit, u32 tid);

/* Tells the module what has changed. A refusal only leaves a holder unknown. */
void pursuit_steer(struct pursuit *pursuit, struct transport *transport,
		   u64 time_ns);

#endif
