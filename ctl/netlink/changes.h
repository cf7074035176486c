/* SPDX-License-Identifier: GPL-2.0 */
/* The module's log of forks, execs and mappings. The uapi header has the fields. */
#ifndef SAMPCTL_NETLINK_CHANGES_H
#define SAMPCTL_NETLINK_CHANGES_H

#include <linux/stacksampler.h>

#include "netlink/transport.h"

struct map_change {
	u32 kind;
	u64 time_ns;
	u32 tgid;
	u32 tid;
	u32 parent;
	u64 start;
	u64 end;
	u64 offset;
	u32 device;
	u64 inode;
	char *path; /* Or NULL. It lies in the reply. */
};

typedef void (*change_fn)(const struct map_change *change, void *data);

/* Starts a log, which lasts as long as @transport. */
bool changes_track(struct transport *transport, GError **err);

/* Takes what the log holds, oldest first. */
bool changes_read(struct transport *transport, change_fn fn, void *data,
		  GError **err);

#endif
