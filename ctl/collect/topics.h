/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Adds up like waits into topics. ask_policy.h says when a topic is worth a question
 * to the finders, and topic_answer.h takes their answer.
 */
#ifndef SAMPCTL_COLLECT_TOPICS_H
#define SAMPCTL_COLLECT_TOPICS_H

#include "collect/ask_policy.h"
#include "collect/thread_table.h"
#include "collect/topic_answer.h"
#include "waits/catalogue.h"

struct topics;

struct topics *topics_create(u32 nr_cpus);
void topics_destroy(struct topics *topics);
DEFINE_DESTROY(topics)

/*
 * Before the first capture. Where many programs are sampled most waits are idle, and
 * those are asked about once, if at all.
 */
void topics_set_scope(struct topics *topics, enum scope scope);

/*
 * @live has a new capture, which is in its run. If that is of a wait, @kind tells
 * it from other kinds and @finders suit it. If not, it may be @faulting.
 */
struct capture_class {
	const void *kind;
	u32 finders;
	bool faulting;
	u32 volume; /* If set, the waits for all its files are one topic. */
	enum wait_class wait_class;
	bool certain; /* No evidence can overrule that class. */
};

void topics_capture(struct topics *topics, const struct live_thread *live,
		    const struct event *event, struct capture_class class);

/* The wait of @live's latest capture is for a page of @file. */
void topics_page(struct topics *topics, const struct live_thread *live,
		 const struct event_file *file);

/* Whether the finders have said that waits like @live's latest are for work. */
bool topics_awaits_work(const struct topics *topics,
			const struct live_thread *live);

/* @live has had this run, or has begun it. */
void topics_run(struct topics *topics, const struct live_thread *live,
		const struct event *event, const struct run_record *run);

/* Its open run has ended at its end_tick. */
void topics_close(struct topics *topics, const struct live_thread *live);
void topics_exit(struct topics *topics, const struct live_thread *live);

/* Whether a thread with this id has had samples, and still lives. */
bool topics_has_thread(const struct topics *topics, u32 tid);
u32 topics_nr_outside(const struct topics *topics);

#endif
