/* SPDX-License-Identifier: GPL-2.0 */
/* One look at the machine's I/O: the counters of its disks, and of the processes asked for. */
#ifndef SAMPCTL_WAITS_FINDERS_IO_LOOK_H
#define SAMPCTL_WAITS_FINDERS_IO_LOOK_H

#include "waits/finders/disk_files.h"
#include "waits/finders/search.h"

/* What the kernel stack of a blocked thread shows. */
enum io_sign {
	IO_STORAGE = 1 << 0, /* It waits for a disk, in whatever way. */
	IO_SHUT_OUT = 1 << 1, /* It waits for room in the disk's queue. */
	IO_WRITEBACK = 1 << 2, /* Dirty pages hold it up, or it writes them out. */
	IO_CHANGE = 1 << 3, /* It has a change for a journal. */
	IO_FREEZING = 1 << 4, /* It waits for a queue that it froze to drain. */
};

/* A thread in uninterruptible sleep, or one that was preempted amid a change. */
struct blocked_call {
	u32 tid;
	int fds[NR_DIRECTIONS];
	u32 signs;
	bool preempted;
	u64 nr_sleeps; /* So far. While it is the same, so is the wait. */
};

struct io_process {
	/* Since its start. A buffered write counts when it dirties a page. */
	u64 bytes[NR_DIRECTIONS];
	u64 chars[NR_DIRECTIONS]; /* What went through read() and write(). */

	/* NULL until io_look_closely(). */
	GArray *files; /* Of struct disk_file. */
	GArray *calls; /* Of struct blocked_call. */
	bool has_more_files;
	bool is_running;
	u32 nr_entries; /* Its threads and descriptors, which is what a look costs. */
};

struct io_look {
	u64 time_ns;
	GArray *disks; /* Of struct disk_counters. */
	GHashTable *processes; /* By tgid. */
	struct mount_cache *mounts; /* Set by its first user, and then shared. */
};

extern const struct reading_type io_look_reading;

/* These read a process once a look. They return NULL if it is gone, or in exec. */
struct io_process *io_look_at(struct io_look *look, u32 tgid);
struct io_process *io_look_closely(struct io_look *look, u32 tgid);

/* What either has read, or NULL. */
const struct io_process *io_look_find(const struct io_look *look, u32 tgid);

/* The system call in the text of a /proc/PID/syscall, which may be NULL. */
struct event call_parse(const char *text);

/* Of the text of a /proc/PID/stack. */
u32 stack_signs(const char *stack);

/* An array of u32: the processes with a blocked thread. This reads every thread. */
extern const struct reading_type blocked_processes_reading;

#endif
