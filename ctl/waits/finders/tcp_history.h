/* SPDX-License-Identifier: GPL-2.0 */
/* What the counters of a TCP connection tell of who began it and who spoke last. */
#ifndef SAMPCTL_WAITS_FINDERS_TCP_HISTORY_H
#define SAMPCTL_WAITS_FINDERS_TCP_HISTORY_H

#include "util/types.h"

/* Each is false unless there is evidence. */
struct tcp_history {
	bool accepted;
	bool sent_last;
	bool just_sent_unprompted; /* As a heartbeat is, though a request may be too. */
};

/* Takes the kernel's struct tcp_info, whose size depends on its release. */
struct tcp_history tcp_history_parse(const void *info, size_t size);

#endif
