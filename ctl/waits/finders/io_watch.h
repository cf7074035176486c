/* SPDX-License-Identifier: GPL-2.0 */
/* A series of looks at the disks, and at the processes that may be using them. */
#ifndef SAMPCTL_WAITS_FINDERS_IO_WATCH_H
#define SAMPCTL_WAITS_FINDERS_IO_WATCH_H

#include "waits/finders/io_look.h"

struct io_user {
	u32 tgid;
	char *comm; /* These two are read at its first close look. */
	u64 age_ns;
	u64 cpu_ns; /* Since the first look. */
	bool is_new; /* Born since then. */
	bool was_blocked; /* In the search of all threads. */
};

struct io_watch {
	GPtrArray *looks; /* Of struct io_look *, which the search keeps alive. */
	GPtrArray *users; /* Of struct io_user *. The first is the waiter's process. */
	GHashTable *users_by_tgid;
	struct mount_cache *mounts;
	GPtrArray *busiest; /* The other users that a glance looks at. */
	const GArray *first_cpu_times;
	const GArray *last_cpu_times;
};

struct io_watch *io_watch_create(u32 tgid);
void io_watch_destroy(struct io_watch *watch);

/* The user with that id, which is made if need be. */
struct io_user *io_watch_user(struct io_watch *watch, u32 tgid);

/*
 * Takes a look at the processes that have run since the first one. If @thorough,
 * it first searches the whole machine for those that are blocked.
 */
void io_watch_look(struct io_watch *watch, struct search *search, bool thorough);

/*
 * Takes a cheap look, at only the busiest of those that have few files. One that
 * creates file after file has none open at most looks.
 */
void io_watch_glance(struct io_watch *watch, struct search *search);

u64 io_watch_ns(const struct io_watch *watch);

/* What a process has moved, on all disks, while it was watched. */
struct io_moved {
	u64 bytes[NR_DIRECTIONS];
	u64 chars[NR_DIRECTIONS];
	u64 write_rate; /* Bytes a second, over its whole life. */
};

struct io_moved io_watch_moved(const struct io_watch *watch,
			       const struct io_user *user);

/* What a disk has done while it was watched. */
struct disk_activity {
	u64 bytes[NR_DIRECTIONS];
	u64 requests;
	u64 in_flight; /* At the last look. */
	u32 busy_looks; /* Those at which it had a request in flight. */
	bool counts; /* Some drivers, such as brd, keep no counters. */
};

struct disk_activity io_watch_disk(const struct io_watch *watch, dev_t disk);

/* Whether one of those that a glance looks at writes, yet has shown no file. */
bool io_watch_has_unplaced_writer(const struct io_watch *watch);

/* Whether some disk is so slow that its users may not have run at all. */
bool io_watch_has_slow_disk(const struct io_watch *watch);

#endif
