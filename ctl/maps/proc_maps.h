/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SAMPCTL_MAPS_PROC_MAPS_H
#define SAMPCTL_MAPS_PROC_MAPS_H

#include "maps/mapping.h"
#include "util/ranges.h"

/* One reading of /proc/PID/maps, which needs the target's mmap_lock. */
struct proc_maps {
	struct job job;
	u32 tgid;
	struct binary_cache *cache;
	struct file_root *root; /* May be NULL. */
	/* When the address space that was meant came to an end. The tracker's. */
	u64 expires_ns;

	/* What the job found. */
	GArray *mappings; /* Ranges, whose items they are. */
	u64 opened_ns; /* Opening the file picks the address space. */
	u64 finished_ns;
};

/* Starts the job. Drop the result with job_put(). */
struct proc_maps *proc_maps_create(struct binary_cache *cache, u32 tgid,
				   struct file_root *root);

#endif
