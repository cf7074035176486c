/* SPDX-License-Identifier: GPL-2.0 */
/* Reads /proc/PID/maps in the background, as it needs the target's mmap_lock. */
#ifndef SAMPCTL_MAPS_PROC_MAPS_H
#define SAMPCTL_MAPS_PROC_MAPS_H

#include "maps/mapping.h"
#include "util/ranges.h"

/* One reading of the file. */
struct proc_maps {
	struct job job;
	u32 tgid;
	struct binary_cache *cache;
	struct file_root *fallback_root; /* May be NULL. */
	bool pin_private; /* Pin every file if the process has another root. */
	/* When the address space to be read ended. Under the tracker's lock. */
	u64 expires_ns;

	/* What the job found. */
	struct file_root *root; /* May be NULL. */
	int error; /* Why a process that exists could not be read, or 0. */
	GArray *mappings; /* Ranges, each with its struct mapping as item. */
	u64 opened_ns; /* The file shows the address space of this time. */
	u64 finished_ns;
};

/* job_start() or job_wait() starts the job. Drop the result with job_put(). */
struct proc_maps *proc_maps_create(struct binary_cache *cache, u32 tgid,
				   struct file_root *fallback_root);

#endif
