/* SPDX-License-Identifier: GPL-2.0 */
/* The clauses of a sentence that leads from a wait to its root. */
#ifndef SAMPCTL_OUTPUT_CLAUSES_H
#define SAMPCTL_OUTPUT_CLAUSES_H

#include "analysis/suspects.h"
#include "analysis/waits.h"

/* A sentence that is too long is said again with less. */
enum brevity {
	SAY_ALL,
	SAY_LESS, /* Of the threads on the way, only who and where. */
	SAY_LITTLE, /* Of those, only who. */
	SAY_LEAST, /* Only the first link and the last, and no waiter's place. */
	NR_BREVITIES,
};

struct sentence {
	GString *text;
	const struct groups *groups;
	const struct profile *profile;
	enum brevity brevity;
	bool instant; /* It is of one tick, as a snapshot is. */
};

#define say(sentence, ...) g_string_append_printf((sentence)->text, __VA_ARGS__)

/* " at put db.c:88", or nothing if no frame with a name would tell. */
void say_site(struct sentence *s, const struct run *run);

/* ", waiting for a free tag on nullb0 (/data)". The facts are those of @whole. */
void say_reason(struct sentence *s, const struct run *run,
		const struct run *whole);

/* ", while hog/311 dirties it (97%)", of the first of these facts' competitors. */
void say_competitor(struct sentence *s, struct fact_set facts);

/* What follows "which is". @idle: the run waits for work. */
void say_run(struct sentence *s, const struct run *run, const struct run *whole,
	     bool idle);

/* ", held by flusher/117 in fsync /var/db/wal", and so on to the last link. */
void say_chain(struct sentence *s, const struct link *link);

/* "on mutex db_lock, held by flusher/117 in fsync /var/db/wal at flush db.c:131" */
void say_wait(struct sentence *s, const struct wait *wait);

/* "; its holder is unknown, but may be auditor/12, which is asleep at..." */
void say_suspects(struct sentence *s, const struct suspects *suspects,
		  bool is_lock);

#endif
