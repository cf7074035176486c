/* SPDX-License-Identifier: GPL-2.0 */
/* Finds what a task waits for, where that has no owner to be read at each tick. */
#ifndef _SS_OBJECT_H
#define _SS_OBJECT_H

#include <linux/stacksampler.h>

#include "copy/file.h"

/* The uapi header says, under OBJECT, which kind has which fields. */
struct ss_object {
	enum stacksampler_object_kind kind;
	const void *address;
	u32 readers;
	struct task_struct *task; /* Or NULL. */
	bool has_file;
	struct ss_file file;
};

/*
 * Both fill in a zeroed @object, and need the RCU read lock for its task. @task is
 * blocked, off the CPU and kept from resuming.
 */
bool ss_object_find(struct ss_object *object, struct task_struct *task);
bool ss_object_find_readers(struct ss_object *object, const void *lock, u8 kind);

#endif
