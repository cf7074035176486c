/* SPDX-License-Identifier: GPL-2.0 */
/* Block devices: their names, what lies under them, and their counters. */
#ifndef SAMPCTL_WAITS_FINDERS_DISKS_H
#define SAMPCTL_WAITS_FINDERS_DISKS_H

#include "waits/finders/mount_table.h"

enum direction {
	READING,
	WRITING,
	NR_DIRECTIONS,
};

/* A line of /proc/diskstats. */
struct disk_counters {
	dev_t device;
	u64 bytes[NR_DIRECTIONS]; /* These two count what has completed. */
	u64 requests[NR_DIRECTIONS];
	u64 in_flight;
};

/* Returns an array of struct disk_counters. */
GArray *disk_counters_parse(const char *diskstats);

/* All zeros if it is not among them. */
struct disk_counters disk_counters_of(const GArray *counters, dev_t device);

/* "sda1" or "dm-0", to be freed, or NULL. */
char *disk_name(dev_t device);

/* Device mapper holds back all its I/O. */
bool disk_is_suspended(dev_t device);

/* These return 0 if there is no such block device. */

/* By the usual name of its node: "/dev/sda1", "/dev/mapper/root" or "sda1". */
dev_t disk_by_name(const char *path);

/* An overlay keeps a file that is @written in its upper layer. */
dev_t disk_of_mount(const struct mount *mount, bool written);

/*
 * An array of dev_t: @device, and all that its I/O passes through, such as the
 * disk of a partition, the members of an array, or the disk under a loop's file.
 */
GArray *disk_stack(dev_t device);

bool disk_stack_has(const GArray *stack, dev_t device);

/* Whether the I/O of @device passes through any device of @stack. */
bool disk_stack_meets(const GArray *stack, dev_t device);

/* An array of dev_t: the devices that hold swap space. */
GArray *disks_of_swap(void);

#endif
