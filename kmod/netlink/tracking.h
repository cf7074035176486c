/* SPDX-License-Identifier: GPL-2.0 */
/* The sockets that track mappings, each with a log that ends with it. */
#ifndef _SS_TRACKING_H
#define _SS_TRACKING_H

#include "netlink/message.h"

int ss_tracking_init(void);
void ss_tracking_exit(void);

/* The TRACK command. */
int ss_tracking_start(const struct ss_owner *owner,
		      struct netlink_ext_ack *extack);

/* A part of the dump of CHANGES. */
int ss_tracking_dump(struct netlink_callback *cb,
		     const struct ss_destination *to);

#endif
