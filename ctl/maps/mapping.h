/* SPDX-License-Identifier: GPL-2.0 */
/* One executable mapping of a process, and the file behind it. */
#ifndef SAMPCTL_MAPS_MAPPING_H
#define SAMPCTL_MAPS_MAPPING_H

#include "files/binary_cache.h"
#include "files/pin.h"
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
	bool is_data; /* Not executable after all: see moved_code.h. */
};

/* A region, and its file once a stack has touched it. Forked processes share it. */
struct mapping {
	struct region region;
	enum mapping_kind kind;
	bool deleted; /* Its file had no name any more when it was seen. */
	u64 since_ns; /* 0 if it was found in /proc. */
	u64 seen_ns; /* A time at which it existed. */
	struct file_root *root; /* For when the process is gone. May be NULL. */
	struct pin *pin; /* The same. */
	/* A mapping of the file whose code this may be a copy of: see moved_code.h. */
	struct mapping *host;
	bool over_file; /* Anonymous, and where a file was. Only /proc can tell why. */

	/* Only the resolver's thread uses these: see maps/mapped_file.h. */
	struct binary *binary;
	struct job *opening;
};

enum mapping_kind region_kind(const struct region *region);

/* Opens nothing. */
struct mapping *mapping_create(const struct region *region,
			       struct file_root *root, u64 seen_ns);
struct mapping *mapping_get(struct mapping *mapping);
void mapping_put(struct mapping *mapping);

/* Keeps the file within reach for after the thread @tid has gone. Does not wait. */
void mapping_pin(struct mapping *mapping, struct binary_cache *cache, u32 tid);

/* What it takes to find the file through the thread @tid. Borrows from @mapping. */
struct file_origin mapping_origin(const struct mapping *mapping, u32 tid);

/* Of two mappings or NULLs, the file that starts nearest below @addr. */
struct mapping *mapping_nearer(struct mapping *best, struct mapping *mapping,
			       u64 addr);

#endif
