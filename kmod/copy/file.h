/* SPDX-License-Identifier: GPL-2.0 */
/* The description of a file or socket that a thread waits on. */
#ifndef _SS_FILE_H
#define _SS_FILE_H

#include <linux/in.h>
#include <linux/in6.h>
#include <linux/sched.h>
#include <linux/un.h>

#define SS_FILE_NAME_SIZE 64

struct inode;

struct ss_address {
	u32 size;
	union {
		struct sockaddr_in in;
		struct sockaddr_in6 in6;
		struct sockaddr_un un;
	};
};

struct ss_file {
	u64 inode;
	u32 device;
	umode_t mode;
	/* Addresses of its locks, only ever compared. */
	const void *pos_lock;
	const void *inode_lock;
	char name[SS_FILE_NAME_SIZE];
	struct ss_address local;
	struct ss_address remote;
};

/*
 * Describes descriptor @fd of @task, which is kept from running. Takes no
 * lock and no reference, so it can run in the scheduler and delays no close().
 */
bool ss_file_read(struct ss_file *out, struct task_struct *task,
		  unsigned long fd);

/* The same for an inode, under any one of its names. It may have none. */
bool ss_file_read_inode(struct ss_file *out, const struct inode *inode);

#endif
