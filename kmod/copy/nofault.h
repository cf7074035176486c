/* SPDX-License-Identifier: GPL-2.0 */
/* Reads kernel objects without holding a lock or a reference. */
#ifndef _SS_NOFAULT_H
#define _SS_NOFAULT_H

#include <linux/sched.h>

/*
 * Reads an object that may have been freed, through a pointer that may have come
 * from one. Whatever the pointer holds, nothing but RAM is touched. Outside the
 * direct map, as on a stack or in a module, the bytes must lie in one page.
 */
bool ss_read_bytes_nofault(void *to, const void *from, size_t size);

#define ss_read_nofault(to, from) ss_read_bytes_nofault(to, from, sizeof(*(to)))

/* The field at @from, or zero if it cannot be read. */
#define ss_peek(from)                                                  \
	({                                                             \
		union {                                                \
			u8 bytes[sizeof(*(from))];                     \
			typeof(*(from)) value;                         \
		} __copy = {};                                         \
		if (!ss_read_nofault(&__copy.bytes, from))             \
			memset(__copy.bytes, 0, sizeof(__copy.bytes)); \
		__copy.value;                                          \
	})

/* If @task is one, it stays in memory until the caller's RCU section ends. */
bool ss_task_exists(const struct task_struct *task);

/* Whether both neighbours of @node point back at it, as they do if it is alone. */
bool ss_list_linked(const struct list_head *node);

/* Whether @node is in a list with others. */
static inline bool ss_list_queued(const struct list_head *node)
{
	return ss_peek(&node->next) != node && ss_list_linked(node);
}

/* Bounds the time with interrupts off, and ends a walk that has strayed. */
#define SS_MAX_LIST_STEPS 512

/*
 * Whether @match accepts @node, or a node within SS_MAX_LIST_STEPS of it in either
 * direction. The list may change meanwhile.
 */
bool ss_list_has(const struct list_head *node,
		 bool (*match)(const struct list_head *node, const void *data),
		 const void *data);

#endif
