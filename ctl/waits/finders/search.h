/* SPDX-License-Identifier: GPL-2.0 */
/* What a culprit finder is told of a wait, and how it answers. */
#ifndef SAMPCTL_WAITS_FINDERS_SEARCH_H
#define SAMPCTL_WAITS_FINDERS_SEARCH_H

#include "recording/record.h"
#include "waits/syscall.h"

/*
 * A finder is a function that takes a struct search, and has a row in table.c.
 * All finders run on one thread, which may outlive the session. A finder never
 * sleeps, and never touches what may be stuck: no file of the target is opened
 * or passed to stat(), and nothing is read that takes its mmap_lock.
 */

#define MAX_READY_THREADS 32

/* One wait, as it was captured. It may have ended since. Ids are ours. */
struct question {
	u32 finders; /* Of enum finder. */
	u32 tid;
	u32 tgid;
	u32 cpu;
	u32 origin; /* For an outsider's wait, a process of the target. */
	/* How long it has lasted, or how much time its like have added up to. */
	u64 age_ns;

	/* Of a whole process: the latest threads that were seen without a CPU, or zeros. */
	u32 ready[MAX_READY_THREADS];

	/* The rest is empty in a question about a whole process. */
	const struct syscall *syscall; /* Never NULL. */
	bool compat;
	u64 args[EVENT_ARGS];
	u8 arg_bytes[STACKSAMPLER_MAX_ARG_BYTES];
	u32 nr_arg_bytes;
	struct event_file file; /* The call's, or that of the awaited page. */
};

/* A struct fact_record in plain strings, any of which may be NULL. */
struct finder_fact {
	enum fact_kind kind;
	u32 tid; /* These three are the record's @who. */
	u32 tgid;
	const char *comm;
	const char *name;
	const char *detail;
	const char *scope;
	u64 value;
	bool follow; /* Sample that thread from now on. */
};

/* Something that is costly to read, such as the descriptors of all processes. */
struct reading_type {
	void *(*take)(void);
	void (*destroy)(void *reading);
};

/* The searches that run together, and share their readings. */
struct round;

/* One finder's work on one question. */
struct search {
	const struct question *question;
	u32 pass; /* 0, and one more after each search_again(). */
	bool hurried; /* This pass has come early, since the session is over. */
	bool cut_short; /* Set by a finder that could not watch for long enough. */
	void *state; /* The finder's own, from pass to pass. */
	GDestroyNotify destroy_state; /* If set, called when the search ends. */

	/* The rest is not for the finder. */
	void (*find)(struct search *search);
	struct round *round;
	GPtrArray *facts;
	GPtrArray *readings;
	u64 again_ns; /* When the next pass is due, or 0 if there is none. */
};

/* Copies @fact and its strings. One that names sampctl is dropped. */
void search_add(struct search *search, const struct finder_fact *fact);

/*
 * This round's reading of that type, taken if no finder has asked for it yet. It
 * lasts until the search ends, so a later pass can compare it with its own.
 */
void *search_reading(struct search *search, const struct reading_type *type);

/*
 * Asks for another pass in @delay_ns, while other finders run. It comes sooner
 * if the session ends, so measure the time that has really passed.
 */
void search_again(struct search *search, u64 delay_ns);

/* For whoever runs the finders. */

struct round *round_create(void);
void round_destroy(struct round *round);
DEFINE_DESTROY(round)

/* The search adds to @facts, which is to free them with finder_fact_destroy(). */
struct search *search_create(const struct question *question,
			     void (*find)(struct search *search),
			     GPtrArray *facts);
void search_destroy(struct search *search);
void search_run_pass(struct search *search, struct round *round);

void finder_fact_destroy(struct finder_fact *fact);

#endif
