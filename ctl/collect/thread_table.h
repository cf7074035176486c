/* SPDX-License-Identifier: GPL-2.0 */
/* The live threads of a session: their numbers, their names and their runs. */
#ifndef SAMPCTL_COLLECT_THREAD_TABLE_H
#define SAMPCTL_COLLECT_THREAD_TABLE_H

#include "netlink/event.h"
#include "recording/dictionary.h"

struct thread_table;

struct live_thread {
	u64 key; /* The module's number for it. */
	u32 id; /* The recording's; 0 until it has had samples. */
	u32 ns_tid;
	struct thread_ref ref;
	char name[STACKSAMPLER_NAME_SIZE];
	u64 cgroup;
	u64 first_tick;
	bool exited;
	u64 thread_pointer; /* 0 until a capture has shown it. */
	u64 descriptor; /* The C library's struct pthread is in the 4 KiB from here. */

	/* Its latest capture, which the caller fills in, and its latest run. */
	struct run_record run;
	const struct wait_kind *wait_kind;
	u32 wait_resource;
	u32 wait_flags;
	struct wake wake; /* Of the wait that is ending. */
	bool open;
	u64 end_tick; /* Of its runs, short of an open one. */
};

/*
 * Whether an address in the thread's descriptor may be its pthread_t. On x86 that
 * is the thread pointer. On arm64 it depends on the size of the descriptor.
 */
static inline bool live_thread_may_be(const struct live_thread *live, u32 address)
{
	return live->descriptor != live->thread_pointer ||
	       address == (u32)live->thread_pointer;
}

struct thread_table *thread_table_create(struct dictionary *dict,
					 struct sink *sink);
void thread_table_destroy(struct thread_table *table);

/* Adds the thread if it is new. */
struct live_thread *thread_table_get(struct thread_table *table, u64 key);

/* Sends what a SAMPLES event says of who the thread is. */
void thread_table_identify(struct thread_table *table, struct live_thread *live,
			   const struct event *event);

/* From its next run on, a kworker goes by @work, or with NULL by its own name. */
void thread_table_name_work(struct thread_table *table,
			    struct live_thread *live, const char *work);

/* The thread of @tgid that calls itself @ns_tid, or NULL. */
const struct live_thread *thread_table_find(const struct thread_table *table,
					    u32 tgid, u32 ns_tid);

/*
 * The thread of @tgid, alive at @tick, whose descriptor holds an address with
 * these low 32 bits. NULL unless there is exactly one.
 */
const struct live_thread *
thread_table_find_descriptor(const struct thread_table *table, u32 tgid,
			     u32 address, u64 tick);

/* Sends its exit record. It can be found until thread_table_forget_exited(). */
void thread_table_exit(struct thread_table *table, struct live_thread *live,
		       u64 end_tick);
void thread_table_forget_exited(struct thread_table *table);

/* The threads that have not exited, by number. */
GList *thread_table_living(const struct thread_table *table);

#endif
