/* SPDX-License-Identifier: GPL-2.0 */
/* The DRAIN command, which hands the events in the buffer to the reader. */
#ifndef _SS_DRAIN_H
#define _SS_DRAIN_H

#include "netlink/message.h"

void ss_drain_begin(struct ss_session *session);

/* Returns false if the buffer is full: call again with another. */
bool ss_drain_continue(struct ss_session *session,
		       const struct ss_destination *to);

#endif
