/* SPDX-License-Identifier: GPL-2.0 */
/* One executable mapping of a process, and the file behind it. */
#ifndef SAMPCTL_MAPS_MAPPING_H
#define SAMPCTL_MAPS_MAPPING_H

#include "files/binary_cache.h"
#include "util/job.h"

enum mapping_kind {
	MAPPING_FILE,
	MAPPING_VDSO,
	MAPPING_ANONYMOUS,
};

/* An executable range of a process, as the kernel describes it. */
struct region {
	u64 start;
	u64 end;
	u64 offset;
	struct file_id file;
};

/* A region, and the job that opens its file. Forked processes share it. */
struct mapping {
	struct job job;
	struct region region;
	enum mapping_kind kind;
	u64 since_ns; /* 0 if it was found in /proc. */
	u32 tid;
	struct binary_cache *cache;
	struct file_root *root; /* For when the thread is gone. May be NULL. */

	/* What the job found. */
	struct binary *binary;
	bool not_elf;
};

enum mapping_kind region_kind(const struct region *region);

/* Starts the job. Drop the result with job_put(). */
struct mapping *mapping_create(struct binary_cache *cache,
			       const struct region *region, u32 tid,
			       struct file_root *root, u64 since_ns);

static inline bool mapping_contains(const struct mapping *mapping, u64 addr)
{
	return addr >= mapping->region.start && addr < mapping->region.end;
}

#endif
