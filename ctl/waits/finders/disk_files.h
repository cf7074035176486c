/* SPDX-License-Identifier: GPL-2.0 */
/* Says on which mount and disk a descriptor or a path of another process lies. */
#ifndef SAMPCTL_WAITS_FINDERS_DISK_FILES_H
#define SAMPCTL_WAITS_FINDERS_DISK_FILES_H

#include "waits/finders/disks.h"
#include "waits/syscall.h"

struct disk_file {
	int fd;
	u32 flags; /* As open() was given them. */
	u64 inode;
	u64 position;
	const struct mount *mount; /* NULL for the node of a block device. */
	dev_t disk; /* 0 if its storage is no block device of ours, as with NFS. */
};

/* The mounts of the processes that have been asked about. References are counted. */
struct mount_cache;

struct mount_cache *mount_cache_create(void);
struct mount_cache *mount_cache_get(struct mount_cache *cache);
void mount_cache_put(struct mount_cache *cache);

/* An array of struct mount *: those that the thread sees. */
const GPtrArray *mount_cache_table(struct mount_cache *cache, u32 tid);

/* Returns false for what has no storage: a pipe, a socket, a file of tmpfs... */
bool disk_file_read(struct mount_cache *cache, u32 tid, int fd,
		    struct disk_file *file);

/* The same for a descriptor that may not stay open long enough for two questions. */
bool disk_file_glimpse(struct mount_cache *cache, u32 tid, int fd,
		       struct disk_file *file);

bool disk_file_allows(const struct disk_file *file, enum direction direction);

/*
 * The mount that @path leads to for the thread, or NULL. A relative path starts
 * at @dirfd, which may be AT_FDCWD. Only what the kernel has cached is followed.
 */
const struct mount *mount_of_path(struct mount_cache *cache, u32 tid, int dirfd,
				  const char *path);

/* The descriptor that a system call reads, and the one that it writes, or -1. */
void call_descriptors(const struct syscall *syscall, const u64 *args,
		      int fds[NR_DIRECTIONS]);

#endif
